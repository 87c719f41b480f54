#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
#include "gpu/bindless.glsl"
#include "image/color.glsl"
#include "image/shapes/coverage.glsl"
#include "image/shapes/sprite.glsl"

// Draws one tile. Its threads sift a stretch of the bin's list together, and then each draws what is left, in order,
// on its own pixels.
const uint run = 4; // Pixels to a thread, a band apart. They share the cost of barriers and of reading shapes.
const uint threads = tile_side * tile_side / run;
const uint band = tile_side / run;
layout(local_size_x = tile_side, local_size_y = band) in;
CONSTANTS(DrawConstants);
READ_BUFFER(Shapes, Shape);
WRITE_BUFFER(Colors, vec4);
layout(buffer_reference, scalar, buffer_reference_align = 16) readonly buffer Lists {
    uint lengths[most_bins];
    uvec2 entries[];
};

shared uvec2 hits[threads];         // Entries, with only the shapes that touch the tile.
shared uint hit_bits[threads / 32]; // Which of them have any.

Linear colors[run];
ivec2 first_pixel = ivec2(gl_WorkGroupID.xy * tile_side + gl_LocalInvocationID.xy);

Linear drawn_over(Linear below, Shape shape, vec2 point) {
    vec2 local = local_of(shape.outline, point);
    if (any(greaterThan(abs(local), shape.outline.half_size + shape.outline.reach))) {
        return below;
    }
    local *= vec2((shape.flags & mirrored_x) != 0 ? -1.0 : 1.0, (shape.flags & mirrored_y) != 0 ? -1.0 : 1.0);
    Linear color = vec4(unpackHalf2x16(shape.color.x), unpackHalf2x16(shape.color.y)) * coverage(shape, point, local);
#ifdef SPRITES
    color *= sprite_at(constants.atlas, shape, local);
#endif
    const vec4 sum = color + below * ((shape.flags & adds) != 0 ? 1.0 : 1.0 - color.a);
    return vec4(sum.rgb, min(sum.a, 1.0));
}

void draw(uint index) {
    Shape shape = Shapes(constants.shapes).at[index];
#ifdef SPRITES // What is true of every sprite, so that the compiler drops the rest of `coverage`.
    shape = Shape(shape.outline, shape.color, shape.flags, 1.0, 0.0, 0.0, 0.0, shape.area);
#endif
    [[unroll]] for (uint i = 0; i < run; ++i) {
        colors[i] = drawn_over(colors[i], shape, vec2(first_pixel + ivec2(0, i * band)) + 0.5);
    }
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
    const uint slot = ((gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x) * threads + thread) * run;
    const ivec2 last = read_size(constants.background) - 1; // It is of the same size, or a single pixel.
    [[unroll]] for (uint i = 0; i < run; ++i) {
        colors[i] = constants.begin > 0 ? Colors(constants.unfinished).at[slot + i]
                                        : load(constants.background, min(first_pixel + ivec2(0, i * band), last));
    }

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
            const uvec2 entry =
                Lists(constants.lists).entries[bin * constants.bins.words + first + (thread >> sharing)];
            sift(uvec2(entry.x, entry.y & share), thread);
        }
        barrier();
        for (uint word = 0; word < threads / 32; ++word) {
            uint entries = hit_bits[word];
            if (entries != 0) { // Lavapipe would pay for the body of a `for` even if there were none.
                do {
                    uvec2 hit = hits[lowest_of(word, entries)];
                    do {
                        draw(min(lowest_of(hit.x, hit.y), constants.last_shape));
                    } while ((hit.y &= hit.y - 1) != 0);
                } while ((entries &= entries - 1) != 0);
            }
        }
        barrier();
    }

    [[unroll]] for (uint i = 0; i < run; ++i) {
        const ivec2 pixel = first_pixel + ivec2(0, i * band);
        if (end < listed) {
            Colors(constants.unfinished).at[slot + i] = colors[i];
        } else if (all(lessThan(pixel, size))) {
            store(constants.target, pixel, min(colors[i], 65504.0));
        }
    }
}
