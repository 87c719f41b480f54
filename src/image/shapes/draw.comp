#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
#include "gpu/bindless.glsl"
#include "image/color.glsl"
#include "image/shapes/shape.glsl"
#include "image/shapes/coverage.glsl"
#include "image/shapes/sprite.glsl"

// Draws one tile. Its threads sift a stretch of the bin's list together, and then each draws what is left, in order,
// on its own pixel.
const uint threads = tile_side * tile_side;
layout(local_size_x = tile_side, local_size_y = tile_side) in;
CONSTANTS(DrawConstants);
READ_BUFFER(Shapes, Shape);
WRITE_BUFFER(Colors, vec4);
layout(buffer_reference, scalar, buffer_reference_align = 16) readonly buffer Lists {
    uint lengths[most_bins];
    uvec2 entries[];
};

shared uvec2 hits[threads];     // Entries, with only the shapes that touch the tile.
shared uint hit_bits[threads / 32]; // Which of them have any.

Linear draw(Linear below, uint index, vec2 point) {
    const Outline outline = Shapes(constants.shapes).at[index].outline;
    vec2 local = local_of(outline, point);
    if (any(greaterThan(abs(local), outline.half_size + outline.reach))) {
        return below;
    }
    const Shape shape = Shapes(constants.shapes).at[index];
    local *= vec2((shape.flags & mirrored_x) != 0 ? -1.0 : 1.0, (shape.flags & mirrored_y) != 0 ? -1.0 : 1.0);
    Linear color = vec4(unpackHalf2x16(shape.color.x), unpackHalf2x16(shape.color.y)) * coverage(shape, point, local);
#ifdef SPRITES
    color *= sprite_at(constants.atlas, shape, local);
#endif
    const vec4 sum = color + below * ((shape.flags & adds) != 0 ? 1.0 : 1.0 - color.a);
    return vec4(sum.rgb, min(sum.a, 1.0));
}

void sift(uvec2 entry, uint thread) {
    uint kept = 0;
    for (uint left = entry.y; left != 0; left &= left - 1) {
        const Outline outline = Shapes(constants.shapes).at[lowest_of(entry.x, left)].outline;
        kept |= touches(outline, gl_WorkGroupID.xy * tile_side, tile_side) ? left & -left : 0;
    }
    if (kept != 0) {
        hits[thread] = uvec2(entry.x, kept);
        atomicOr(hit_bits[thread / 32], 1u << thread % 32);
    }
}

void main() {
    const uint thread = gl_LocalInvocationIndex;
    const uvec2 place = gl_WorkGroupID.xy * tile_side / constants.bins.side;
    const uint bin = place.y * constants.bins.across + place.x;
    const uint listed = Lists(constants.lists).lengths[bin];
    if (constants.begin > 0 && constants.begin >= listed) {
        return;
    }
    const ivec2 size = write_size(constants.target);
    const ivec2 pixel = min(ivec2(gl_GlobalInvocationID.xy), size - 1);
    const uint slot = (gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x) * threads + thread;
    // The background is of the same size, or a single pixel.
    Linear color = constants.begin > 0 ? Colors(constants.unfinished).at[slot]
                                       : load(constants.background, min(pixel, read_size(constants.background) - 1));

    // When the list is short, up to 32 threads share the shapes of one entry.
    const uint sharing = clamp(findMSB(threads) - findMSB(max(listed, 1) * 2 - 1), 0, 5);
    const uint each = 32 >> sharing;
    const uint share = (~0u >> (32 - each)) << (thread * each % 32);
    const uint end = min(constants.end, listed);
    for (uint first = constants.begin; first < end; first += threads) {
        if (thread < threads / 32) {
            hit_bits[thread] = 0;
        }
        barrier();
        if (first + (thread >> sharing) < end) {
            const uvec2 entry = Lists(constants.lists).entries[bin * constants.bins.words + first + (thread >> sharing)];
            sift(uvec2(entry.x, entry.y & share), thread);
        }
        barrier();
        for (uint word = 0; word < threads / 32; ++word) {
            for (uint entries = hit_bits[word]; entries != 0; entries &= entries - 1) {
                uvec2 hit = hits[lowest_of(word, entries)];
                do {
                    color = draw(color, min(lowest_of(hit.x, hit.y), constants.last_shape), vec2(pixel) + 0.5);
                } while ((hit.y &= hit.y - 1) != 0);
            }
        }
        barrier();
    }

    if (end < listed) {
        Colors(constants.unfinished).at[slot] = color;
    } else if (pixel == ivec2(gl_GlobalInvocationID.xy)) {
        store(constants.target, pixel, min(color, 65504.0));
    }
}
