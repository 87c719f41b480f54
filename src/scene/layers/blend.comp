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
    // All are loaded before any is needed, so that the loads overlap.
    uint64_t layers[layer_count];
    uint count = 0, discs = 0;
    const bool any_layer = LAYER(0, pixel) != 0;
    [[unroll]] for (uint layer = 0; layer < layer_count; ++layer) {
        layers[layer] = any_layer ? LAYER(layer, pixel) : 0;
    }
    [[unroll]] for (uint layer = 0; layer < layer_count; ++layer) {
        if (layers[layer] != 0) {
            LAYER(layer, pixel) = 0;
            discs |= is_disc(layers[layer]) ? 1u << layer : 0;
            ++count;
        }
    }
    vec4 sum = vec4(0);
    for (uint layer = 0; layer < count; ++layer) {
        // Threads wait for each other to be past their discs, and then do the slow shading together.
        for (; (discs >> layer & 1) != 0; ++layer) {
            sum += shade_disc(layers[layer % layer_count], pixel) * (1.0 - sum.a);
        }
        if (layer < count && sum.a < 1.0) {
            sum += shade(layers[layer % layer_count], pixel, 1.0, false).light * (1.0 - sum.a);
        }
    }
    if (count == layer_count) {
        sum += take_tail(pixel) * (1.0 - sum.a);
    }
    sum = min(sum + load(constants.behind, pixel) * (1.0 - sum.a), 60000.0);
    // Light that is added where nothing is needs some alpha, or it would be lost on the way to a straight colour.
    store(constants.target, pixel, vec4(sum.rgb, max(sum.a, min(max(sum.r, max(sum.g, sum.b)), 1.0))));
}
