#ifndef IMAGE_SHAPES_CONSTANTS_H
#define IMAGE_SHAPES_CONSTANTS_H
#include "gpu/shared.h"
SHARED_BEGIN(ghost::image::shapes)

const uint tile_side = 16;  // Pixels.
const uint most_bins = 256; // Also the shapes that a workgroup places.
const uint atlas_group_side = 8;

// As the nodes number their choices.
const uint circle = 0, rectangle = 1, polygon = 2, star = 3;
const uint round_cap = 0;
const uint blend_add = 1;

const uint from_shapes = 0, from_lines = 1, from_sprites = 2;

// Where one spread is among the floats that go up. With a count of 0 it reads as zeros.
struct Column {
    uint first;
    uint count;
};

// In the order of image::Trait.
struct Columns {
    Column form, position, end, size, width, rotation, color, corner, points, inner, stroke, softness, glow, cap, cell,
        blend;
};

// Where a shape may draw, in pixels from the top left: within `reach` of a turned box, and outside a hole.
struct Outline {
    vec2 center;
    vec2 axis; // The box's x, as a unit vector.
    vec2 half_size;
    float reach;
    float hole; // The shorter radius of an ellipse of the box's proportions. Negative if there is none.
};

struct Shape {
    Outline outline;
    uvec2 color; // Linear, premultiplied halves.
    uint flags;  // See shape.glsl.
    float edge;  // The width over which the edge fades: at least a pixel.
    float glow;
    float stroke;   // 0 if it is filled.
    float rounding; // A rectangle's corner radius, or the radius of every other corner of a star as a fraction.
    float area;     // In pixels.
};

// The picture is cut into square bins of whole tiles. Each has a row of `words`, with one bit for each shape.
struct Bins {
    uint side; // Pixels.
    uint across;
    uint down;
    uint words;
};

struct PlaceConstants {
    Address columns; // Columns, and then the floats.
    Address shapes;
    Address masks;
    Bins bins;
    vec2 size;
    uint count;
    uint source;
    uvec2 grid; // Of a sprite sheet.
    float cell_aspect;
};

// A bin's list has the place and the bits of each of its words that is not 0. The lists come after their lengths.
struct ListConstants {
    Address masks;
    Address lists;
    Bins bins;
};

struct Atlas {
    ReadImage whole;
    ReadImage reduced; // With mip levels. Its cells have sides that are powers of two, so no level mixes two cells.
    vec2 grid;
    vec2 whole_cell; // Pixels.
    vec2 reduced_cell;
};

struct DrawConstants {
    Address shapes;
    Address lists;
    Address unfinished; // The colours of tiles whose list goes on in the next dispatch.
    Bins bins;
    uint last_shape;
    uint begin; // The part of each list that this dispatch draws.
    uint end;
    ReadImage background;
    WriteImage target;
    Atlas atlas;
};

struct AtlasConstants {
    ReadImage source;
    WriteImage target;
};

SHARED_END
#endif
