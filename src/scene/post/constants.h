#ifndef SCENE_POST_CONSTANTS_H
#define SCENE_POST_CONSTANTS_H

#include "scene/shot.h"

SHARED_BEGIN(ghost::scene)

/// Rougher surfaces mirror only the environment.
const float roughest_mirror = 0.6F;

/// An image that is not wanted is `absent`.
struct ShadeConstants {
    Address shot;
    WriteImage target;
    ReadImage occlusion;
    WriteImage mirror;  ///< The share of light that a pixel mirrors, and its roughness.
    WriteImage normals; ///< Written only where that is low enough.
};

struct ReflectConstants {
    Address shot;
    ReadImage light;
    ReadImage mirror;
    ReadImage normals;
    WriteImage target;
};

struct SettleConstants {
    Address shot;
    ReadImage light;
    ReadImage past; ///< Or `absent`.
    WriteImage future;
    WriteImage target;
    vec2 jitter;   ///< How far the view's centre has been moved, in its pixels.
    float fresh;   ///< The share of the new picture.
    uint moved;    ///< The stamp of the instances that have moved since the past, or `absent`.
    uint is_still; ///< Nothing has changed since then, so none of it is rejected.
    uint unused;
};

SHARED_END
#endif
