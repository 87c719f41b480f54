// Lists the grains that each grain of a fluid may come near in this tick. If they are too many, it lists nearer ones.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "physics/gpu/fluid.glsl"
#include "physics/gpu/grid.glsl"

uint list_within(uint self, float reach, float spacing) {
    const uint flock = number_of(SOLID(self)), first = FLOCK(flock).first, kin = FLOCK(flock).count;
    const vec3 spot = GRAIN(self, spot_row).xyz;
    const ivec3 home = cell_of(KIN(self).z, ivec3(floor(spot / (kin_reach * spacing))) - 1);
    uint count = 0;
    for (int cell = 0; cell < 27; ++cell) {
        const uint key = key_of(home + ivec3(cell % 3, cell / 3 % 3, cell / 9) - 1, kin_level);
        uint next = first_in(key);
        UNORDERED for (uint tried = 0; next != 0 && tried < most_in_a_cell; ++tried) {
            const uint other = next - 1;
            const uvec4 link = KIN(other);
            const float apart = distance(GRAIN(other, spot_row).xyz, spot);
            next = link.y;
            if (link.z == key && other - first < kin && other != self && apart < reach * spacing) {
                NEIGHBOUR(self, min(count++, most_neighbours - 1)) = other;
            }
        }
    }
    return count;
}

void main() {
    const uint self = constants.first_grain + ITEM;
    if (self >= constants.bodies || KIN(self).z == absent) {
        return;
    }
    uint count = absent;
    for (float reach = kin_reach; reach > 0.5 && count > most_neighbours; reach -= 0.4) {
        count = list_within(self, reach, 2.0 * SOLID(self).halves.x);
    }
    KIN(self).x = count > most_neighbours ? 0 : count;
}
