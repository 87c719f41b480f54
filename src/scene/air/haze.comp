// The light that haze scatters towards each cell of the picture. Each light is sampled only where the line of sight is
// inside its beam, so a beam may be as narrow as it likes. One of the points in the lights that cast shadows gets a
// ray, which answers for all of them.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "scene/records.glsl"
#include "scene/shot.h"

layout(local_size_x = pixel_group, local_size_y = pixel_group) in;
CONSTANTS(AirConstants);

#include "scene/air/air.glsl"
#include "scene/indirect/likeness.glsl"
#include "scene/rays/ray.glsl"
#include "scene/shading/lighting.glsl"
#include "scene/shot.glsl"

#define HAZE SHOT.air.haze

const float sunlit_depth = 60.0; // The metres of haze that a sun lights.

// The part of a line that a light reaches, counted from the point that is nearest it, at `offset` from it.
vec2 lit_span(Light light, vec3 offset, vec3 way) {
    const float half_chord = sqrt(max(light.range * light.range - dot(offset, offset), 0.0));
    vec2 span = vec2(-half_chord, half_chord);
    if (light.kind != spot_light) {
        return span;
    }
    const float square = light.cos_outer * light.cos_outer;
    const float along = dot(way, light.direction), ahead = dot(offset, light.direction);
    if (dot(offset, offset) < 1e-9) { // It goes through the tip.
        return along * along <= square ? vec2(0) : along > 0.0 ? vec2(0, span.y) : vec2(span.x, 0);
    }
    const float a = along * along - square, b = along * ahead, c = ahead * ahead - square * dot(offset, offset);
    if (b * b <= a * c || abs(a) < 1e-9) {
        return vec2(0);
    }
    const vec2 roots = (vec2(-1, 1) * sqrt(b * b - a * c) * sign(a) - b) / a;
    const vec2 cone = a > 0.0 ? (along > 0.0 ? vec2(roots.y, endless) : vec2(-endless, roots.x))
                      : ahead + along * 0.5 * (roots.x + roots.y) > 0.0 ? roots
                                                                        : vec2(0);
    return vec2(max(span.x, cone.x), min(span.y, cone.y));
}

float density_at(vec3 position) {
    if (HAZE.wisps == 0.0) {
        return HAZE.density;
    }
    const float noise = sample_volume(SHOT.air.noise, linear_repeat, position / HAZE.tile + HAZE.drift).b;
    return HAZE.density * mix(1.0, 2.0 * smoothstep(0.2, 0.8, noise), HAZE.wisps);
}

vec3 plain = vec3(0), waiting = vec3(0);
Ray shadow = no_ray;
float choice;

// Points are spread evenly in their angle from the light (Kulla and Fajardo), which cancels its fall with distance.
void add_light(Light light, Sight sight, float stagger) {
    const bool sun = light.kind == sun_light;
    const float nearest = sun ? 0.0 : dot(light.position - sight.from, sight.way);
    const vec3 offset = sight.from + sight.way * nearest - light.position;
    vec2 span = sun ? vec2(0, sunlit_depth) : lit_span(light, offset, sight.way);
    span = vec2(max(span.x, -nearest), min(span.y, sight.distance - nearest));
    if (span.y <= span.x) {
        return;
    }
    const int samples = light.kind == spot_light ? 6 : 3;
    const float aside = sun ? 0.5 * sunlit_depth : max(length(offset), max(light.radius, 0.01));
    const vec2 angles = atan(span / aside);
    for (int next = 0; next < samples; ++next) {
        const float along = aside * tan(mix(angles.x, angles.y, (float(next) + stagger) / float(samples)));
        const vec3 position = sight.from + sight.way * (nearest + along);
        vec3 to_light;
        float distance;
        const float share = arriving(light, position, to_light, distance);
        const float length = (angles.y - angles.x) * (aside * aside + along * along) / (aside * float(samples));
        const vec3 lit = color_at(light, position, footprint(SHOT.view, nearest + along) * haze_cell) *
                         (share * length * density_at(position) * 0.25 * phase(dot(to_light, sight.way), HAZE.forward));
        if (light.first_shadow_map == absent || constants.shadows == 0) {
            plain += lit;
        } else if (luminance(lit) > 0.0) {
            waiting += lit;
            const float chance = luminance(lit) / luminance(waiting);
            if (choice < chance) {
                shadow = Ray(position, sun ? endless : max(distance - light.radius, 1e-6), to_light, 0);
            }
            choice = min(choice < chance ? choice / chance : (choice - chance) / (1.0 - chance), 0.999999);
        }
    }
}

void main() {
    const ivec2 cell = ivec2(gl_GlobalInvocationID), pixel = pixel_in(cell, haze_cell);
    const Sight sight = sight_at(pixel);
    const vec3 noise = even_noise(cell, SHOT.pattern);
    const uvec3 lines = light_lines(pixel, 1.0);
    choice = noise.y;
    for (uint word = 0; word < light_words(); ++word) {
        uint bits = subgroupOr(light_word(lines.x, word) & light_word(lines.y, word));
        for (bits &= ~light_word(decal_line(), word); bits != 0; bits &= bits - 1) {
            add_light(light_at(word, bits), sight, noise.x);
        }
    }
    const uint index = haze_index(cell);
    const uvec2 bits = pack_light(vec4(waiting * HAZE.color, 0));
    RAY(index) = shadow;
    STRIKE(index) = Strike(0.0, bits.x, bits.y, 0);
    FOUND(index) = Found(vec3(sight.distance), 0, pack_light(vec4(plain * HAZE.color, 0)), uvec2(0));
}
