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

struct Triangles {
    Address corners; // A vec4 each, in clip space.
    Address words;   // A 64-bit word for each pixel, in rows of `width`.
    vec4 color;
    uint width;
    ReadImage tint;
};

struct Shapes {
    Address target; // Three vec4s.
    uint cube;
    uint volume;
    uint uints;
    uint unused;
};

SHARED_END
#endif
