#ifndef IMAGE_FADE_CONSTANTS_H
#define IMAGE_FADE_CONSTANTS_H
#include "gpu/shared.h"
SHARED_BEGIN(ghost::image)

const uint fade_group_side = 8;

struct FadeConstants {
    ReadImage from;
    ReadImage to;
    WriteImage target;
    float progress;
};

SHARED_END
#endif
