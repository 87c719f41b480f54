// What placing and drawing agree on.
#include "image/shapes/constants.h"

const float pi = 3.141592653589793;

// Shape::flags: the form in the lowest two bits, then these, then the count of corners or the sprite's cell.
const uint form_bits = 3, adds = 4, mirrored_x = 8, mirrored_y = 16, number_shift = 5;
const int column_bits = 12; // A cell is its column, and then its row.

// The number of the lowest bit that is set in a word of a mask. Lavapipe runs a loop's body once more after its end,
// and still makes the reads that all threads share, so an index must be in range even when there is no such bit.
uint lowest_of(uint word, uint bits) { return word * 32 + (findLSB(bits) & 31); }

// In the box's frame, with y up.
vec2 local_of(Outline outline, vec2 point) {
    const vec2 offset = point - outline.center;
    return vec2(dot(offset, outline.axis), dot(offset, vec2(outline.axis.y, -outline.axis.x)));
}

// False only if the shape draws nothing in the square of pixels that starts at `corner`.
bool touches(Outline outline, uvec2 corner, uint side) {
    const float half_side = 0.5 * float(side - 1);
    const vec2 local = abs(local_of(outline, vec2(corner) + 0.5 + half_side));
    const float spread = half_side * (abs(outline.axis.x) + abs(outline.axis.y));
    const float shorter = min(outline.half_size.x, outline.half_size.y);
    return all(lessThan(local - spread, outline.half_size + outline.reach)) &&
           length((local + spread) / outline.half_size) * shorter > outline.hole;
}

// The radius of the largest circle inside a shape whose box is 2 wide and high.
float inradius_of(uint flags, float rounding) {
    const uint form = flags & form_bits;
    const float corners = float(flags >> number_shift);
    return form == polygon ? cos(pi / corners) : (form == star ? min(rounding, cos(2.0 * pi / corners)) : 1.0);
}
