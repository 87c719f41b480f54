#version 460
#extension GL_GOOGLE_include_directive : require
#include "constants.h"
#include "gpu/bindless.glsl"

layout(local_size_x = 64) in;
CONSTANTS(MixWords);
READ_BUFFER(Source, uint);
WRITE_BUFFER(Target, uint);

void main() {
    const uint i = gl_GlobalInvocationID.x;
    if (i < constants.count) {
        Target(constants.target).at[i] = Source(constants.first).at[i] * 3 + Source(constants.second).at[i] + 1;
    }
}
