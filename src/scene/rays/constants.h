// Trees for rays, and the batches in which rays are followed.
#ifndef SCENE_RAYS_CONSTANTS_H
#define SCENE_RAYS_CONSTANTS_H

#include "scene/scatter.h"

SHARED_BEGIN(ghost::scene)

/// The engine's own tree over n items is 2n cells: its root, its other forks, and from the nth on its leaves.
const uint cell_bytes = 64;
/// A fork names a child by its cell, with these. A pair is two leaves in a row.
const uint leaf_bit = 1U << 31, pair_bit = 1U << 30;

/// Which instances a ray may meet.
const uint meets_all = 1, meets_casters = 2;

/// A mesh has a tree for each of its poses.
struct MeshTrees {
    uint first_root;
    uint first_triangle; ///< Of the level of detail that they hold.
    vec3 low;            ///< Its box, at rest.
    vec3 high;
};

/// A glowing instance that rays are aimed at. Its box is the cube from -1 to 1, transformed.
struct Radiator {
    Affine to_world;
    Affine to_box;
    float brightness;
    float volume; ///< Of an eighth of the box.
    float radius;
    uint unused;
};

const uint most_radiators = 16;
const uint radiator_buckets = 64;
struct Radiators {
    SHARED_ARRAY(Radiator, all, most_radiators);      ///< The most powerful first.
    SHARED_ARRAY(Address, buckets, radiator_buckets); ///< The greatest power in each, and in the low word its instance.
    uint count;
    uvec3 unused;
};

struct RayShot {
    Address top;    ///< The tree over the instances.
    Address meshes; ///< MeshTrees, by number.
    Address roots;
    Address radiators;
};

/// One tree to be built. With no vertices it is over the instances.
struct TreeJob {
    Address tree;
    Address vertices;
    Address triangles;
    uint count;
    uint unused;
};

const uint bounding = 0, keying = 1, linking = 2, fitting = 3, mounting = 4;
struct TreeConstants {
    Address shot;
    Address jobs;
    Address starts;
    Address bounds;  ///< Six words for each job.
    Address scratch; ///< For each item a key of 8 bytes, and after all those three words for each.
    uint job_count;
    uint items;
    uint stage;
    uint index_bits;
};

const uint sort_block = 2048;
struct SortConstants {
    Address keys;
    uint count;
    uint run;    ///< The length of the runs that are being made. 0 sorts each block.
    uint stride; ///< Under a block, it goes on down to 1.
    uint unused;
};

struct RadiatorConstants {
    Address shot;
    uint ranking;
    uint unused;
};

/// A batch is all its rays, then what each found, and then what each struck.
struct Ray {
    vec3 from;
    float reach; ///< 0 in a place that is not in use.
    vec3 way;
    uint traits; ///< What its light is multiplied by, as a half; then a byte of roughness, and one for its claim.
};

struct Found {
    vec3 position; ///< Very far, if it met nothing.
    uint normal;
    uvec2 light;   ///< Halves: what is emitted there or lit by a light; and 1 if it is a back face.
    uvec2 bounced; ///< And what has bounced more often.
};

struct Strike {
    float distance;
    uint instance; ///< Or `absent`.
    uint triangle;
    uint unused;
};

const uint ray_bytes = 80;

/// What lights a ray's end, beside the lights.
const uint by_ambient = 0, by_surfels = 1, by_probes = 2;

struct BatchConstants {
    Address shot;
    Address batch;
    uint count;
    uint shadows;
    uint surround;
    uint unused;
};

SHARED_END
#endif
