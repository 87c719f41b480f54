#ifndef GPU_COPY_H
#define GPU_COPY_H
#include "gpu/shared.h"
SHARED_BEGIN(ghost::gpu)

const uint copy_group_size = 256;
const uint copy_vectors_each = 4;

struct CopyConstants {
    Address source;
    Address target;
};

SHARED_END
#endif
