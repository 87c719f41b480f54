#version 460

layout(binding = 5) uniform sampler2D source;
layout(binding = 2) uniform Block { float gain; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() { color = vec4(uv, texture(source, uv).r * gain, gl_FragCoord.y); }
