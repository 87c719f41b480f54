#ifndef SCENE_POST_CONSTANTS_H
#define SCENE_POST_CONSTANTS_H

#include "scene/shot.h"

SHARED_BEGIN(ghost::scene)

/// An image that is not wanted is `absent`.
struct ShadeConstants {
    Address shot;
    WriteImage target;
    ReadImage occlusion;
    WriteImage mirror;  ///< The share of light that a pixel mirrors, and its roughness.
    WriteImage normals; ///< Written only where that is low enough, as is the next.
    WriteImage guessed; ///< The ambient light that it was taken to mirror.
    /// The share of light that it scatters. With this, ambient light is left out, and each normal says in w whether
    /// its pixel is lit.
    WriteImage diffuse;
};

struct ReflectConstants {
    Address shot;
    ReadImage light;
    ReadImage mirror;
    ReadImage normals;
    ReadImage guessed;
    WriteImage target;
    uint unused;
};

struct SettleConstants {
    Address shot;
    ReadImage light;
    ReadImage past; ///< Or `absent`.
    WriteImage future;
    WriteImage target;
    float fresh;   ///< The share of the new picture.
    uint is_still; ///< Nothing has changed since the past, so none of it is rejected.
    /// From 1 down to 0 after a change of quality: how far the past is trusted wherever it is of the same surface.
    float easing;
    ReadImage past_depths; ///< These two are `absent` except then.
    WriteImage depths;
    uint unused;
};

SHARED_END
#endif
