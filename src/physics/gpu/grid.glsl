// A hashed grid whose cells double in size from level to level. A thing is in one cell's list: that of its centre, on
// the lowest level whose cells are half as wide as the box that it sweeps.
#ifndef PHYSICS_GPU_GRID_GLSL
#define PHYSICS_GPU_GRID_GLSL

#include "physics/gpu/tick.glsl"

// The bits of its box's low corner and the next in its list, then of the high corner and its cell's key.
#define NODE(thing, row) WordRows(constants.grid).at[constants.buckets / 4 * 5 + 2 * (thing) + (row)]
// The first in the list, and how many there are. Lists count things from 1. A second table, of as many
// buckets, is where grains of fluid find their neighbours.
#define BUCKET(number) Couples(constants.grid).at[number]
// How many fast bodies would be in that bucket.
#define THRONG(number) WordsOut(constants.grid).at[4 * constants.buckets + (number)]
const uint kin_level = 31;
const float kin_reach = 2.5; // In spacings, which is also the size of those cells.

ivec3 cell_at(vec3 point, uint level) { return ivec3(floor(point / (TICK.cell * float(1u << level)))); }

uint key_of(ivec3 cell, uint level) {
    const uvec3 low = uvec3(cell) & 511;
    return low.x | low.y << 9 | low.z << 18 | level << 27;
}
uint level_of(uint key) { return key >> 27; }

// Cells that are side by side along x stay so.
uint bucket_of(uint key) {
    const uint mixed = (key >> 9) * 0x9e3779b1u;
    return ((key + (mixed ^ mixed >> 15)) & (constants.buckets - 1)) +
           (level_of(key) == kin_level ? constants.buckets : 0);
}

bool is_thronged(uint body) {
    const uint key = THRONG_KEY(body);
    return key != absent && THRONG(bucket_of(key == absent ? 0 : key)) > most_in_a_throng;
}

// The box that holds it on this way.
void sweep(Solid solid, vec3 way, out vec3 low, out vec3 high) {
    const mat3 axes = turning(solid.rotation);
    const vec3 halves =
        form_of(solid) == sphere_form ? solid.halves : mat3(abs(axes[0]), abs(axes[1]), abs(axes[2])) * solid.halves;
    low = solid.position - (halves + solid.margin) + min(way, 0.0);
    high = solid.position + (halves + solid.margin) + max(way, 0.0);
}

// The cells that hold the centres of all things of a level whose boxes may meet this one. They are at most 6 a side.
void cells_around(vec3 low, vec3 high, uint level, out ivec3 first, out ivec3 last) {
    const float reach = 0.5 * uintBitsToFloat(COUNTERS.widest[level]);
    first = cell_at(low - reach, level);
    last = min(cell_at(high + reach, level), first + 5);
}

// The one with this key among those from `first` on.
ivec3 cell_of(uint key, ivec3 first) { return first + ((ivec3(key, key >> 9, key >> 18) - first) & 511); }

// Returns the next in the list.
uint add_to_cell(uint key, uint thing) {
    atomicAdd(BUCKET(bucket_of(key)).y, 1);
    return atomicExchange(BUCKET(bucket_of(key)).x, thing + 1);
}

// The first of a cell's list. One that is too long is left out whole, since its order is not repeatable.
uint first_in(uint key) {
    const uvec2 bucket = BUCKET(bucket_of(key));
    if (bucket.y > most_in_a_cell) {
        atomicOr(COUNTERS.troubles, too_crowded);
        return 0;
    }
    return bucket.x;
}

#endif
