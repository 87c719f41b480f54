#ifndef SHADER_RUN_KERNELS_H
#define SHADER_RUN_KERNELS_H

#include "gpu/shared.h"

SHARED_BEGIN(ghost::shader)

const uint kernel_side = 8;

const uint import_flat = 0, import_face = 1, import_panorama = 2;

struct ImportConstants {
    ReadImage source;
    WriteImage target;
    uvec2 size;
    uint kind;
    uint face;
    uint flip;
    uint linear_light;
    uint data;
};

struct ShowConstants {
    Address verdict;
    ReadImage drawn;
    ReadImage last;
    WriteImage target;
    WriteImage kept;
    uint frozen; // It shows `last`, and leaves `kept` alone.
    uint flip;
    uint opaque;
    uint data;
};

const uint carry_real = 0, carry_cube = 1, carry_natural = 2, carry_integer = 3;

struct CarryConstants {
    ReadImage source;
    WriteImage target;
    uvec2 from;
    uvec2 size;
    uint kind;
};

struct CarryWordsConstants {
    Address source;
    Address target;
    uint from;
    uint count;
};

struct RenewConstants {
    Address verdict;
    Address next_verdict;
    Address next_ledger;
    uint words;
    uint unused;
};

SHARED_END
#endif
