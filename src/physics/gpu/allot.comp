// Gives each body its range of slots.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "physics/gpu/tick.glsl"

shared uint tallies[list_group];
shared uint first;

void main() {
    if (rests()) {
        return;
    }
    const uint body = ITEM, lane = gl_LocalInvocationIndex;
    tallies[lane] = body < constants.bodies ? TALLY(body) : 0;
    barrier();
    uint before = 0;
    for (uint other = 0; other < lane; ++other) {
        before += tallies[other];
    }
    if (lane == list_group - 1) {
        first = atomicAdd(COUNTERS.slots, before + tallies[lane]);
    }
    barrier();
    if (body < constants.bodies) {
        RANGE(body) = uvec2(first + before, tallies[lane]);
    }
}
