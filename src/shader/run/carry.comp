// Copies a target, stretching it if the size has changed.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shader/run/kernel.glsl"
CONSTANTS(CarryConstants);

layout(set = 0, binding = 0) uniform itexture2D read_ints[];
layout(set = 0, binding = 1) uniform writeonly iimage2D write_ints[];

void main() {
    const ivec2 size = ivec2(constants.size);
    FOR_EACH_PIXEL(pixel, size) {
        const ivec2 nearest = ivec2(centre(pixel, size) * vec2(constants.from));
        if (constants.kind == carry_real) {
            store(constants.target, pixel, stretched(constants.source, pixel, size));
        } else if (constants.kind == carry_natural) {
            imageStore(write_uints[constants.target], pixel, texelFetch(read_uints[constants.source], nearest, 0));
        } else if (constants.kind == carry_integer) {
            imageStore(write_ints[constants.target], pixel, texelFetch(read_ints[constants.source], nearest, 0));
        } else {
            const uint how = constants.from == constants.size ? nearest_clamp : linear_clamp;
            for (uint face = 0; face < 6; ++face) {
                const vec3 way = cube_direction(face, centre(pixel, size));
                const vec4 found = textureLod(samplerCube(read_cubes[constants.source], samplers[how]), way, 0.0);
                imageStore(write_cubes[constants.target], ivec3(pixel, face), found);
            }
        }
    }
}
