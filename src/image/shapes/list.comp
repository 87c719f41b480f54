#version 460
#extension GL_GOOGLE_include_directive : require
#include "gpu/bindless.glsl"
#include "image/shapes/constants.h"

// Lists the words of one bin's mask that are not 0, in order. Each thread takes a run of them.
const uint teams = 16;
const uint threads = teams * teams;
layout(local_size_x = threads) in;
CONSTANTS(ListConstants);
READ_BUFFER(Masks, uvec4);
layout(buffer_reference, scalar, buffer_reference_align = 16) writeonly buffer Lists {
    uint lengths[most_bins];
    uvec2 entries[];
};

shared uint counts[threads];
shared uint team_counts[teams];

void main() {
    const uint thread = gl_LocalInvocationID.x;
    const uint row = gl_WorkGroupID.x * constants.bins.words;
    const uint quads = constants.bins.words / 4;
    const uint run = (quads + threads - 1) / threads;
    const uint begin = min(thread * run, quads);
    const uint end = min(begin + run, quads);

    uint count = 0;
    for (uint quad = begin; quad < end; ++quad) {
        const uvec4 used = min(Masks(constants.masks).at[row / 4 + quad], 1u);
        count += used.x + used.y + used.z + used.w;
    }
    counts[thread] = count;
    barrier();
    uint place = 0;
    for (uint other = thread - thread % teams; other < thread; ++other) {
        place += counts[other];
    }
    if (thread % teams == teams - 1) {
        team_counts[thread / teams] = place + count;
    }
    barrier();
    for (uint team = 0; team < thread / teams; ++team) {
        place += team_counts[team];
    }

    for (uint quad = begin; quad < end; ++quad) {
        const uvec4 words = Masks(constants.masks).at[row / 4 + quad];
        for (uint word = 0; word < 4; ++word) {
            if (words[word] != 0) {
                Lists(constants.lists).entries[row + place++] = uvec2(quad * 4 + word, words[word]);
            }
        }
    }
    if (thread == threads - 1) {
        Lists(constants.lists).lengths[gl_WorkGroupID.x] = place;
    }
}
