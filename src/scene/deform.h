#ifndef SCENE_DEFORM_H
#define SCENE_DEFORM_H

#include "scene/scatter.h"

SHARED_BEGIN(ghost::scene)

/// One mesh's. Its items are its vertices, in each pose.
struct DeformJob {
    Address vertices;
    Address attributes;
    Address skin;
    Address morphs;
    uint vertex_count;
    uint first_vertex;
    uint first_joint;
    uint joints; ///< Of one pose, as are the targets.
    uint first_weight;
    uint targets;
    ReadImage heights; ///< Or `absent`.
    float height;
    vec2 cell; ///< From one vertex of a grid to the next, in the texture,
    vec2 size; ///< and the grid's sides in metres.
};

struct DeformConstants {
    Address jobs;
    Address starts;
    Address joints;
    Address weights;
    Address deformed;
    Address before;
    uint job_count;
    uint items;
};

SHARED_END
#endif
