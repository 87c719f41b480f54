// Sums up the depths drawn so far, for occlusion culling.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "scene/raster/constants.h"
#include "scene/records.glsl"

layout(local_size_x = pyramid_group, local_size_y = pyramid_group) in;
CONSTANTS(ShotConstants);

#include "scene/raster/pyramid.glsl"
#include "scene/shot.glsl"

shared uint cells[pyramid_stride];

void main() {
    for (uint at = gl_LocalInvocationIndex; at < pyramid_stride; at += pyramid_group * pyramid_group) {
        cells[at] = absent;
    }
    barrier();
    const ivec2 last = ivec2(SHOT.view.size) - 1;
    const ivec2 corner = ivec2(gl_GlobalInvocationID.xy * pyramid_cell);
    uint high_word = absent;
    for (int y = 0; y < pyramid_cell; ++y) {
        for (int x = 0; x < pyramid_cell; ++x) {
            high_word = min(high_word, Words(SHOT.visibility).at[2 * pixel_index(min(corner + ivec2(x, y), last)) + 1]);
        }
    }
    const uint farthest = floatBitsToUint(depth_of(uint64_t(high_word) << 32));
    for (uint level = 0; level < pyramid_levels; ++level) {
        atomicMin(cells[pyramid_index(level, gl_LocalInvocationID.xy >> level)], farthest);
    }
    barrier();
    const uint first = pyramid_index(pyramid_levels - 1, gl_WorkGroupID.xy);
    for (uint at = gl_LocalInvocationIndex; at < pyramid_stride; at += pyramid_group * pyramid_group) {
        WordsOut(SHOT.pyramid).at[first + at] = cells[at];
    }
}
