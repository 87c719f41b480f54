#version 460
#extension GL_GOOGLE_include_directive : require
#include "gpu/bindless.glsl"
#include "image/color.glsl"
#include "image/scaling/constants.h"

// Copies an image to another size: by bilinear interpolation, averaged over up to 4×4 taps where it shrinks.
layout(local_size_x = resample_group_width, local_size_y = resample_group_height) in;
CONSTANTS(ResampleConstants);

vec4 weighted(ivec2 pixel) {
    const vec4 color = load(constants.source, clamp(pixel, ivec2(0), read_size(constants.source) - 1));
    return constants.encoded != 0 ? vec4(color.rgb * color.a, color.a) : color;
}

// A sampler would let the colour of transparent pixels leak out of an encoded image, and on a CPU its first use would
// compile code just when the show is short of time.
vec4 interpolated(vec2 uv) {
    const vec2 place = uv * vec2(read_size(constants.source)) - 0.5;
    const ivec2 corner = ivec2(floor(place));
    const vec2 t = fract(place);
    const vec4 sum = mix(mix(weighted(corner), weighted(corner + ivec2(1, 0)), t.x),
                         mix(weighted(corner + ivec2(0, 1)), weighted(corner + 1), t.x), t.y);
    return constants.encoded != 0 ? vec4(unpremultiplied(sum), sum.a) : sum;
}

vec4 resampled(ivec2 pixel, vec2 size) {
    const ivec2 taps = ivec2(clamp(ceil(vec2(read_size(constants.source)) / size - 0.3), 1.0, 4.0));
    const bool converts = constants.encoded != 0 && taps != ivec2(1); // Averages are of light.
    vec4 sum = vec4(0.0);
    for (int y = 0; y < taps.y; ++y) {
        for (int x = 0; x < taps.x; ++x) {
            const vec4 tap = interpolated((vec2(pixel) + (vec2(x, y) + 0.5) / vec2(taps)) / size);
            sum += converts ? to_linear(tap) : tap;
        }
    }
    sum /= float(taps.x * taps.y);
    return converts ? to_encoded(sum) : sum;
}

void main() {
    const ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    const ivec2 size = write_size(constants.target);
    if (any(greaterThanEqual(pixel, size))) {
        return;
    }
    if (size == read_size(constants.source)) {
        store(constants.target, pixel, load(constants.source, pixel));
    } else {
        store(constants.target, pixel, resampled(pixel, vec2(size)));
    }
}
