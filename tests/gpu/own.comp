#version 460
// Has descriptors of its own, and reaches past the end of each.

layout(local_size_x = 1) in;
layout(binding = 900) uniform Block { vec4 amount; };
layout(binding = 3) buffer Words { uint words[]; };
layout(binding = 7) uniform texture2D source;
layout(binding = 1) uniform sampler how;
layout(binding = 20, r32f) uniform image2D target;
layout(push_constant) uniform Constants { uint reach; };

void main() {
    for (uint i = 0; i < reach; ++i) {
        words[i] += words.length();
    }
    const vec4 sum = imageLoad(target, ivec2(0)) + textureLod(sampler2D(source, how), vec2(1.25, 0.5), 9) + amount;
    imageStore(target, ivec2(0), sum);
    imageStore(target, ivec2(reach), sum);
}
