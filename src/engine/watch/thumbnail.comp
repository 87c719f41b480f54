#version 460
#extension GL_GOOGLE_include_directive : require
#include "engine/watch/thumbnail.h"
#include "gpu/bindless.glsl"
#include "gpu/color.glsl"

// Shrinks an image into some rows of a sheet, over black. The rest of those rows is black.
layout(local_size_x = thumbnail_tile, local_size_y = thumbnail_tile) in;
CONSTANTS(ThumbnailConstants);

void main() {
    const ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (pixel.x >= write_size(constants.sheet).x || pixel.y >= constants.height) {
        return;
    }
    const vec2 step = vec2(read_size(constants.source)) / vec2(constants.width, constants.height);
    const int taps = pixel.x < constants.width ? int(clamp(ceil(step.x), 1.0, step.x > 6.0 ? 4.0 : 2.0)) : 0;
    vec3 light = vec3(0.0);
    for (int tap = 0; tap < taps * taps; ++tap) {
        const vec2 place = vec2(pixel) + (vec2(tap % taps, tap / taps) + 0.5) / float(taps);
        const vec4 color = load(constants.source, min(ivec2(place * step), read_size(constants.source) - 1));
        const vec3 linear = constants.encoded != 0 ? to_linear(color).rgb : color.rgb;
        light += mix(clamp(linear, 0.0, 1.0), vec3(0.0), isnan(linear));
    }
    store(constants.sheet, pixel + ivec2(0, constants.top), vec4(srgb_encode(light / float(max(taps * taps, 1))), 1.0));
}
