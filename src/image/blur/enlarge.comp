#version 460
#extension GL_GOOGLE_include_directive : require
#include "gpu/bindless.glsl"
#include "image/blur/filters.glsl"

// Takes the Gaussian of the cells around a tile in shared memory, and interpolates the tile's pixels from them.
const int threads = 256;
layout(local_size_x = threads) in;
CONSTANTS(EnlargeConstants);

const int most_cells = tile_cells + 2;
const int most_window = most_cells + 2 * most_radius;

// Three arrays of rows: the window, then its vertical Gaussian, then the result in the window's place.
// Odd lengths spread a column over the memory banks.
const int middle_start = most_window * most_window;
const int middle_pitch = most_window + 1;
const int result_pitch = most_cells + 1;
shared vec4 memory[middle_start + most_cells * middle_pitch];

vec4 load_cell(ivec2 cell) {
    const ivec2 counted = clamp(cell - constants.first_cell, ivec2(0), constants.cell_count - 1) + 2;
    const int cells = constants.source_cells;
    const ivec2 tile = ivec2((vec2(counted) + 0.5) / float(cells));
    const ivec2 in_tile = counted - tile * cells;
    const vec2 parts = vec2(lessThan(in_tile, ivec2(2))) + 1.0;
    const vec2 middle = vec2(texel_of(tile.x, in_tile.x, cells), texel_of(tile.y, in_tile.y, cells)) + 0.5 * parts;
    return sample_image(constants.source, linear_clamp, middle / vec2(read_size(constants.source))) * parts.x * parts.y;
}

// The column and row of an index, without the cost of dividing integers.
ivec2 place_of(int index, int width) {
    const int row = int((float(index) + 0.5) / float(width));
    return ivec2(index - row * width, row);
}

// Makes three neighbouring sums at once, which share all but two of their reads.
void convolve(int from, int from_step, int to, int to_step) {
    vec4 sums[3] = vec4[3](vec4(0.0), vec4(0.0), vec4(0.0));
    vec3 weights = vec3(0.0);
    for (int offset = -constants.gaussian.radius; offset < constants.gaussian.radius + 3; ++offset, from += from_step) {
        weights = vec3(weight_at(constants.gaussian, offset), weights.xy);
        const vec4 color = memory[from];
        sums[0] += color * weights.x;
        sums[1] += color * weights.y;
        sums[2] += color * weights.z;
    }
    memory[to] = sums[0];
    memory[to + to_step] = sums[1];
    memory[to + 2 * to_step] = sums[2];
}

vec4 interpolate_row(int place, vec3 shares) {
    return memory[place] * shares.x + memory[place + 1] * shares.y + memory[place + 2] * shares.z;
}

// Makes every other pixel of a column. `offset` is the first, counted from the start of the result's second cell.
void interpolate(ivec2 pixel, int end, ivec2 offset) {
    const int factor = constants.factor;
    const ivec2 cell = offset / factor;
    const vec3 across = spline_at(offset.x - cell.x * factor, factor);
    int place = cell.y * result_pitch + cell.x;
    vec4 before;
    vec4 own = interpolate_row(place, across);
    vec4 after = interpolate_row(place += result_pitch, across);
    for (int phase = offset.y - cell.y * factor + factor; pixel.y < end; pixel.y += 2, phase += 2) {
        for (; phase >= factor; phase -= factor) {
            before = own;
            own = after;
            after = interpolate_row(place += result_pitch, across);
        }
        const vec3 down = spline_at(phase, factor);
        store(constants.target, pixel, before * down.x + own * down.y + after * down.z);
    }
}

void main() {
    const int thread = int(gl_LocalInvocationIndex);
    const int side = constants.side;
    const ivec2 corner = ivec2(gl_WorkGroupID.xy) * side;
    const ivec2 end = min(corner + side, write_size(constants.target));
    const ivec2 corner_cell = corner / constants.factor;
    const ivec2 triples = ((end - 1) / constants.factor - corner_cell + 5) / 3;
    const ivec2 window = triples * 3 + 2 * constants.gaussian.radius;

    for (int i = thread; i < window.x * window.y; i += threads) {
        memory[i] = load_cell(corner_cell - 1 - constants.gaussian.radius + place_of(i, window.x));
    }
    barrier();
    if (thread < window.x * triples.y) {
        const ivec2 at = place_of(thread, window.x) * ivec2(1, 3);
        convolve(at.y * window.x + at.x, window.x, middle_start + at.y * middle_pitch + at.x, middle_pitch);
    }
    barrier();
    if (thread < triples.x * triples.y * 3) {
        const ivec2 at = place_of(thread, triples.y * 3).yx * ivec2(3, 1);
        convolve(middle_start + at.y * middle_pitch + at.x, 1, at.y * result_pitch + at.x, 1);
    }
    barrier();

    // Neighbouring threads take two rows, since images keep pairs of rows together in memory.
    const ivec2 at = place_of(thread / 2, side);
    const int band = side / (threads / 2 / side);
    const ivec2 pixel = corner + ivec2(at.x, at.y * band + thread % 2);
    if (all(lessThan(pixel, end))) {
        interpolate(pixel, min(corner.y + (at.y + 1) * band, end.y), pixel - corner_cell * constants.factor);
    }
}
