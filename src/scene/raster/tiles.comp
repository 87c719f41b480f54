// Draws the triangles that are listed for each block. A thread keeps its pixel to itself, and so needs no atomics.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "scene/raster/target.glsl"
#include "scene/raster/triangle.glsl"

layout(local_size_x = pixel_group, local_size_y = pixel_group) in;

const uint lanes = pixel_group * pixel_group;

shared Triangle triangles[lanes];
shared Edges edges[lanes];
shared vec2 slopes[lanes];
shared uint chosen_count;

void consider(uint entry, ivec2 corner) {
    const Triangle t = Larges(constants.larges).at[entry];
    if (any(greaterThanEqual(low_of(t), corner + int(pixel_group))) || any(lessThan(high_of(t), corner))) {
        return;
    }
    const Edges own = edges_of(t, corner);
    if (touches(own, int(pixel_group))) {
        const uint place = atomicAdd(chosen_count, 1);
        triangles[place] = t;
        edges[place] = own;
        slopes[place] = slope_of(t);
    }
}

void main() {
    const ivec2 corner = ivec2(gl_WorkGroupID.xy * pixel_group), pixel = ivec2(gl_GlobalInvocationID);
    const uint count = min(Words(constants.bin_counts).at[bin_of(corner)], bin_capacity);
    const bool inside = count != 0 && in_picture(pixel);
    if (inside) {
        open_pixel(pixel);
    }
    for (uint first = 0; first < count; first += lanes) {
        barrier();
        chosen_count = 0;
        barrier();
        if (first + gl_LocalInvocationIndex < count) {
            consider(Words(constants.bins).at[bin_of(corner) * bin_capacity + first + gl_LocalInvocationIndex], corner);
        }
        barrier();
        // One round more than there are triangles, so that what is saved up is shaded in one place.
        for (uint next = 0; next <= chosen_count; ++next) {
            if (next < chosen_count && inside && covers(edges[next % lanes], pixel - corner)) {
                cover(triangles[next % lanes], slopes[next % lanes], pixel);
            }
#ifdef TAILS
            if ((subgroupAny(inside && is_full()) || (next == chosen_count && first + lanes >= count)) && inside) {
                empty_pixel(pixel);
            }
#endif
        }
    }
    if (inside) {
        close_pixel(pixel);
    }
}
