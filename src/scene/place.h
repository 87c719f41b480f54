#ifndef SCENE_PLACE_H
#define SCENE_PLACE_H

#include "scene/scatter.h"

SHARED_BEGIN(ghost::scene)

const uint sun_levels = 20;  ///< Shadow maps of a sun, each with texels twice as wide as the last.
const uint local_levels = 6; ///< And of each face of any other light.

struct PlaceConstants {
    Ranges moved;
    Address leaf_starts; ///< The first instance of each placement of a shape or a light,
    Address leaves;      ///< and which placement that is.
    Address placements;
    Address objects;
    Address locals;
    Address driven; ///< The locals that passes write.
    Address meshes;
    Address materials;
    Address instances;
    Address lights;
    uint leaf_count;
    uint stamp;
    uint afresh; ///< The instances hold nothing to go on from.
    uint unused;
};

SHARED_FUNCTION uint shadow_maps_of(uint light_kind) {
    return light_kind == sun_light ? sun_levels : (light_kind == point_light ? 6 : 1) * local_levels;
}

SHARED_END
#endif
