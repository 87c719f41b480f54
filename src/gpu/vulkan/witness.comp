#version 460
#extension GL_EXT_samplerless_texture_functions : require
// Makes one kind of access through a plain descriptor. It is never run; see witness.hpp.

layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer Read { float read_value; };
layout(binding = 1) uniform texture2D read_image;
layout(binding = 2) uniform utexture2D read_uints;
layout(binding = 3) uniform texture3D read_volume;
layout(binding = 4) uniform textureCube read_cube;
layout(binding = 5) writeonly buffer Write { float write_value; };
layout(binding = 6) uniform writeonly image2D write_image;
layout(binding = 7) uniform writeonly uimage2D write_uints;
layout(binding = 8) uniform writeonly image3D write_volume;
layout(binding = 9) uniform writeonly image2DArray write_cube;
layout(binding = 10) uniform sampler any_sampler;

void main() {
#if BINDING == 0
    float value = read_value;
#elif BINDING == 1
    float value = texelFetch(read_image, ivec2(0), 0).x;
#elif BINDING == 2
    uint value = texelFetch(read_uints, ivec2(0), 0).x;
#elif BINDING == 3
    float value = texelFetch(read_volume, ivec3(0), 0).x;
#elif BINDING == 4
    float value = textureLod(samplerCube(read_cube, any_sampler), vec3(1), 0).x;
#elif BINDING == 5
    write_value = 0;
#elif BINDING == 6
    imageStore(write_image, ivec2(0), vec4(0));
#elif BINDING == 7
    imageStore(write_uints, ivec2(0), uvec4(0));
#elif BINDING == 8
    imageStore(write_volume, ivec3(0), vec4(0));
#else
    imageStore(write_cube, ivec3(0), vec4(0));
#endif
}
