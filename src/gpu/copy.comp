#version 460
#extension GL_GOOGLE_include_directive : require
#include "gpu/bindless.glsl"
#include "gpu/copy.h"

layout(local_size_x = copy_group_size) in;
CONSTANTS(CopyConstants);
READ_BUFFER(Source, uvec4);
WRITE_BUFFER(Target, uvec4);

// All the loads come before the stores, to keep enough of them in flight to fill the memory bus.
void main() {
    const uint first = gl_WorkGroupID.x * copy_group_size * copy_vectors_each + gl_LocalInvocationID.x;
    uvec4 held[copy_vectors_each];
    for (uint i = 0; i < copy_vectors_each; ++i) {
        held[i] = Source(constants.source).at[first + i * copy_group_size];
    }
    for (uint i = 0; i < copy_vectors_each; ++i) {
        Target(constants.target).at[first + i * copy_group_size] = held[i];
    }
}
