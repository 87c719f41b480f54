#version 460
#extension GL_GOOGLE_include_directive : require
#include "output/signal.glsl"

// Copies a picture of any format, for a freeze.
layout(local_size_x = tile, local_size_y = tile) in;
CONSTANTS(Hold);

void main() {
    const ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(pixel, write_size(constants.target)))) {
        const bool black = constants.signal.kind == signal_black;
        store(constants.target, pixel, black ? vec4(0.0) : load(constants.signal.image, pixel));
    }
}
