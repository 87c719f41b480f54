// The one place where light meets a surface: glTF's metal and dielectric, with the energy of further bounces between
// microfacets put back (Fdez-Agüera, "A Multiple-Scattering Microfacet Model for Real-Time Image-based Lighting").
#ifndef SCENE_SHADING_LIGHTING_GLSL
#define SCENE_SHADING_LIGHTING_GLSL

#include "scene/air/air.glsl"
#include "scene/shading/decals.glsl"
#include "scene/shading/surroundings.glsl"
#include "scene/shadows/sample.glsl"

// How a surface answers light, for one direction of view.
struct Response {
    vec3 head_on;  // Fresnel's reflectance.
    vec3 mirrored; // Of even light from all round, the share that leaves in the specular lobe,
    vec3 diffuse;  // and the rest. For white the two sum to 1.
    float facing;
    float alpha;
};

Response response_of(Surface surface) {
    Response response;
    const float roughness = clamp(surface.roughness, 0.04, 1.0);
    response.alpha = roughness * roughness;
    response.facing = clamp(dot(surface.normal, surface.to_eye), 1e-3, 1.0);
    response.head_on = mix(vec3(0.04), min(surface.color, 1.0), surface.metallic);
    // Karis's fit to the lobe's integral.
    const vec4 fit = roughness * vec4(-1, -0.0275, -0.572, 0.022) + vec4(1, 0.0425, 1.04, -0.04);
    const float grazing = min(fit.x * fit.x, exp2(-9.28 * response.facing)) * fit.x + fit.y;
    const vec2 integral = vec2(-1.04, 1.04) * grazing + fit.zw;
    // A metal, and in the fourth place a dielectric. What is partly metal is a mixture of the two.
    const vec4 head_on = vec4(min(surface.color, 1.0), 0.04);
    const vec4 once = max(head_on * integral.x + integral.y, 0.0);
    const vec4 again = (head_on + (1.0 - head_on) / 21.0) * (1.0 - integral.x - integral.y);
    const vec4 bounced = once * again / (1.0 - again);
    response.mirrored = mix(once.aaa, once.rgb, surface.metallic);
    response.diffuse = mix(bounced.a + surface.color * (1.0 - once.a - bounced.a), bounced.rgb, surface.metallic);
    return response;
}

// Times π, so that white which faces a light of intensity 1 is about 1. `size` is the light's angular radius.
vec3 reflected(Surface surface, Response response, vec3 to_light, float cosine, float size) {
    const vec3 between = safe_normalize(to_light + surface.to_eye, surface.normal);
    const vec3 askew = cross(surface.normal, between); // Keeps its precision where 1 - cos² would not.
    const float aligned = dot(surface.normal, between);
    const float alpha2 = min(response.alpha * response.alpha + 0.25 * size * size, 1.0);
    const float spread = dot(askew, askew) + aligned * aligned * alpha2;
    const float unmasked = 0.5 / mix(2.0 * cosine * response.facing, cosine + response.facing, response.alpha);
    const float away = 1.0 - clamp(dot(surface.to_eye, between), 0.0, 1.0);
    const vec3 fresnel = mix(response.head_on, vec3(1), away * away * away * away * away);
    return (response.diffuse + fresnel * (alpha2 * unmasked / (spread * spread))) * cosine;
}

vec3 gobo_of(Light light, vec3 position, float width) {
    const vec3 offset = position - light.position;
    const float span = 2.0 * spot_slope(light) * dot(offset, light.direction);
    const vec2 uv = vec2(dot(offset, light.right), dot(offset, cross(light.direction, light.right))) / span + 0.5;
    return projected(light.gobo, uv, vec2(width / span)).rgb;
}

// Through its gobo, or the clouds. A pixel is `width` there.
vec3 color_at(Light light, vec3 position, float width) {
    if (light.gobo != absent) {
        return light.color * gobo_of(light, position, width);
    }
    if (light.kind == sun_light && CLOUDS.thickness != 0.0) {
        return light.color * under_clouds(position, -light.direction);
    }
    return light.color;
}

// A scene with no lights has a lamp beside the camera.
vec3 studio_light(Surface surface, Response response) {
    if (SHOT.unlit_scene == 0) {
        return vec3(0);
    }
    const vec3 to_lamp = turn_back(SHOT.view.to_view, vec3(-0.48, -0.6, -0.64));
    return 0.6 * reflected(surface, response, to_lamp, max(dot(surface.normal, to_lamp), 0.0), 0.1);
}

