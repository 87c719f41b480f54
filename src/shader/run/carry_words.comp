// Copies a storage, cutting it short or adding zeros if its length has changed.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shader/run/kernel.glsl"
CONSTANTS(CarryWordsConstants);

void main() {
    const uvec2 grid = gl_NumWorkGroups.xy * kernel_side;
    const uint first = gl_GlobalInvocationID.y * grid.x + gl_GlobalInvocationID.x;
    for (uint word = first; word < constants.count; word += grid.x * grid.y) {
        const uint found = Words(constants.source).at[min(word, constants.from - 1)];
        Words(constants.target).at[word] = word < constants.from ? found : 0;
    }
}
