#version 460
#extension GL_KHR_compute_shader_derivatives : require
#extension GL_EXT_shader_realtime_clock : require

layout(local_size_x = 2, local_size_y = 2, derivative_group_quadsKHR) in;
layout(binding = 0) buffer Results { vec2 results[]; };

void main() {
    const float slope = dFdy(3.0 * gl_LocalInvocationID.y);
    results[gl_LocalInvocationIndex] = vec2(slope, clockRealtime2x32EXT() != uvec2(0));
}