// From all lights but the ambient ones. The surface is at this pixel, and `z` ahead.
vec3 direct_light(Surface surface, Response response, ivec2 pixel, float z) {
    vec3 sum = studio_light(surface, response);
    const uvec3 lines = light_lines(pixel, z);
    for (uint word = 0; word < light_words(); ++word) {
        uint bits = subgroupOr(lights_near(lines, word)); // So that all threads load the same light.
        for (bits &= SHOT.decals != 0 ? ~light_word(decal_line(), word) : absent; bits != 0; bits &= bits - 1) {
            const Light light = light_at(word, bits);
            vec3 to_light;
            float distance;
            float share = arriving(light, surface.position, to_light, distance);
            const float cosine = dot(surface.normal, to_light);
            if (share > 0.0 && cosine > 0.0) {
                const vec3 color = color_at(light, surface.position, footprint(SHOT.view, z));
                if (light.first_shadow_map != absent) {
                    share *= unshadowed(light, surface.position, surface.face_normal, pixel, z);
                }
                sum += color * share * reflected(surface, response, to_light, cosine, light.radius / distance);
            }
        }
    }
    return sum;
}

struct Shaded {
    vec4 light;  // Premultiplied.
    vec4 mirror; // The share that it mirrors of its surroundings, and its roughness.
    vec4 normal; // With 1 if it is lit.
    vec3 rest;   // The ambient light that it mirrors; or, if that is deferred, the share that it scatters.
};

// Premultiplied, and as much of it as the fog lets through, which is `clear`.
vec4 through_fog(vec3 light, float alpha, uint flags, vec3 position, vec3 ray, out float clear) {
    const vec4 fog = fog_before(position, normalize(ray), length(ray));
    const bool adds = (flags & is_additive) != 0;
    clear = 1.0 - fog.a;
    light = light * clear + (adds ? vec3(0) : fog.rgb);
    return vec4(mix(clamp(light, 0.0, 60000.0), vec3(0), isnan(light)), adds ? 0 : 1) * alpha;
}

// Particles lie dozens deep, and an unlit disc needs nothing of its triangles.
bool is_disc(uint64_t seen) {
    return (INSTANCE(instance_of(seen)).flags & (is_sprite | is_unlit | has_shader | has_maps)) ==
           (is_sprite | is_unlit);
}

vec4 shade_disc(uint64_t seen, ivec2 pixel) {
    const uint instance = instance_of(seen);
    const float z = z_at(SHOT.view, depth_of(seen));
    const Affine world = INSTANCE(instance).world;
    const vec4 sprite = sprite_in(SHOT.view, world);
    const vec3 point = point_at(SHOT.view, vec2(pixel) + 0.5, z);
    const vec2 offset = point.xy - move_point(SHOT.view.to_view, origin_of(world)).xy;
    const vec4 tint = INSTANCE(instance).color;
    const vec4 color = MATERIAL(INSTANCE(instance).material).color * tint;
    const float alpha = color.a * disc_at(offset * mat2(-sprite.y, sprite.x, sprite.xy) / sprite.zw);
    const vec3 ray = turn_back(SHOT.view.to_view, SHOT.view.parallel != 0 ? vec3(0, 0, z) : point);
    float clear;
    return through_fog(color.rgb + MATERIAL(INSTANCE(instance).material).emissive * tint.rgb, clamp(alpha, 0.0, 1.0),
                       INSTANCE(instance).flags, origin_of(world), ray, clear);
}

// `openness` is the share of its surroundings that other things do not hide from it. If it `defers`, their light is
// left for a later pass to add.
Shaded shade(uint64_t seen, ivec2 pixel, float openness, bool defers) {
    const float z = z_at(SHOT.view, depth_of(seen));
    const Hit hit = find_hit(SHOT.view, vec2(pixel) + 0.5, seen);
    const uint flags = INSTANCE(hit.instance).flags;
    Surface surface = surface_at(hit);
    paint_decals(surface, pixel, z);
    vec3 light = surface.emissive;
    vec4 mirror = vec4(0, 0, 0, 1);
    vec3 rest = vec3(0);
    if ((flags & is_unlit) != 0) {
        light += surface.color;
    } else {
        const Response response = response_of(surface);
        const float open = min(surface.occlusion, openness);
        mirror = vec4(response.mirrored * open, surface.roughness);
        rest = response.diffuse * open;
        light += direct_light(surface, response, pixel, z);
        if (!defers) {
            light += ambient_light_from(surface.normal, 1.0) * rest;
            rest = mirror.rgb * ambient_light_from(mirror_way(-surface.to_eye, surface.normal, surface.roughness),
                                                   surface.roughness);
            light += rest;
        }
    }
    float clear;
    const vec4 seen_light = through_fog(light, surface.alpha, flags, surface.position, hit.ray * z, clear);
    return Shaded(seen_light, vec4(mirror.rgb * clear, mirror.a), vec4(surface.normal, (flags & is_unlit) == 0),
                  rest * clear);
}

#endif
