// Aims a ray from each cell of the picture, and carries its reservoir over from the last frame.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_atomic_int64 : require
#include "scene/records.glsl"
#include "scene/shot.h"

layout(local_size_x = pixel_group, local_size_y = pixel_group) in;
CONSTANTS(GatherConstants);

#include "scene/indirect/reservoir.glsl"
#include "scene/indirect/surfels.glsl"
#include "scene/post/motion.glsl"
#include "scene/shot.glsl"

void carry_over(inout Reservoir now, ivec2 pixel, vec3 normal, float noise) {
    vec3 moved;
    const vec2 was = (vec2(pixel) + 0.5) / SHOT.view.size - motion_of(pixel, moved);
    const vec2 place =
        (was * SHOT.past_view.size - (float(constants.past_cell / 2) + 0.5)) / float(constants.past_cell) + 1e-3;
    const float width = width_at(now.position);
    float weights = 0.0, worths = 0.0;
    for (int tap = 0; tap < 4; ++tap) {
        const ivec2 past = ivec2(tap & 1, tap >> 1), at = ivec2(floor(place)) + past;
        const vec2 near = mix(1.0 - fract(place), fract(place), vec2(past));
        if (near.x * near.y < 0.01 || any(greaterThanEqual(uvec2(at + 1), uvec2(constants.past_grid + 2)))) {
            continue;
        }
        const ivec2 within = clamp(at, ivec2(0), constants.past_grid - 1);
        const Reservoir other = Reservoirs(constants.past).at[within.y * constants.past_grid.x + within.x];
        const float alike =
            likeness(now.position + moved, normal, other.position, unpack_direction(other.normal), width);
        if (other.normal == 0 || alike < 0.1) {
            continue;
        }
        const float weight = near.x * near.y;
        const vec3 light = shifted(other, now.position, normal, width) * weight;
        now.light += light;
        now.count += other.count * weight;
        weights += weight;
        worths += luminance(light);
        if (fract(noise * float(1 << 4 * tap)) * worths <= luminance(light)) {
            now.chosen = other.chosen;
            now.chosen_normal = other.chosen_normal;
        }
    }
    now.light /= max(weights, 1e-6);
    // What moves passes through light that the still parts of the picture cannot tell of.
    now.count = min(now.count / max(weights, 0.3), length(moved) > 0.1 * width ? 4.0 : constants.longest);
}

void main() {
    const ivec2 cell = ivec2(gl_GlobalInvocationID), pixel = pixel_in(cell, constants.cell);
    Ray ray = no_ray;
    Reservoir now = Reservoir(vec3(0), 0, vec3(0), 0.0, vec3(0), 0);
    const vec4 lit = load(constants.normals, pixel);
    if (in_grid(cell) && lit.w != 0.0) {
        const Hit hit = find_hit(SHOT.view, vec2(pixel) + 0.5, seen_in(pixel));
        const vec3 normal = normalize(lit.xyz), face_normal = facing_normal(hit);
        now.position = hit.position;
        now.normal = pack_direction(normal) | 1;
        const float noise = random3(uvec3(cell, constants.frame)).x;
        const vec3 from = lifted(hit.position, face_normal, width_at(hit.position) / float(constants.cell));
        ray = gathering_ray(from, normal, face_normal, even_noise(cell, constants.frame), strong_claim);
        if (constants.past != 0) {
            carry_over(now, pixel, normal, noise);
        }
        if (SHOT.surfels.table != 0 && noise < 0.125) {
            claim_surfel(hit.position, face_normal, true, false);
        }
    }
    RAY(RAY_INDEX) = ray;
    if (in_grid(cell)) {
        NOW(cell) = now;
    }
}
