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
// They hold halves, so that twice as many workgroups fit on a core.
shared uvec2 memory[middle_start + most_cells * middle_pitch];

vec4 get(int place) { return vec4(unpackHalf2x16(memory[place].x), unpackHalf2x16(memory[place].y)); }

void put(int place, vec4 color) {
    color = clamp(color, -65504.0, 65504.0); // Rounded parts may add up to more than the largest half.
    memory[place] = uvec2(packHalf2x16(color.rg), packHalf2x16(color.ba));
}

vec4 load_cell(ivec2 cell) {
    const ivec2 counted = clamp(cell - constants.first_cell, ivec2(0), constants.cell_count - 1) + 2;
    const ivec2 cells = constants.source_cells;
    const ivec2 tile = ivec2((vec2(counted) + 0.5) / vec2(cells));
    const ivec2 in_tile = counted - tile * cells;
    const vec2 parts = vec2(lessThan(in_tile, ivec2(2))) + 1.0;
    const vec2 middle = vec2(texel_of(tile, in_tile, cells)) + 0.5 * parts;
    return sample_image(constants.source, linear_clamp, middle / vec2(constants.source_size)) * parts.x * parts.y;
}

// Makes three neighbouring sums at once, which share all but two of their reads.
void convolve(int from, int from_step, int to, int to_step) {
    vec4 sums[3] = vec4[3](vec4(0.0), vec4(0.0), vec4(0.0));
    vec3 weights = vec3(0.0);
    for (int offset = -constants.gaussian.radius; offset < constants.gaussian.radius + 3; ++offset, from += from_step) {
        weights = vec3(weight_at(constants.gaussian, offset), weights.xy);
        const vec4 color = get(from);
        sums[0] += color * weights.x;
        sums[1] += color * weights.y;
        sums[2] += color * weights.z;
    }
    put(to, sums[0]);
    put(to + to_step, sums[1]);
    put(to + 2 * to_step, sums[2]);
}

vec4 interpolate_row(int place, vec3 shares) {
    return get(place) * shares.x + get(place + 1) * shares.y + get(place + 2) * shares.z;
}

// Makes every other pixel of a column. `offset` is the first, counted from the start of the result's second cell.
void interpolate(ivec2 pixel, int end, ivec2 offset) {
    const float factor = float(constants.factor);
    const ivec2 cell = ivec2(uvec2(offset) / uint(constants.factor));
    vec2 phase = vec2(offset - cell * constants.factor);
    const vec3 across = spline_at(phase.x, factor);
    int place = cell.y * result_pitch + cell.x;
    vec4 before = interpolate_row(place, across);
    vec4 own = interpolate_row(place += result_pitch, across);
    do {
        const vec4 after = interpolate_row(place += result_pitch, across);
        const vec4 back = before - own;
        const vec4 on = after - own;
        const int stop = min(end, pixel.y + int(factor - phase.y));
        for (; pixel.y < stop; pixel.y += 2, phase.y += 2.0) {
            const vec3 down = spline_at(phase.y, factor);
            store(constants.target, pixel, own + back * down.x + on * down.z);
        }
        before = own;
        own = after;
        phase.y -= factor;
    } while (pixel.y < end);
}

void main() {
    const int thread = int(gl_LocalInvocationIndex);
    const int side = constants.side;
    const ivec2 corner = ivec2(gl_WorkGroupID.xy) * side;
    const ivec2 end = min(corner + side, constants.target_size);
    const ivec2 corner_cell = corner / constants.factor;
    const ivec2 triples = ((end - 1) / constants.factor - corner_cell + 5) / 3;
    const ivec2 window = triples * 3 + 2 * constants.gaussian.radius;

    for (int i = thread; i < window.x * window.y; i += threads) {
        put(i, load_cell(corner_cell - 1 - constants.gaussian.radius + place_of(i, window.x)));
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
