#ifndef OUTPUT_SIGNAL_GLSL
#define OUTPUT_SIGNAL_GLSL

#include "gpu/bindless.glsl"
#include "gpu/color.glsl"
#include "output/card.glsl"
#include "output/passes.h"

// The mean over a box, from up to `most_taps` bilinear taps a side. A place on a pixel's centre gives just that pixel.
vec3 signal_mean(ReadImage image, vec2 uv, vec2 box, float most_taps) {
    const vec2 size = vec2(read_size(image));
    const ivec2 taps = ivec2(clamp(ceil(box * size - 0.25), 1.0, most_taps));
    if (taps == ivec2(1)) {
        const vec2 pixel = uv * size - 0.5;
        const vec2 nearest = round(pixel);
        if (all(lessThan(abs(pixel - nearest), vec2(1.0 / 64.0)))) {
            return load(image, ivec2(clamp(nearest, vec2(0.0), size - 1.0))).rgb;
        }
    }
    const vec2 stride = box / vec2(taps);
    const vec2 first = uv + 0.5 * (stride - box);
    vec3 sum = vec3(0.0);
    for (int tap = 0; tap < taps.x * taps.y; ++tap) {
        sum += sample_image(image, linear_clamp, first + stride * vec2(tap % taps.x, tap / taps.x)).rgb;
    }
    return sum / float(taps.x * taps.y);
}

// Encoded, over black, from 0 to 1.
vec3 signal_at(Signal signal, vec2 uv, vec2 box, float most_taps) {
    if (signal.kind >= signal_card) {
        return card(signal.kind - signal_card, uv, signal.canvas);
    }
    uv = (uv - 0.5) * signal.zoom + 0.5;
    if (signal.kind == signal_black || any(greaterThan(abs(uv - 0.5), vec2(0.501)))) {
        return vec3(0.0);
    }
    vec3 color = signal_mean(signal.image, uv, box * signal.zoom, most_taps);
    color = mix(clamp(color, 0.0, 1.0), vec3(0.0), isnan(color));
    return signal.kind == signal_linear ? srgb_encode(color) : color;
}

#endif
