#version 460
#extension GL_GOOGLE_include_directive : require
#include "constants.h"
#include "gpu/bindless.glsl"

CONSTANTS(Triangles);
READ_BUFFER(Corners, vec4);
layout(location = 0) flat out uint instance;

void main() {
    instance = gl_InstanceIndex;
    gl_Position = Corners(constants.corners).at[gl_VertexIndex];
}
