#version 460
#extension GL_GOOGLE_include_directive : require
#include "gpu/bindless.glsl"
#include "image/shapes/constants.h"

// Shrinks an image by up to half. Each pixel is the mean of exactly the area that it stands for.
layout(local_size_x = atlas_group_side, local_size_y = atlas_group_side) in;
CONSTANTS(AtlasConstants);

void main() {
    const ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    const ivec2 size = write_size(constants.target);
    if (any(greaterThanEqual(pixel, size))) {
        return;
    }
    // In whole fractions of a source pixel, `size` to each.
    const ivec2 span = read_size(constants.source);
    const ivec2 low = pixel * span;
    const ivec2 high = low + span;
    vec4 sum = vec4(0.0);
    for (int y = low.y / size.y; y * size.y < high.y; ++y) {
        for (int x = low.x / size.x; x * size.x < high.x; ++x) {
            const ivec2 overlap = min(ivec2(x + 1, y + 1) * size, high) - max(ivec2(x, y) * size, low);
            sum += load(constants.source, ivec2(x, y)) * float(overlap.x * overlap.y);
        }
    }
    store(constants.target, pixel, sum / float(span.x * span.y));
}
