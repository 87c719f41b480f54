#ifndef IMAGE_KERNEL_H
#define IMAGE_KERNEL_H
#include "gpu/shared.h"
SHARED_BEGIN(ghost::image)

const uint kernel_group_width = 16;
const uint kernel_group_height = 8;

// The first of an operand's words, for a kernel that was not generated for one way of reading it.
const uint operand_constant = 1;
const uint operand_stretched = 2;
const uint operand_encoded = 4;

struct KernelConstants {
    Address words; // The arguments of each operator in turn.
    WriteImage target;
    uint linearize; // Whether a kernel of one operator stores its encoded result as linear.
    ivec2 size;
    vec2 texel; // 1 / size.
    float aspect;
    float per_aspect;
    float scale; // Multiplies lengths in pixels.
    uint zero;   // Always 0, which no compiler can know.
};

SHARED_END
#endif
