#version 460
#extension GL_GOOGLE_include_directive : require
#include "constants.h"
#include "gpu/bindless.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
CONSTANTS(AddImage);

void main() {
    const ivec2 pixel = ivec2(gl_GlobalInvocationID);
    if (all(lessThan(pixel, write_size(constants.target)))) {
        store(constants.target, pixel, load(constants.source, pixel) + constants.amount);
    }
}
