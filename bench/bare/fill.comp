#version 460
#extension GL_EXT_buffer_reference : require

layout(local_size_x = 64) in;
layout(buffer_reference) buffer Words { uint at[]; };
layout(push_constant) uniform Constants { Words words; };

void main() { words.at[gl_GlobalInvocationID.x] = gl_GlobalInvocationID.x; }
