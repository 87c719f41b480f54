#ifndef IMAGE_TEXT_CONSTANTS_H
#define IMAGE_TEXT_CONSTANTS_H
#include "gpu/shared.h"
SHARED_BEGIN(ghost::image::text)

// A layout is an array of words, and refers to its parts by their places in it. Lengths are in ems, with y up.

const uint group_width = 16, group_height = 8;
const uint bin_side = 64; // Pixels.

// An outline is cut into `bands` of equal height. Their bands + 1 bounds follow it, as places from its own start, and
// between those are each band's Curves, the rightmost first. With no bands it is a Bitmap.
struct Shape {
    vec2 low;
    vec2 high;
    uint bands;
};

// A quadratic along which neither x nor y turns back.
struct Curve {
    vec2 from;
    vec2 control;
    vec2 to;
};

// Its pixels follow it: sRGB with straight alpha, bottom row first, and then halved again and again, rounding up.
struct Bitmap {
    Shape shape;
    uint width;
    uint height;
};

struct Glyph {
    vec2 origin;
    uint shape;
    uint color;  // As a Bitmap's pixel. With 0, that of the text.
    float order; // How much of the text is read before it, from 0 to 1.
};

// Square cells over one text. From `starts` on are columns * rows + 1 bounds, between which are the places of the
// Glyphs that touch each cell.
struct Grid {
    vec2 low;
    float per_cell;
    uint columns;
    uint rows;
    uint starts;
};

// One text on the picture.
struct Placed {
    vec4 color;   // Linear and premultiplied.
    vec2 anchor;  // In pixels from the top left,
    vec2 origin;  // and in ems.
    vec2 axis;    // The ems that a pixel to the right moves by.
    float pixel;  // Its side in ems.
    float period; // After which the text repeats along x, if above 0.
    float reveal;
    Grid grid;
};

struct DrawConstants {
    Address words;
    Address placed;
    Address bins; // For each bin and one more, a bound in this same array. Between those are indices into `placed`.
    uint bins_across;
    ReadImage background;
    WriteImage target;
    uint has_background;
};

SHARED_END
#endif
