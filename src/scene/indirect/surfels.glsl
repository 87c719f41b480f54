// Surfels lie one to a cell of a hashed grid, whose cells grow with their distance from the eye and tell six ways of
// facing apart. Rays that end in a cell bid for where its surfel lies next, and the greatest bid wins, so that nothing
// depends on the order of threads.
#ifndef SCENE_INDIRECT_SURFELS_GLSL
#define SCENE_INDIRECT_SURFELS_GLSL

#include "scene/rays/ray.glsl"

WRITE_BUFFER(SurfelList, Surfel);
BUFFER_(, Longs, uint64_t, 8);
BUFFER_(readonly, LongQuads, u64vec4, 32);
READ_BUFFER(Buckets, uvec4);

#define SURFEL_PART(bytes) (SHOT.surfels.table + uint64_t(bytes) * SHOT.surfels.slots)
#define SURFEL(slot) SurfelList(SURFEL_PART(0)).at[slot]
#define SURFEL_SUM(slot, which) Longs(SURFEL_PART(64)).at[4 * (slot) + which]
#define SURFEL_CLAIM(slot) Longs(SURFEL_PART(96)).at[slot]
#define SURFEL_KEY(slot) WordsOut(SURFEL_PART(104)).at[slot]
#define SURFEL_LIST(place) WordsOut(SURFEL_PART(108)).at[place]

const float sum_unit = 16777216.0;
const vec3 grid_shift = vec3(0.3719, 0.6183, 0.4421); // So that floors and walls seldom lie between two cells.
const uint64_t strong_bit = 1ul << 63;

float cell_size(int level) { return exp2(float(level - 6)); }

// With its fraction, rounded down.
float level_at(vec3 position) {
    return max(log2(max(distance(position, eye_of(SHOT.view)), 1e-9) / SHOT.surfels.fineness) + 7.0, 0.0);
}

uint axis_of(vec3 normal) {
    const vec3 size = abs(normal) * vec3(1, 1.07, 0.94);
    return size.x > max(size.y, size.z) ? 0 : size.y > size.z ? 1 : 2;
}

ivec3 cell_at(vec3 position, int level) { return ivec3(floor(position / cell_size(level) + grid_shift)); }

// The cell's key, and the first slot of the four that it may have.
uvec2 name_of(ivec3 cell, int level, vec3 normal) {
    const uint axis = axis_of(normal);
    const uint kind = uint(level) * 8 + axis * 2 + (normal[axis] < 0.0 ? 1 : 0);
    const uvec3 bits = uvec3(random3(uvec3(cell) + kind * uvec3(7919, 104729, 1299709)) * 16777216.0);
    return uvec2(bits.x << 8 ^ bits.y | 1, bits.z & (SHOT.surfels.slots - 4));
}

// Or `absent`.
uint slot_with(uint key, uint bucket) {
    const uvec4 keys = Buckets(SURFEL_PART(104)).at[bucket / 4];
    return keys.x == key   ? bucket
           : keys.y == key ? bucket + 1
           : keys.z == key ? bucket + 2
           : keys.w == key ? bucket + 3
                           : absent;
}

uint slot_at(vec3 position, int level, vec3 normal) {
    const uvec2 name = name_of(cell_at(position, level), level, normal);
    return slot_with(name.x, name.y);
}

// A bid is a place to 1/128 of a cell, within 64 cells of the eye; a level; and a normal. It is scrambled, so that the
// winner is any of them. `strong` ones win over the others.
void claim_surfel(vec3 position, vec3 normal, bool strong, bool only_if_new) {
    const int level = int(level_at(position));
    if (level > 15) {
        return;
    }
    const uvec2 name = name_of(cell_at(position, level), level, normal);
    uint slot = slot_with(name.x, name.y);
    slot = slot == absent ? slot_with(0, name.y) : only_if_new ? absent : slot;
    if (slot != absent) {
        const uvec3 fine = uvec3(ivec3(floor((position / cell_size(level) + grid_shift) * 128.0))) & 16383;
        const uint folded = packSnorm4x8(vec4(unpackSnorm2x16(pack_direction(normal)), 0, 0));
        const uint64_t bid = packUint2x32(uvec2(fine.x | fine.y << 14 | uint(level) << 28, fine.z | folded << 14));
        atomicMax(SURFEL_CLAIM(slot), (bid * 0x9e3779b97f4a7c15ul & ~strong_bit) | (strong ? strong_bit : 0));
    }
}

// What a matt surface gathers there, as the surfels around have it.
vec3 surfel_light(vec3 position, vec3 normal, vec3 noise, uint claim, vec3 otherwise) {
    const float exact = level_at(position);
    const int level = int(exact);
    if (claim != no_claim) {
        claim_surfel(position, normal, claim == strong_claim, fract(noise.z * 64.0) > 0.25);
    }
    const vec3 aside = axes_around(normal) * vec3(vec2(noise.z, fract(noise.x * 256.0)) - 0.5, 0) * cell_size(level);
    uint slot = absent;
    for (int attempt = 0; attempt < 3 && slot == absent; ++attempt) {
        slot = slot_at(attempt == 0 ? position + aside : position,
                       level + (attempt < 2          ? 0
                                : fract(exact) < 0.5 ? -1
                                                     : 1),
                       normal);
    }
    const vec4 sums = slot == absent ? vec4(0) : vec4(LongQuads(SURFEL_PART(64)).at[slot]);
    return sums.w > 0.0 ? sums.rgb / sums.w : otherwise;
}

#endif
