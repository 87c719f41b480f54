// Moves what a flock's bodies remember of the last tick into new arrays.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "physics/gpu/common.glsl"

CONSTANTS(CarryConstants);

void main() {
    if (ITEM >= constants.count) {
        return;
    }
    const Recollection from = constants.from, to = constants.to;
    const uint place = ITEM / from.places * to.places + ITEM % from.places;
    const uvec2 range = Couples(from.ranges).at[ITEM];
    uint count = 0;
    for (uint next = 0; next < range.y; ++next) {
        count += uint(Couples(from.partners).at[range.x + min(next, range.y - 1)].x != absent);
    }
    uint slot = atomicAdd(CountersOut(constants.counters).at[0].carried, count);
    Couples(to.ranges).at[place] = uvec2(slot, count);
    for (uint next = 0; next < range.y; ++next) {
        const uvec2 partner = Couples(from.partners).at[range.x + min(next, range.y - 1)];
        if (partner.x != absent && slot < to.capacity) {
            Couples(to.partners).at[slot] = uvec2(partner.x, slot);
            [[unroll]] for (uint row = 0; row < memory_rows; ++row) {
                Rows(to.memory).at[row * to.capacity + slot] = Rows(from.memory).at[row * from.capacity + partner.y];
            }
            ++slot;
        }
    }
    if (from.grains != 0) {
        [[unroll]] for (uint row = 0; row < grain_rows; ++row) {
            WordRows(to.grains).at[grain_rows * place + row] = WordRows(from.grains).at[grain_rows * ITEM + row];
        }
    }
}
