#ifndef IMAGE_LOAD_CONSTANTS_H
#define IMAGE_LOAD_CONSTANTS_H
#include "gpu/shared.h"
SHARED_BEGIN(ghost::image)

const uint burn_group_size = 128;

struct BurnConstants {
    Address results; // A word for each thread.
    uint rounds;
    uint seed;
};

SHARED_END
#endif
