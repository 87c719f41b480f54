// Readies the next painting's verdict and the next frame's ledger. A cut carries over, so that the paintings that were
// recorded before the CPU heard of it cost nothing.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shader/run/kernel.glsl"
#include "shader/spirv/frame.h"
CONSTANTS(RenewConstants);

void main() {
    for (uint word = gl_LocalInvocationIndex; word < constants.words; word += kernel_side * kernel_side) {
        Words(constants.next_verdict).at[word] = word < verdict_words ? Words(constants.verdict).at[word] : 0;
    }
    if (gl_LocalInvocationIndex == 0) {
        Words(constants.next_ledger).at[0] = 0;
    }
}
