#ifndef SCENE_SCATTER_H
#define SCENE_SCATTER_H

#include "scene/records.h"

SHARED_BEGIN(ghost::scene)

const uint list_group = 64; ///< The threads of a workgroup that goes through a list.

struct ScatterConstants {
    Ranges ranges; ///< In words.
    Address from;
    Address to;
};

SHARED_END
#endif
