#version 460
#extension GL_GOOGLE_include_directive : require
#include "gpu/bindless.glsl"
#include "image/fade/constants.h"

layout(local_size_x = fade_group_side, local_size_y = fade_group_side) in;
CONSTANTS(FadeConstants);

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(pixel, write_size(constants.target)))) {
        store(constants.target, pixel, mix(load(constants.from, pixel), load(constants.to, pixel), constants.progress));
    }
}
