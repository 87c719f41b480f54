#version 460
#extension GL_GOOGLE_include_directive : require
#include "gpu/bindless.glsl"
#include "image/load/constants.h"

// Arithmetic that no compiler can shorten: each round needs the last, and the result is stored.
layout(local_size_x = burn_group_size) in;
CONSTANTS(BurnConstants);
WRITE_BUFFER(Results, uint);

void main() {
    uint word = gl_GlobalInvocationID.x + constants.seed;
    for (uint count = 0; count < constants.rounds; ++count) {
        word = (word ^ (word >> 15)) * 0x2c1b3c6du + count;
        word = (word ^ (word >> 12)) * 0x297a2d39u;
    }
    Results(constants.results).at[gl_GlobalInvocationID.x] = word;
}
