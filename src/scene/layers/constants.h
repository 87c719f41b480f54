// Transparency. The nearest surfaces in each pixel are kept in order and blended exactly. Those behind them are
// summed in integers, which gives their coverage exactly and the mean of their colours, in whatever order they come.
#ifndef SCENE_LAYERS_CONSTANTS_H
#define SCENE_LAYERS_CONSTANTS_H

#include "scene/records.h"

SHARED_BEGIN(ghost::scene)

const uint layer_count = 8;

/// In units of 1 / `tail_unit`.
struct Tail {
    uvec3 light;
    uint alpha;
    uint thickness; ///< Minus the base-2 logarithm of the share that gets through.
};
const float tail_unit = 16384.0F;

struct LayerShot {
    Address layers;   ///< A picture for each, the nearest first, of pixels like the visibility buffer's.
    Address tails;    ///< These two hold zeros between pictures.
    Address overflow; ///< A word that is set if any pixel has a tail.
};

struct BlendConstants {
    Address shot;
    ReadImage behind;
    WriteImage target;
};

SHARED_END
#endif
