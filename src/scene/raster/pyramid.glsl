#ifndef SCENE_RASTER_PYRAMID_GLSL
#define SCENE_RASTER_PYRAMID_GLSL

#include "scene/raster/constants.h"
#include "scene/shot.glsl"

uint pyramid_index(uint level, uvec2 cell) {
    const uint side = pyramid_group >> level;
    const uvec2 square = cell >> (pyramid_levels - 1 - level);
    const uvec2 inside = cell & (side - 1);
    const uint across = (uint(SHOT.view.size.x) + pyramid_square - 1) / pyramid_square;
    return (square.y * across + square.x) * pyramid_stride + (side * side - 1) / 3 + inside.y * side + inside.x;
}

// Whether all within these pixels that is no nearer than `depth` is behind what has been drawn.
bool is_hidden(Address pyramid, ivec2 low, ivec2 high, float depth) {
    const ivec2 span = (high - low) / int(2 * pyramid_cell);
    const uint level = min(findMSB(max(span.x, span.y)) + 1, pyramid_levels - 1);
    const uvec2 first = uvec2(low) / pyramid_cell >> level;
    const uvec2 cells = (uvec2(high) / pyramid_cell >> level) - first + 1;
    const uint count = cells.x * cells.y;
    if (count > 48) {
        return false;
    }
    uint farthest = absent;
    for (uint next = 0; next < count; ++next) {
        const uint at = min(next, count - 1);
        farthest = min(farthest, Words(pyramid).at[pyramid_index(level, first + uvec2(at % cells.x, at / cells.x))]);
    }
    return depth * 1.00001 < uintBitsToFloat(farthest);
}

bool hidden_now(Extent extent) {
    return is_hidden(SHOT.pyramid, extent.low, extent.high, depth_at(SHOT.view, extent.front));
}

bool block_hidden_now(ivec2 corner, float depth) {
    return is_hidden(SHOT.pyramid, corner, min(corner + block_side, ivec2(SHOT.view.size)) - 1, depth);
}

#endif
