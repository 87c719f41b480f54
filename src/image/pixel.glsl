// What pixel operators are written against. The file operators/NAME.glsl holds a function such as
//
//     Encoded NAME(Pixel at, Encoded image, ReadImage table, float amount) { ... }
//
// which starts a line. That is its whole declaration: its own kernel, the fused kernels and the packing of
// Stage::apply's arguments all come from it. Its file includes nothing, and starts any other name with NAME.
//
// It returns Linear or Encoded, and its parameters after `at` may be:
//     Linear, Encoded    an image, read at this pixel and converted to that form; it can be fused in
//     Sampled            an image in memory, to be read anywhere
//     ReadImage          a texture or volume, given as a gpu::Image
//     Ramp               colour stops; one at most
//     float, vec2, vec3, vec4, int, bool
#ifndef IMAGE_PIXEL_GLSL
#define IMAGE_PIXEL_GLSL

#include "gpu/bindless.glsl"
#include "image/color.glsl"
#include "image/kernel.h"

// Goes before the function of an operator with much code, so that fewer are put in one kernel.
#define BULKY

CONSTANTS(KernelConstants);

const float turn = 6.283185307179586;

struct Pixel {
    ivec2 index;   // From the top left.
    vec2 uv;       // 0 to 1, from the top left.
    vec2 position; // In heights from the centre, y up.
};

struct Sampled {
    ReadImage image;
    vec2 size;
};

struct Stop {
    Encoded color;
    float position;
};
BUFFER_(readonly, Stops, Stop, 4);

struct Ramp {
    Address stops; // In order of position.
    int count;     // At least 1.
};

vec2 uv_of(vec2 position) { return position * vec2(constants.per_aspect, -1.0) + 0.5; }

// The unit vector at an angle in turns.
vec2 direction(float angle) { return vec2(cos(fract(angle) * turn), sin(fract(angle) * turn)); }

// In turns, from -0.5 to 0.5.
float angle_of(vec2 v) { return v == vec2(0.0) ? 0.0 : atan(v.y, v.x) / turn; }

// Rises from 0 to 1 as x crosses a span that is 1 / sharpness wide and centred on 0.
float soft_step(float x, float sharpness) {
    float t = clamp(x * sharpness + 0.5, 0.0, 1.0);
    return t * t * (3.0 - 2.0 * t);
}

// Filtered, with clamped edges.
Linear read(Sampled source, vec2 uv) { return sample_image(source.image, linear_clamp, uv); }

// The mean over a box that is `box` wide in uv, from a tap for each pixel, up to `most_taps` a side.
Linear read_box(Sampled source, uint sampler_index, vec2 uv, vec2 box, int most_taps) {
    ivec2 taps = ivec2(clamp(ceil(abs(box) * source.size - 0.25), vec2(1.0), vec2(most_taps)));
    vec2 stride = box / vec2(taps);
    vec2 first = uv + 0.5 * (stride - box);
    vec4 sum = vec4(0.0);
    for (int y = 0; y < taps.y; ++y) {
        for (int x = 0; x < taps.x; ++x) {
            sum += sample_image(source.image, sampler_index, first + stride * vec2(x, y));
        }
    }
    return sum / float(taps.x * taps.y);
}

// Mixes as a paint program does: encoded values, weighted by their alpha.
Encoded mix_encoded(Encoded a, Encoded b, float t) {
    float alpha = mix(a.a, b.a, t);
    return vec4(mix(a.rgb, b.rgb, alpha > 0.0 ? b.a * t / alpha : t), alpha);
}

Encoded ramp_at(Ramp ramp, float position) {
    Stops stops = Stops(ramp.stops);
    int low = 0;
    int high = ramp.count - 1;
    while (high - low > 1) {
        int middle = (low + high) / 2;
        if (stops.at[middle].position <= position) {
            low = middle;
        } else {
            high = middle;
        }
    }
    Stop from = stops.at[low];
    Stop to = stops.at[high];
    float t =
        position >= to.position ? 1.0 : max(position - from.position, 0.0) / max(to.position - from.position, 1e-9);
    return mix_encoded(from.color, to.color, t);
}

#endif
