#include "image/blur/constants.h"

float weight_at(Gaussian gaussian, int distance) {
    return abs(distance) <= gaussian.radius ? gaussian.peak * exp2(gaussian.falloff * float(distance * distance)) : 0.0;
}

// The shares of the cell before, its own cell and the cell after in the pixel that is `phase` into a cell. They are
// three boxes of one cell, convolved: the shortest filter whose mean and variance are the same at every phase.
vec3 spline_at(float phase, float factor) {
    const float to_end = factor - 1.0 - phase;
    const float scale = 0.5 / (factor * factor);
    const float before = to_end * (to_end * scale + scale);
    const float after = phase * (phase * scale + scale);
    return vec3(before, 1.0 - before - after, after);
}

// A tile reads only its own pixels, so its first two and last two sums are parts of cells that it shares with a
// neighbour. The two parts are stored side by side, where one filtered read adds them up.
// Returns the first texel of a cell, which is counted from two before the first one that is stored.
ivec2 texel_of(ivec2 tile, ivec2 cell_in_tile, ivec2 cells) {
    return tile * (cells + 2) + cell_in_tile + min(cell_in_tile, 2) - 4;
}

// The column and row of an index, without the cost of dividing integers.
ivec2 place_of(int index, int width) {
    const int row = int((float(index) + 0.5) / float(width));
    return ivec2(index - row * width, row);
}
