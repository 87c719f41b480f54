#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
#include "gpu/bindless.glsl"
#include "image/blur/filters.glsl"

// A narrow Gaussian along one axis. Each pixel that a thread reads goes into all of its sums.
layout(local_size_x = line_lanes, local_size_y = line_runs) in;
CONSTANTS(LineConstants);

void main() {
    const ivec2 along = constants.along;
    const ivec2 size = write_size(constants.target);
    const ivec2 first = along.yx * int(gl_GlobalInvocationID.x) + along * int(gl_GlobalInvocationID.y) * line_run;
    vec4 sums[line_run];
    float weights[line_run];
    [[unroll]] for (int i = 0; i < line_run; ++i) {
        sums[i] = vec4(0.0);
        weights[i] = 0.0;
    }
    for (int offset = -constants.gaussian.radius; offset < line_run + constants.gaussian.radius; ++offset) {
        const vec4 color = load(constants.source, clamp(first + along * offset, ivec2(0), size - 1));
        [[unroll]] for (int i = line_run - 1; i >= 0; --i) {
            weights[i] = i == 0 ? weight_at(constants.gaussian, offset) : weights[i - 1];
            sums[i] += color * weights[i];
        }
    }
    [[unroll]] for (int i = 0; i < line_run; ++i) {
        if (all(lessThan(first + along * i, size))) {
            store(constants.target, first + along * i, sums[i]);
        }
    }
}
