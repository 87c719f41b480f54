// Clouds and haze.
#ifndef SCENE_AIR_CONSTANTS_H
#define SCENE_AIR_CONSTANTS_H

#include "scene/scatter.h"

SHARED_BEGIN(ghost::scene)

const uint noise_side = 64;
const uint cloud_shadow_side = 256;
const uint cloud_dome_side = 96;

struct Clouds {
    vec3 color;
    float thickness; ///< 0 if there are none.
    vec3 drift;      ///< In tiles of noise.
    float tile;      ///< Its side.
    float base;
    float cover;
    float density; ///< A metre.
    float shadow;  ///< How dark theirs is.
};

struct Haze {
    vec3 color;
    float density; ///< A metre; 0 if there is none.
    vec3 drift;    ///< As for clouds.
    float tile;
    float forward; ///< The mean cosine of its scattering.
    float wisps;
};

struct AirShot {
    Clouds clouds;
    Haze haze;
    uint sun; ///< The light that the clouds have, or `absent`.
    ReadImage noise;
    ReadImage shadow; ///< The share of that which comes through them.
    ReadImage dome;   ///< The clouds as the eye has them all round, or `absent`.
};

const uint for_picture = 0, for_shadow = 1, for_dome = 2;
struct CloudConstants {
    Address shot;
    WriteImage target;
    uint purpose;
    int cell;
    uint unused;
};

const int haze_cell = 2;
struct AirConstants {
    Address shot;
    Address batch; ///< Of the haze, a ray for each cell; or 0.
    uint count;
    uint shadows;
    ReadImage behind;
    ReadImage clouds; ///< Or `absent`.
    int cloud_cell;
    WriteImage target;
};

SHARED_END
#endif
