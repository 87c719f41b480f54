#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
#include "gpu/bindless.glsl"
#include "image/blur/filters.glsl"

// Filters a tile down to cells, reading each pixel once whatever the factor: a thread walks down each column, and
// then the rows of sums are filtered across.
layout(local_size_x = tile_pixels) in;
CONSTANTS(ReduceConstants);

shared vec4 rows[reduced_rows + 2][tile_pixels + 1]; // The odd length spreads a column over the memory banks.

// `batch` reads are in flight at once, with no branch between them.
void filter_down(int column, const int batch) {
    const int factor = constants.factor;
    const ivec2 top = constants.corner + ivec2(gl_WorkGroupID.xy) * constants.cells * factor + ivec2(column, 0);
    vec4 before = vec4(0.0);
    vec4 own = vec4(0.0);
    int cell = 0;
    do {
        vec4 after = vec4(0.0);
        int first = 0;
        do {
            [[unroll]] for (int i = 0; i < batch; ++i) {
                const ivec2 pixel = top + ivec2(0, cell * factor + first + i);
                const vec4 color = load(constants.source, clamp(pixel, ivec2(0), constants.source_size - 1));
                const float phase = float(first) + float(i);
                const vec3 shares = spline_at(phase, float(factor)) * float(phase < float(factor));
                before += color * shares.x;
                own += color * shares.y;
                after += color * shares.z;
            }
        } while ((first += batch) < factor);
        rows[cell][column] = before;
        before = own;
        own = after;
    } while (++cell < constants.cells.y);
    rows[cell][column] = before;
    rows[cell + 1][column] = own;
}

vec4 filter_across(ivec2 sum) {
    const int factor = constants.factor;
    const ivec3 cells = sum.x - ivec3(0, 1, 2);
    const ivec3 nearest = clamp(cells, 0, constants.cells.x - 1);
    const vec3 inside = vec3(equal(cells, nearest));
    vec4 total = vec4(0.0);
    int phase = 0;
    do {
        const vec3 shares = spline_at(float(phase), float(factor)) * inside;
        const ivec3 at = nearest * factor + phase;
        total += rows[sum.y][at.x] * shares.x + rows[sum.y][at.y] * shares.y + rows[sum.y][at.z] * shares.z;
    } while (++phase < factor);
    return total / float(factor * factor);
}

void main() {
    const int thread = int(gl_LocalInvocationID.x);
    if (constants.factor > 12) {
        filter_down(thread, 8);
    } else {
        filter_down(thread, 4);
    }
    barrier();
    const ivec2 sums = constants.cells + 2;
    for (int i = thread; i < sums.x * sums.y; i += tile_pixels) {
        const ivec2 sum = place_of(i, sums.y).yx;
        const ivec2 next = ivec2(greaterThanEqual(sum, constants.cells));
        const ivec2 texel = texel_of(ivec2(gl_WorkGroupID.xy) + next, sum - next * constants.cells, constants.cells) +
                            ivec2(lessThan(sum, ivec2(2)));
        if (all(lessThan(uvec2(texel), uvec2(constants.target_size)))) {
            store(constants.target, texel, filter_across(sum));
        }
    }
}
