// Adds the light of the surroundings to a picture that has only that of the lights.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "scene/records.glsl"
#include "scene/shot.h"

layout(local_size_x = pixel_group, local_size_y = pixel_group) in;
CONSTANTS(CombineConstants);

#include "scene/indirect/likeness.glsl"
#include "scene/indirect/probes.glsl"
#include "scene/post/screen.glsl"
#include "scene/shading/surroundings.glsl"
#include "scene/shot.glsl"

// From the four cells around, as far as they are on this surface. The blurs have lost the shade in corners and where
// things touch, which is put back as the occlusion over that same blur of it.
vec3 gathered_at(ivec2 pixel, vec3 normal, float openness, vec3 otherwise) {
    const vec3 here = point_in(pixel), facing = move_vector(SHOT.view.to_view, normal);
    const vec2 place = vec2(pixel - constants.cell / 2) / float(constants.cell);
    vec4 sum = vec4(0);
    float weights = 0.0;
    [[unroll]] for (int tap = 0; tap < 4; ++tap) {
        const ivec2 past = ivec2(tap & 1, tap >> 1);
        const ivec2 at = clamp(ivec2(floor(place)) + past, ivec2(0), read_size(constants.guide) - 1);
        const vec2 near = mix(1.0 - fract(place), fract(place), vec2(past)) + 0.05;
        const float weight =
            load(constants.guide, at).w == 0.0
                ? 0.0
                : near.x * near.y * (guide_likeness(here, facing, constants.guide, at, constants.cell) + 1e-4);
        sum += load(constants.gathered, at) * weight;
        weights += weight;
    }
    return weights > 0.0 ? sum.rgb / weights * ((openness + 1.0) / (sum.a / weights + 1.0)) : otherwise * openness;
}

void main() {
    const ivec2 pixel = ivec2(gl_GlobalInvocationID);
    if (!in_picture(pixel)) {
        return;
    }
    vec4 light = load(constants.light, pixel);
    const vec4 lit = load(constants.normals, pixel);
    if (lit.w != 0.0) {
        const vec4 mirror = load(constants.mirror, pixel);
        const vec3 normal = normalize(lit.xyz), point = point_in(pixel);
        const vec3 along = turn_back(SHOT.view.to_view, SHOT.view.parallel != 0 ? vec3(0, 0, 1) : normalize(point));
        const vec3 open = ambient_light_from(normal, 1.0);
        const float openness = openness_at(constants.occlusion, pixel);
        const vec3 around =
            constants.gathered != absent
                ? gathered_at(pixel, normal, openness, open)
                : probe_light(eye_of(SHOT.view) + turn_back(SHOT.view.to_view, point), normal, -along, open) * openness;
        vec3 mirrored = mirrored_guess(around, open, mirror_way(along, normal, mirror.a), mirror.a);
        if (constants.traced != absent && mirror.a < roughest_mirror) {
            const vec3 traced = load(constants.traced, pixel).rgb;
            mirrored = mix(traced, mirrored, traced.r < 0.0 ? 1.0 : smoothstep(0.85, 1.0, mirror.a / roughest_mirror));
        }
        light.rgb = min(light.rgb + load(constants.diffuse, pixel).rgb * around + mirror.rgb * mirrored, 60000.0);
        if (constants.guessed != absent && mirror.a < roughest_mirror) {
            store(constants.guessed, pixel, vec4(min(mirror.rgb * mirrored, 60000.0), 0));
        }
    }
    store(constants.target, pixel, light);
}
