// Shades what each ray of a batch has struck. Of the lights that cast shadows it picks one, and leaves a ray to that.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_atomic_int64 : require
#include "scene/records.glsl"
#include "scene/shot.h"

layout(local_size_x = list_group) in;
CONSTANTS(BatchConstants);

#include "scene/indirect/probes.glsl"
#include "scene/indirect/surfels.glsl"
#include "scene/rays/ray.glsl"
#include "scene/shading/lighting.glsl"
#include "scene/shot.glsl"

// Of more lights than this, each ray looks at an even selection.
const uint most_lights = 64;

// Returns the light that needs no ray. `waiting` arrives if `shadow` meets nothing.
vec3 light_on(Surface surface, Response response, float width, vec3 noise, out Ray shadow, out vec3 waiting) {
    vec3 sum = studio_light(surface, response);
    shadow = no_ray;
    waiting = vec3(0);
    float total = 0.0;
    const uint stride = (SHOT.light_count + most_lights - 1) / most_lights;
    for (uint next = uint(noise.x * float(stride)); next < SHOT.light_count; next += stride) {
        const Light light = LIGHT(min(next, SHOT.light_count - 1));
        if (light.kind >= ambient_light || light.range <= 0.0) {
            continue;
        }
        vec3 to_light;
        float distance;
        const float share = arriving(light, surface.position, to_light, distance);
        const float cosine = dot(surface.normal, to_light);
        if (share <= 0.0 || cosine <= 0.0) {
            continue;
        }
        const vec3 lit = color_at(light, surface.position, width) * (share * float(stride)) *
                         reflected(surface, response, to_light, cosine, light.radius / distance);
        const float worth = luminance(lit);
        if (light.first_shadow_map == absent) {
            sum += lit;
        } else if (worth > 0.0) {
            total += worth;
            const float chance = worth / total;
            if (noise.y < chance) {
                waiting = lit / worth;
                shadow = Ray(surface.position, light.kind == sun_light ? endless : max(distance - light.radius, 1e-6),
                             to_light, 0);
            }
            noise.y = min(noise.y < chance ? noise.y / chance : (noise.y - chance) / (1.0 - chance), 0.999999);
        }
    }
    waiting *= total;
    return sum;
}

void main() {
    if (ITEM >= constants.count) {
        return;
    }
    const Ray ray = RAY(ITEM);
    const Strike strike = STRIKE(ITEM);
    const float roughness = float(ray.traits >> 16 & 255) / 255.0;
    float weight = unpackHalf2x16(ray.traits).x;
    // Fog is in what is mirrored, and not in what is gathered.
    const float gone = min(strike.distance, SHOT.view.far);
    const vec4 fog = roughness < 1.0 ? fog_before(ray.from + ray.way * gone, ray.way, gone) : vec4(0);
    Found found = Found(ray.from + ray.way * far_away, 0, uvec2(0), uvec2(0));
    Ray shadow = no_ray;
    if (ray.reach != 0.0 && strike.instance == absent) {
        found.normal = pack_direction(-ray.way);
        const vec4 clouds = clouds_towards(ray.way);
        const vec3 sky = ambient_light_from(ray.way, min(0.5 * roughness, 0.25)) * (1.0 - clouds.a) + clouds.rgb;
        found.light = pack_light(vec4(sky * (1.0 - fog.a) + fog.rgb, 0) * weight);
    } else if (ray.reach != 0.0) {
        const vec3 end = ray.from + ray.way * strike.distance;
        const vec3 veil = fog.rgb * weight;
        weight *= 1.0 - fog.a;
        const float pixel = footprint(SHOT.view, distance(ray.from, eye_of(SHOT.view)) + strike.distance);
        const float width = pixel + min(0.7 * roughness * roughness, 0.15) * strike.distance;
        const Hit hit = find_hit(view_along(end, ray.way, width), vec2(0), id_of(strike.instance, strike.triangle));
        const uint flags = INSTANCE(hit.instance).flags;
        Surface surface = surface_at(hit);
        const bool back = dot(surface.face_normal, ray.way) > 0.0;
        surface.face_normal *= back ? -1.0 : 1.0;
        surface.normal *= back ? -1.0 : 1.0;
        // A sharp highlight at the end of a stray ray would be a spark.
        surface.roughness = max(surface.roughness, min(roughness, 0.6));
        vec3 light = back ? vec3(0) : surface.emissive + ((flags & is_unlit) != 0 ? surface.color : vec3(0));
        if ((flags & is_unlit) == 0 && !(back && (flags & is_closed) != 0)) {
            const Response response = response_of(surface);
            const vec3 noise = random3(floatBitsToUint(ray.way) + floatBitsToUint(ray.from.yzx));
            vec3 waiting;
            light += light_on(surface, response, width, noise, shadow, waiting);
            shadow.from = lifted(shadow.from, surface.face_normal, 0.1 * pixel);
            const uvec2 bits = pack_light(vec4(waiting * weight, 0));
            STRIKE(ITEM) = Strike(0.0, bits.x, bits.y, 0);

            const vec3 open = ambient_light_from(surface.normal, 1.0);
            vec3 around = roughness < 1.0 ? 0.6 * open : vec3(0);
            if (constants.surround == by_surfels) {
                around = surfel_light(surface.position, surface.face_normal, noise, ray.traits >> 24, around);
            } else if (constants.surround == by_probes) {
                around = probe_light(surface.position, surface.normal, surface.to_eye, open);
            }
            const vec3 mirrored =
                mirrored_guess(around, open, reflect(ray.way, surface.normal), max(surface.roughness, 0.3));
            found.bounced = pack_light(vec4((response.diffuse * around + response.mirrored * mirrored) * weight, 0));
        }
        found = Found(end, pack_direction(surface.face_normal), pack_light(vec4(light * weight + veil, back ? 1 : 0)),
                      found.bounced);
    }
    RAY(ITEM) = shadow;
    FOUND(ITEM) = found;
}
