// One step of a blur with holes that keeps to each surface. It weakens as a cell's reservoir fills.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "scene/records.glsl"
#include "scene/shot.h"

layout(local_size_x = pixel_group, local_size_y = pixel_group) in;
CONSTANTS(GatherConstants);

#include "scene/indirect/reservoir.glsl"
#include "scene/shot.glsl"

void main() {
    const ivec2 cell = ivec2(gl_GlobalInvocationID);
    if (!in_grid(cell)) {
        return;
    }
    const vec4 own = load(constants.guide, cell);
    vec4 sum = load(constants.source, cell);
    float weights = 1.0;
    if (own.w != 0.0) {
        const vec3 here = point_at(SHOT.view, vec2(pixel_in(cell, constants.cell)) + 0.5, own.w);
        const float strength = clamp(1.6 - NOW(cell).count * float(constants.stride) / 36.0, 0.0, 1.0);
        for (int tap = 0; tap < 9 && strength > 0.0; ++tap) {
            const ivec2 at = cell + ivec2(tap % 3 - 1, tap / 3 - 1) * constants.stride;
            if (tap != 4 && in_grid(at)) {
                const float weight = strength * (tap % 2 == 0 ? 0.6 : 0.8) *
                                     guide_likeness(here, own.xyz, constants.guide, at, constants.cell);
                sum += load(constants.source, at) * weight;
                weights += weight;
            }
        }
    }
    store(constants.target, cell, sum / weights);
}
