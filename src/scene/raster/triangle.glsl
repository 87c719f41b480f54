// Which pixels a triangle covers, by the hardware's rules: 8 bits below the pixel, and top and left edges are inside.
#ifndef SCENE_RASTER_TRIANGLE_GLSL
#define SCENE_RASTER_TRIANGLE_GLSL

#include "scene/raster/target.glsl"

#ifdef MASKED
#include "scene/shading/surface.glsl"
#endif

uint view_of(Triangle t) { return t.view_and_flags >> 16; }
uint flags_of(Triangle t) { return t.view_and_flags & 0xffff; }

// The pixels whose centres are within its bounds.
ivec2 low_of(Triangle t) { return (min(t.a, min(t.b, t.c)) + (subpixels / 2 - 1)) >> 8; }
ivec2 high_of(Triangle t) { return (max(t.a, max(t.b, t.c)) - subpixels / 2) >> 8; }
ivec2 blocks_of(Triangle t) { return high_of(t) / block_side - low_of(t) / block_side + 1; }
ivec2 corner_of_block(Triangle t, int block) {
    return (low_of(t) / block_side + ivec2(block % blocks_of(t).x, block / blocks_of(t).x)) * block_side;
}

int64_t cross2(ivec2 u, ivec2 v) { return int64_t(u.x) * v.y - int64_t(u.y) * v.x; }

// How the depth changes over a subpixel.
vec2 slope_of(Triangle t) {
    const vec2 u = vec2(t.b - t.a), v = vec2(t.c - t.a);
    precise vec2 rise = t.depths.yz - t.depths.x;
    precise vec2 slope =
        vec2(rise.x * v.y - rise.y * u.y, rise.y * u.x - rise.x * v.x) / float(cross2(t.b - t.a, t.c - t.a));
    return slope;
}

float nearest_of(Triangle t) { return max(t.depths.x, max(t.depths.y, t.depths.z)); }

void cover(Triangle t, vec2 slope, ivec2 pixel) {
#ifdef MASKED
    if ((flags_of(t) & is_masked) != 0 && is_cut_out(view_at(view_of(t)), vec2(pixel) + 0.5, t.id)) {
        return;
    }
#endif
    const vec2 offset = vec2(pixel * subpixels + subpixels / 2 - t.a);
    precise float depth = fma(offset.x, slope.x, fma(offset.y, slope.y, t.depths.x));
    depth = clamp(depth, min(t.depths.x, min(t.depths.y, t.depths.z)), nearest_of(t));
    put(view_of(t), pixel, depth, t.id, flags_of(t));
}

// Three functions of the offset from a corner, within a block. A pixel is inside if none is negative.
struct Edges {
    ivec3 at_corner;
    ivec3 across;
    ivec3 down;
};

int edge_at(ivec2 from, ivec2 to, ivec2 pixel) {
    const ivec2 along = to - from;
    const int outside = along.y < 0 || (along.y == 0 && along.x > 0) ? 0 : 1;
    // Pixels are whole multiples of the subpixels apart, so dropping those bits keeps every sign.
    const int64_t value = (cross2(along, pixel * subpixels + subpixels / 2 - from) - outside) >> 8;
    return int(clamp(value, -(1l << 30), 1l << 30));
}

Edges edges_of(Triangle t, ivec2 corner) {
    return Edges(ivec3(edge_at(t.a, t.b, corner), edge_at(t.b, t.c, corner), edge_at(t.c, t.a, corner)),
                 ivec3(t.a.y - t.b.y, t.b.y - t.c.y, t.c.y - t.a.y),
                 ivec3(t.b.x - t.a.x, t.c.x - t.b.x, t.a.x - t.c.x));
}

// Whether it may cover any pixel of the square of this side at the corner.
bool touches(Edges edges, int side) {
    const ivec3 most = edges.at_corner + (max(edges.across, 0) + max(edges.down, 0)) * (side - 1);
    return (most.x | most.y | most.z) >= 0;
}

bool covers(Edges edges, ivec2 offset) {
    const ivec3 sides = edges.at_corner + edges.across * offset.x + edges.down * offset.y;
    return (sides.x | sides.y | sides.z) >= 0;
}

// Draws from `low` to `high`, which are within a block of each other. Threads share the work by their `offset`s.
void fill(Triangle t, ivec2 low, ivec2 high, ivec2 offset, int stride) {
    const Edges edges = edges_of(t, low);
    const vec2 slope = slope_of(t);
    const ivec2 last = high - low;
    for (ivec2 at = offset; at.y <= last.y && offset.x <= last.x;) {
        if (covers(edges, at)) {
            cover(t, slope, min(low + at, high));
        }
        at = at.x + stride <= last.x ? ivec2(at.x + stride, at.y) : ivec2(offset.x, at.y + stride);
    }
}

#endif
