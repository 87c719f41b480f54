#version 460
#extension GL_GOOGLE_include_directive : require
#include "constants.h"
#include "gpu/bindless.glsl"

layout(local_size_x = 1) in;
CONSTANTS(Shapes);
WRITE_BUFFER(Target, vec4);

void main() {
#ifdef WRITE
    imageStore(write_cubes[constants.cube], ivec3(0, 0, 3), vec4(7));
    imageStore(write_volumes[constants.volume], ivec3(0, 0, 1), vec4(8));
    imageStore(write_uints[constants.uints], ivec2(0), uvec4(9));
#else
    Target target = Target(constants.target);
    target.at[0] = textureLod(samplerCube(read_cubes[constants.cube], samplers[nearest_clamp]), vec3(0, -1, 0), 9);
    target.at[1] = texelFetch(read_volumes[constants.volume], ivec3(0, 0, 1), 0);
    target.at[2] = texelFetch(read_uints[constants.uints], ivec2(0), 0);
#endif
}
