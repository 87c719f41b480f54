#version 460
#extension GL_GOOGLE_include_directive : require
#include "engine/still.h"
#include "gpu/bindless.glsl"

// Shrinks the picture. Four bilinear taps are an exact box filter for a quarter of the width, and for the whole of it.
layout(local_size_x = still_tile, local_size_y = still_tile) in;
CONSTANTS(StillConstants);

void main() {
    const ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    const ivec2 size = write_size(constants.target);
    if (any(greaterThanEqual(pixel, size))) {
        return;
    }
    const vec2 center = (vec2(pixel) + 0.5) / vec2(size);
    const vec2 reach = size == read_size(constants.source) ? vec2(0.0) : 0.25 / vec2(size);
    vec4 sum = vec4(0.0);
    for (int tap = 0; tap < 4; ++tap) {
        sum += sample_image(constants.source, linear_clamp, center + reach * (vec2(tap & 1, tap >> 1) * 2.0 - 1.0));
    }
    store(constants.target, pixel, sum / 4.0);
}
