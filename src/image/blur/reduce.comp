#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
#include "gpu/bindless.glsl"
#include "image/blur/filters.glsl"

// Filters a tile down to cells, reading each pixel once whatever the factor: a thread walks down each column, and
// then one walks along each row of sums.
layout(local_size_x = tile_pixels) in;
CONSTANTS(ReduceConstants);

const int batch = 16; // Reads in flight for each thread. With so few threads it takes this many to fill the bus.

shared vec4 rows[tile_cells + 2][tile_pixels + 1]; // The odd length spreads a column over the memory banks.

int lane = int(gl_LocalInvocationID.x);

vec4 fetch(bool down, int step) {
    if (!down) {
        return rows[lane][step];
    }
    const ivec2 corner = constants.corner + ivec2(gl_WorkGroupID.xy) * constants.cells * constants.factor;
    return load(constants.source, clamp(corner + ivec2(lane, step), ivec2(0), read_size(constants.source) - 1));
}

int texel_of_sum(uint tile, int sum) {
    const int cells = constants.cells;
    return sum < cells ? texel_of(int(tile), sum, cells) + int(sum < 2) : texel_of(int(tile) + 1, sum - cells, cells);
}

void emit(bool down, int sum, vec4 value) {
    if (down) {
        rows[sum][lane] = value;
        return;
    }
    const ivec2 texel = ivec2(texel_of_sum(gl_WorkGroupID.x, sum), texel_of_sum(gl_WorkGroupID.y, lane));
    if (all(lessThan(uvec2(texel), uvec2(write_size(constants.target))))) {
        store(constants.target, texel, value / float(constants.factor * constants.factor));
    }
}

void walk(bool down) {
    vec4 before = vec4(0.0);
    vec4 own = vec4(0.0);
    vec4 after = vec4(0.0);
    int phase = 0;
    int sum = 0;
    for (int first = 0; sum < constants.cells; first += batch) {
        vec4 colors[batch];
        [[unroll]] for (int i = 0; i < batch; ++i) {
            colors[i] = fetch(down, first + i);
        }
        [[unroll]] for (int i = 0; i < batch; ++i) {
            if (sum < constants.cells) {
                const vec3 shares = spline_at(phase, constants.factor);
                before += colors[i] * shares.x;
                own += colors[i] * shares.y;
                after += colors[i] * shares.z;
                if (++phase == constants.factor) {
                    emit(down, sum++, before);
                    before = own;
                    own = after;
                    after = vec4(0.0);
                    phase = 0;
                }
            }
        }
    }
    emit(down, sum, before);
    emit(down, sum + 1, own);
}

void main() {
    if (lane < constants.cells * constants.factor) {
        walk(true);
    }
    barrier();
    if (lane < constants.cells + 2) {
        walk(false);
    }
}
