// Shades the layers, blends them over the opaque picture, and leaves them empty.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "scene/records.glsl"
#include "scene/shot.h"

layout(local_size_x = pixel_group, local_size_y = pixel_group) in;
CONSTANTS(BlendConstants);

#include "scene/layers/layers.glsl"
#include "scene/shading/lighting.glsl"
#include "scene/shot.glsl"

// 0 past the last.
uint64_t take_layer(uint layer, ivec2 pixel) {
    const uint64_t seen = layer < layer_count ? LAYER(min(layer, layer_count - 1), pixel) : 0;
    if (seen != 0) {
        LAYER(min(layer, layer_count - 1), pixel) = 0;
    }
    return seen;
}

vec4 take_tail(ivec2 pixel) {
    const Tail tail = TAIL(pixel);
    TAIL(pixel) = Tail(uvec3(0), 0, 0);
    const float cover = 1.0 - exp2(-float(tail.thickness) / tail_unit);
    return vec4(vec3(tail.light) * (tail.alpha == 0 ? 1.0 / tail_unit : cover / float(tail.alpha)), cover);
}

void main() {
    const ivec2 pixel = ivec2(gl_GlobalInvocationID);
    if (!in_picture(pixel)) {
        return;
    }
    vec4 sum = vec4(0);
    uint layer = 0;
    for (uint64_t seen = take_layer(layer, pixel); seen != 0;) {
        // Threads wait for each other to be past their discs, and then do the slow shading together.
        for (; seen != 0 && is_disc(seen); seen = take_layer(++layer, pixel)) {
            sum += shade_disc(seen, pixel) * (1.0 - sum.a);
        }
        if (seen != 0) {
            sum += sum.a < 1.0 ? shade(seen, pixel, 1.0).light * (1.0 - sum.a) : vec4(0);
            seen = take_layer(++layer, pixel);
        }
    }
    if (layer == layer_count) {
        sum += take_tail(pixel) * (1.0 - sum.a);
    }
    sum = min(sum + load(constants.behind, pixel) * (1.0 - sum.a), 60000.0);
    // Light that is added where nothing is needs some alpha, or it would be lost on the way to a straight colour.
    store(constants.target, pixel, vec4(sum.rgb, max(sum.a, min(max(sum.r, max(sum.g, sum.b)), 1.0))));
}
