// Lists the large triangles for the blocks that they touch or, failing that, draws them a block at a time.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "scene/raster/queue.glsl"
#include "scene/raster/target.glsl"
#include "scene/raster/triangle.glsl"

layout(local_size_x = pixel_group, local_size_y = pixel_group) in;

const uint lanes = pixel_group * pixel_group;

shared uvec3 chosen[lanes]; // The block's corner, and the triangle.
shared uint chosen_count;

void consider(uint item, uint entries) {
    const uint entry = find_start(constants.large_starts, entries, item);
    const Triangle t = Larges(constants.larges).at[entry];
    const ivec2 corner = corner_of_block(t, int(item - Words(constants.large_starts).at[entry]));
    const Edges edges = edges_of(t, corner);
    if (!touches(edges, block_side) || !shows_block(view_of(t), corner, nearest_of(t), flags_of(t))) {
        return;
    }
    if (constants.bin_counts != 0) {
        const uint place = atomicAdd(WordsOut(constants.bin_counts).at[bin_of(corner)], 1);
        if (place < bin_capacity) {
            WordsOut(constants.bins).at[bin_of(corner) * bin_capacity + place] = entry;
            return;
        }
    }
    chosen[atomicAdd(chosen_count, 1)] = uvec3(corner, entry);
}

void main() {
    const uvec2 counts = queued(constants.large_queue, constants.large_starts, constants.large_capacity);
    const uint offset = gl_LocalInvocationIndex * gl_NumWorkGroups.x;
    for (uint first = gl_WorkGroupID.x; first < counts.x; first += gl_NumWorkGroups.x * lanes) {
        barrier();
        chosen_count = 0;
        barrier();
        if (first + offset < counts.x) {
            consider(first + offset, counts.y);
        }
        barrier();
        for (uint next = 0; next < chosen_count; ++next) {
            const uvec3 block = chosen[next % lanes];
            const Triangle t = Larges(constants.larges).at[min(block.z, constants.large_capacity - 1)];
            fill(t, max(ivec2(block.xy), low_of(t)), min(ivec2(block.xy) + block_side - 1, high_of(t)),
                 ivec2(gl_LocalInvocationID), int(pixel_group));
        }
    }
}
