// Adds each fresh ray to its reservoir. First the fresh light is compared with the past's over some hundreds of cells,
// where noise is small, and as much of the past is dropped as the light has changed.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "scene/records.glsl"
#include "scene/shot.h"

layout(local_size_x = pixel_group, local_size_y = pixel_group) in;
CONSTANTS(GatherConstants);

#include "scene/indirect/reservoir.glsl"
#include "scene/shot.glsl"

WRITE_BUFFER(Comparisons, Comparison);

shared Comparison parts[pixel_group * pixel_group];

void compare(ivec2 cell) {
    Comparison own = Comparison(vec4(0), vec4(0));
    if (in_grid(cell) && NOW(cell).count > 0.5) {
        const vec3 fresh = light_of(FOUND(RAY_INDEX)), past = NOW(cell).light;
        own = Comparison(vec4(fresh, 1), vec4(past, dot(fresh - past, fresh - past)));
    }
    own = Comparison(subgroupAdd(own.fresh), subgroupAdd(own.past));
    parts[gl_SubgroupID] = own;
    barrier();
    if (gl_LocalInvocationIndex == 0) {
        for (uint other = 1; other < gl_NumSubgroups; ++other) {
            own = Comparison(own.fresh + parts[other].fresh, own.past + parts[other].past);
        }
        Comparisons(constants.comparisons).at[GROUP_INDEX] = own;
    }
}

// From 0 to 1: the part of the difference that is more than so many standard errors.
float change_in(vec4 fresh, vec4 past, float errors) {
    const float beyond = distance(fresh.rgb, past.rgb) - errors * sqrt(past.a);
    return clamp(beyond / max(max(length(fresh.rgb), length(past.rgb)), 1e-9), 0.0, 1.0);
}

// Over the workgroups around together; or in each alone, for light that has only moved from one to another.
float change_around() {
    const vec2 place = (vec2(gl_LocalInvocationID) + 0.5) / float(pixel_group) - 0.5;
    vec4 fresh = vec4(0), past = vec4(0);
    float local = 0.0;
    [[unroll]] for (int tap = 0; tap < 9; ++tap) {
        const ivec2 step = ivec2(tap % 3 - 1, tap / 3 - 1), at = ivec2(gl_WorkGroupID) + step;
        if (all(lessThan(uvec2(at), gl_NumWorkGroups.xy))) {
            const Comparison sums = Comparisons(constants.comparisons).at[at.y * gl_NumWorkGroups.x + at.x];
            const vec2 near = clamp(1.5 - abs(vec2(step) - place), 0.0, 1.0);
            fresh += sums.fresh * (near.x * near.y);
            past += sums.past * vec4(vec3(near.x * near.y), near.x * near.x * near.y * near.y);
            local = max(local, near.x * near.y * change_in(sums.fresh, sums.past, 3.0));
        }
    }
    // Where the scene stands still, so few cells would only raise false alarms.
    return max(change_in(fresh, past, 2.5), constants.longest < 16.0 ? local : 0.0);
}

void main() {
    const ivec2 cell = ivec2(gl_GlobalInvocationID);
    if (constants.stride == 0) {
        compare(cell);
        return;
    }
    if (!in_grid(cell) || NOW(cell).normal == 0) {
        return;
    }
    Reservoir now = NOW(cell);
    const Found found = FOUND(RAY_INDEX);
    const vec3 fresh = light_of(found);
    // So few frames that what stays of the old light is about 3% of it.
    const float change = constants.past == 0 ? 0.0 : change_around();
    now.count = min(now.count, max(0.35 - change, 0.0) / max(3.0 * change, 1e-3)) + 1.0;
    now.light = mix(now.light, fresh, 1.0 / now.count);
    if (random3(uvec3(cell, constants.frame)).y * luminance(now.light) * now.count <= luminance(fresh)) {
        now.chosen = found.position;
        now.chosen_normal = found.normal;
    }
    NOW(cell) = now;
}
