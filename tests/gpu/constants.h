#ifndef TESTS_GPU_CONSTANTS_H
#define TESTS_GPU_CONSTANTS_H
#include "gpu/shared.h"
SHARED_BEGIN(ghost::test)

struct AddImage {
    ReadImage source;
    WriteImage target;
    vec4 amount;
};

struct Sample {
    Address target;
    ReadImage source;
    uint how;
    vec3 place;
    float level;
};

struct MixWords {
    Address first;
    Address second;
    Address target;
    uint count;
};

SHARED_END
#endif
