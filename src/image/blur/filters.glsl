#include "image/blur/constants.h"

float weight_at(Gaussian gaussian, int distance) {
    return abs(distance) <= gaussian.radius ? gaussian.peak * exp2(gaussian.falloff * float(distance * distance)) : 0.0;
}

// The shares of the cell before, its own cell and the cell after in the pixel that is `phase` into a cell. They are
// three boxes of one cell, convolved: the shortest filter whose mean and variance are the same at every phase.
vec3 spline_at(int phase, int factor) {
    const float from_start = float(phase);
    const float to_end = float(factor - 1 - phase);
    const float scale = 0.5 / (float(factor) * float(factor));
    const float before = to_end * (to_end + 1.0) * scale;
    const float after = from_start * (from_start + 1.0) * scale;
    return vec3(before, 1.0 - before - after, after);
}

// A tile reads only its own pixels, so its first two and last two sums are parts of cells that it shares with a
// neighbour. The two parts are stored side by side, where one filtered read adds them up.
// Returns the first texel of a cell, which is counted from two before the first one that is stored.
int texel_of(int tile, int cell_in_tile, int cells) {
    return tile * (cells + 2) + cell_in_tile + min(cell_in_tile, 2) - 4;
}
