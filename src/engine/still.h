#ifndef ENGINE_STILL_H
#define ENGINE_STILL_H
#include "gpu/shared.h"
SHARED_BEGIN(ghost::engine)

const uint still_tile = 8;

struct StillConstants {
    ReadImage source;
    WriteImage target;
};

SHARED_END
#endif
