// What is between and behind the objects: environments and fog.
#ifndef SCENE_SHADING_SURROUNDINGS_GLSL
#define SCENE_SHADING_SURROUNDINGS_GLSL

#include "scene/shading/light_masks.glsl"
#include "scene/shading/panorama.glsl"

// What a surface of this roughness mirrors from one way. At 1 it is also what a matt one gathers around that normal.
// `width` is a pixel's, in radians.
vec3 ambient_of(Light light, vec3 way, float roughness, float width) {
    if (light.gobo == absent) {
        return light.color;
    }
    const TextureRecord record = Textures(SHOT.textures).at[light.gobo];
    way = way * mat3(light.right, cross(light.right, light.direction), -light.direction);
    const float place = roughness * float(blur_count);
    const uint blur = min(uint(place), blur_count - 1);
    const vec3 coarser = roughness > 0.0 ? sample_blur(record.blurs, way, blur) : vec3(0);
    if (roughness >= 1.0) {
        return light.color * coarser;
    }
    const vec3 finer = blur == 0 ? sample_panorama(record.image, way, max(width, 3.0 * roughness * roughness))
                                 : sample_blur(record.blurs, way, blur - 1);
    const float share = place - float(blur);
    return light.color * mix(finer, coarser, blur == 0 ? share * share * share : share);
}

// The sum of the ambient lights. If the scene has no lights at all, it stands in a plain studio.
vec3 ambient_light_from(vec3 way, float roughness) {
    vec3 sum = SHOT.unlit_scene != 0 ? vec3(0.3 + 0.2 * way.y) : vec3(0);
    for (uint word = 0; word < light_words(); ++word) {
        for (uint bits = light_word(ambient_line(), word); bits != 0; bits &= bits - 1) {
            sum += ambient_of(light_at(word, bits), way, roughness, 0.0);
        }
    }
    return sum;
}

// The middle of the lobe that a surface mirrors, which leans to its normal as it is rougher.
vec3 mirror_way(vec3 along, vec3 normal, float roughness) {
    const float alpha = roughness * roughness;
    return safe_normalize(mix(reflect(along, normal), normal, min(alpha * alpha, 1.0)), normal);
}

// What a surface may mirror from that way, if it gathers `around` where in the open it would gather `open`. Under the
// sky that is the sky, and in a closed room it is what it gathers.
vec3 mirrored_guess(vec3 around, vec3 open, vec3 way, float roughness) {
    const vec3 sky = min(around, open);
    return around - sky + ambient_light_from(way, roughness) * sky / max(open, 1e-9);
}

// Premultiplied, for a point `distance` from the eye along `way`. Fog thins out exponentially with height.
vec4 fog_before(vec3 position, vec3 way, float distance) {
    if (SHOT.fog.density == 0.0) {
        return vec4(0);
    }
    const float rise = clamp(way.y * distance * SHOT.fog.thinning, -60.0, 1e9);
    const float at_eye = exp(clamp((way.y * distance - position.y) * SHOT.fog.thinning, -60.0, 20.0));
    const float mean = abs(rise) > 1e-3 ? (1.0 - exp(-rise)) / rise : 1.0;
    return vec4(SHOT.fog.color, 1) * (1.0 - exp(-SHOT.fog.density * distance * at_eye * mean));
}

// Premultiplied. An ambient light's radius says how blurred it is as a backdrop, and its inner cosine whether it is
// one.
vec4 backdrop_at(ivec2 pixel) {
    const vec3 way =
        normalize(turn_back(SHOT.view.to_view, vec3(vec2(pixel) + 0.5 - SHOT.view.center, SHOT.backdrop_focal)));
    vec4 sum = vec4(0);
    for (uint word = 0; word < light_words(); ++word) {
        for (uint bits = light_word(ambient_line(), word); bits != 0; bits &= bits - 1) {
            const Light light = light_at(word, bits);
            if (light.cos_inner != 0.0) {
                sum = vec4(sum.rgb + ambient_of(light, way, light.radius, 1.0 / SHOT.backdrop_focal), 1);
            }
        }
    }
    const vec4 fog = fog_before(eye_of(SHOT.view) + way * SHOT.view.far, way, SHOT.view.far);
    return fog + (sum.a == 0.0 ? SHOT.background : min(sum, 60000.0)) * (1.0 - fog.a);
}

#endif
