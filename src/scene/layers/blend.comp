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
    vec4 sum = vec4(0);
    uint layer = 0;
    for (; layer < layer_count; ++layer) {
        const uint64_t seen = LAYER(min(layer, layer_count - 1), pixel);
        if (seen == 0) {
            break;
        }
        LAYER(min(layer, layer_count - 1), pixel) = 0;
        if (sum.a < 1.0) {
            sum += shade_blended(seen, pixel) * (1.0 - sum.a);
        }
    }
    if (layer == layer_count) {
        sum += take_tail(pixel) * (1.0 - sum.a);
    }
    store(constants.target, pixel, min(sum + load(constants.behind, pixel) * (1.0 - sum.a), 60000.0));
}
