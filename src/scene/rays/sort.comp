// A bitonic sort in which every exchange puts the lesser key first, so that there need not be a power of two of them.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "scene/rays/constants.h"
#include "scene/records.glsl"

const uint threads = 256;
layout(local_size_x = threads) in;
CONSTANTS(SortConstants);

BUFFER_(, Keys, uint64_t, 8);
#define KEY(index) Keys(constants.keys).at[index]

shared uint64_t block[sort_block];

// The first step towards a run compares its halves back to back.
uvec2 pair_of(uint pair, uint run, uint stride) {
    const uint low = (pair & ~(stride - 1)) * 2 + (pair & (stride - 1));
    return uvec2(low, low ^ (2 * stride == run ? run - 1 : stride));
}

void merge(uint run, uint stride) {
    for (; stride != 0; stride /= 2) {
        barrier();
        [[unroll]] for (uint more = 0; more < sort_block / 2; more += threads) {
            const uvec2 at = pair_of(gl_LocalInvocationIndex + more, run, stride) % sort_block;
            const uint64_t low = block[at.x], high = block[at.y];
            if (low > high) {
                block[at.x] = high;
                block[at.y] = low;
            }
        }
    }
}

void main() {
    const uint first = gl_WorkGroupID.x * sort_block;
    if (constants.stride >= sort_block) {
        for (uint pair = gl_LocalInvocationIndex; pair < sort_block / 2; pair += threads) {
            const uvec2 at = pair_of(first / 2 + pair, constants.run, constants.stride);
            if (at.y < constants.count && KEY(at.x) > KEY(at.y)) {
                const uint64_t low = KEY(at.y);
                KEY(at.y) = KEY(at.x);
                KEY(at.x) = low;
            }
        }
        return;
    }
    for (uint at = gl_LocalInvocationIndex; at < sort_block; at += threads) {
        block[at] = first + at < constants.count ? KEY(first + at) : ~0ul;
    }
    if (constants.run != 0) {
        merge(constants.run, constants.stride);
    }
    for (uint run = 2; run <= sort_block && run / 2 < constants.count && constants.run == 0; run *= 2) {
        merge(run, run / 2);
    }
    barrier();
    for (uint at = gl_LocalInvocationIndex; at < sort_block && first + at < constants.count; at += threads) {
        KEY(first + at) = block[at];
    }
}
