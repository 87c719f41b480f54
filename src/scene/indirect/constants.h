// Light that has bounced: gathered for each pixel, kept in surfels or in probes, or mirrored.
#ifndef SCENE_INDIRECT_CONSTANTS_H
#define SCENE_INDIRECT_CONSTANTS_H

#include "scene/scatter.h"

SHARED_BEGIN(ghost::scene)

/// Rougher surfaces have no ray of their own to mirror.
const float roughest_mirror = 0.6F;

// Surfels. The table has, each for all its slots in turn: a Surfel, four sums, a claim, a key and a place in a list.

struct Surfel {
    vec3 position;
    uint normal;
    vec3 source;  ///< The light that it gathers from what glows or is lit by a light,
    uint frames;  ///< That have gone into these two.
    vec3 bounced; ///< and the rest.
    int level;
    uint idle; ///< Frames since it was claimed,
    uint weak; ///< and since it was strongly.
    uint place;
    uint unused;
};
const uint slot_bytes = 64 + 32 + 8 + 4 + 4;

struct SurfelShot {
    Address table;
    uint slots;     ///< A power of two.
    float fineness; ///< A cell is at least its distance from the eye over this.
};

const uint listing = 0, aiming = 1, gathering = 2, splatting = 3;
struct SurfelConstants {
    Address shot;
    Address batch;
    Address totals; ///< How many are listed; and the source light of all, by channel, as it is and as it was.
    uint count;
    uint stage;
    vec3 past_eye; ///< Where the claims were made from.
    uint frame;
};

// Probes. Each has a square tile of an atlas, which is an octahedron unfolded.

const uint probe_side = 16;
const uint probe_columns = 128;
const uint most_probe_rays = 256;

struct ProbeGrid {
    vec3 low; ///< Its first probe.
    uint first;
    vec3 step;
    uvec3 counts;
    uvec2 unused;
};

struct ProbeShot {
    Address grids;
    uint count;
    ReadImage light;     ///< In alpha, whether the probe is in the open.
    ReadImage distances; ///< Their mean, and that of their squares.
    uint unused;
};

struct ProbeConstants {
    Address shot;
    Address batch;
    uint count;
    uint rays;        ///< Of a probe.
    WriteImage light; ///< `absent` while the rays are aimed.
    WriteImage distances;
};

// Gathering, for one pixel of each square cell of the picture.

/// Its weight is a colour, so that resampling adds no noise of hue.
struct Reservoir {
    vec3 chosen; ///< The end of one of the rays that went into it.
    uint chosen_normal;
    vec3 light;
    float count;
    vec3 position;
    uint normal; ///< 0 if the cell has no lit surface.
};

/// Sums over a workgroup, of the reservoirs that have a past.
struct Comparison {
    vec4 fresh; ///< With how many there are.
    vec4 past;  ///< With the squares of the differences.
};

struct GatherConstants {
    Address shot;
    Address batch;
    Address now;
    Address past; ///< Or 0.
    Address comparisons;
    ivec2 grid;
    ivec2 past_grid;
    int cell;
    int past_cell;
    uint count;
    uint frame;
    float longest; ///< The most frames that a reservoir remembers.
    int stride;    ///< Of a blur. For comparing, 0.
    ReadImage normals;
    ReadImage occlusion; ///< Or `absent`.
    ReadImage source;
    ReadImage guide; ///< A cell's normal in view space, and its z.
    WriteImage target;
    WriteImage new_guide;
};

struct MirrorConstants {
    Address shot;
    Address batch;
    uint count;
    ReadImage normals;
    ReadImage mirror;
    WriteImage target; ///< `absent` while the rays are aimed.
};

/// An image that there is none of is `absent`.
struct CombineConstants {
    Address shot;
    ReadImage light;
    ReadImage diffuse;
    ReadImage mirror;
    ReadImage normals;
    ReadImage occlusion;
    ReadImage gathered; ///< With the occlusion, blurred as it has been, in alpha.
    ReadImage guide;
    int cell;
    ReadImage traced; ///< What is mirrored.
    WriteImage target;
    WriteImage guessed; ///< The light that was taken to be mirrored, for screen reflections to replace.
    uint unused;
};

SHARED_END
#endif
