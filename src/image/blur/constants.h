#ifndef IMAGE_BLUR_CONSTANTS_H
#define IMAGE_BLUR_CONSTANTS_H
#include "gpu/shared.h"
SHARED_BEGIN(ghost::image::blur)

const int line_run = 8;    // Pixels that one thread makes, along the line.
const int line_lanes = 16; // Threads of a workgroup across the line,
const int line_runs = 4;   // and along it.

const int tile_pixels = 64; // The most that a workgroup reduces or makes along a side.
const int tile_cells = 16;  // The most that it interpolates along a side.
const int reduced_rows = 4; // The most rows of cells that it makes. Low tiles give a GPU enough threads.
const int most_radius = 9;  // Of the Gaussian over cells.

// The weight at distance d, up to the radius, is peak * exp2(falloff * d * d).
struct Gaussian {
    int radius;
    float peak;
    float falloff;
};

struct LineConstants {
    ReadImage source;
    WriteImage target;
    ivec2 along; // (1, 0) or (0, 1).
    Gaussian gaussian;
};

struct ReduceConstants {
    ReadImage source;
    WriteImage target;
    ivec2 source_size;
    ivec2 target_size;
    ivec2 corner; // Of the first tile, in the source's pixels.
    ivec2 cells;  // To a tile.
    int factor;   // Pixels to a cell, along a side.
};

struct EnlargeConstants {
    ReadImage source; // What the reduction wrote.
    WriteImage target;
    ivec2 source_size;
    ivec2 target_size;
    ivec2 source_cells; // To one of its tiles.
    int first_cell;     // The first that it holds along each side, where the target's first pixel is in cell 0.
    ivec2 cell_count;
    int factor;
    int side; // Of a workgroup's tile, in pixels.
    Gaussian gaussian;
};

SHARED_END
#endif
