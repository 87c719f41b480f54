#ifndef SCENE_RASTER_CONSTANTS_H
#define SCENE_RASTER_CONSTANTS_H

#include "scene/shot.h"

SHARED_BEGIN(ghost::scene)

const int subpixels = 256;
const int block_side = 32;      ///< Within a block, an edge function fits 32 bits.
const uint bin_capacity = 1024; ///< The triangles that are listed for a block. Any more are drawn one by one.

/// Counts a list whose entries each stand for some items, and holds the arguments of the pass that takes them.
struct Queue {
    Address claimed; ///< The entries in the high half, and the items in the low.
    uvec3 groups;
    uvec4 draw;
    uvec3 tiles; ///< The workgroups of raster/tiles.comp.
};

/// An instance that is to be drawn. Its items are its meshlets, in each view that shows it.
struct Entry {
    uint instance;
    uint view; ///< The first of them. The next three are for that one.
    uint first_meshlet;
    uint meshlets;
    uint verdict;
};

/// Clipped, snapped to subpixels, and clockwise. Its items are the blocks of its bounds.
struct Triangle {
    Address id;
    ivec2 a, b, c;
    vec3 depths;
    uint view_and_flags; ///< 16 bits each.
};

struct RasterConstants {
    Address shot;
    Address entry_queue;
    Address entries;
    Address entry_starts;
    Address large_queue;
    Address larges;
    Address large_starts;
    Address bin_counts; ///< For each block of the picture, or 0 if tiles are not drawn.
    Address bins;
    uint large_capacity;
    uint small_area; ///< A triangle whose bounds have more pixels is large.
    uint spread;     ///< How many workgroups it takes to fill the device.
    uint late;       ///< This is the camera's second round.
};

SHARED_END
#endif
