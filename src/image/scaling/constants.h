#ifndef IMAGE_SCALING_CONSTANTS_H
#define IMAGE_SCALING_CONSTANTS_H
#include "gpu/shared.h"
SHARED_BEGIN(ghost::image)

const uint resample_group_width = 16;
const uint resample_group_height = 8;

struct ResampleConstants {
    ReadImage source;
    WriteImage target;
    uint encoded; // Both images are, or neither.
};

SHARED_END
#endif
