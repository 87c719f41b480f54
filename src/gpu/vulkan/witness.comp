#version 460
#extension GL_EXT_samplerless_texture_functions : require
// Makes one kind of access through a plain descriptor. It is never run; see witness.hpp.

layout(local_size_x = 1) in;
layout(binding = 0) uniform texture2D read_image;
layout(binding = 1) uniform texture3D read_volume;
layout(binding = 2) uniform writeonly image2D write_image;
layout(binding = 3) readonly buffer Read { float read_value; };
layout(binding = 4) writeonly buffer Write { float write_value; };

void main() {
#if BINDING == 0
    float value = texelFetch(read_image, ivec2(0), 0).x;
#elif BINDING == 1
    float value = texelFetch(read_volume, ivec3(0), 0).x;
#elif BINDING == 2
    imageStore(write_image, ivec2(0), vec4(0));
#elif BINDING == 3
    float value = read_value;
#else
    write_value = 0;
#endif
}
