#version 460
#extension GL_GOOGLE_include_directive : require
#include "output/signal.glsl"

// Finds the colours of a run of LEDs that share a source.
layout(local_size_x = lamps_per_group) in;
CONSTANTS(Lamps);
READ_BUFFER(Spots, Spot);
WRITE_BUFFER(Colors, uvec2);

void main() {
    if (gl_GlobalInvocationID.x < constants.count) {
        const uint index = constants.first + gl_GlobalInvocationID.x;
        const Spot spot = Spots(constants.spots).at[index];
        const vec3 code = signal_at(constants.signal, spot.at, spot.box, 8.0);
        Colors(constants.colors).at[index] = uvec2(packUnorm2x16(code.rg), packUnorm2x16(vec2(code.b, 0.0)));
    }
}
