// Where cloth is held.
#ifndef PHYSICS_GPU_CLOTH_GLSL
#define PHYSICS_GPU_CLOTH_GLSL

#include "physics/gpu/tick.glsl"

// Cloth lies along x and z.
ivec3 corner_place(uvec3 lattice, uint corner) { return ivec3(uvec3(corner & 1, 0, corner >> 1) * (lattice - 1)); }

bool is_pinned(uint flock, uint own, out vec3 at) {
    const uvec3 lattice = FLOCK(flock).traits.lattice;
    const uint pins = FLOCK(flock).traits.pins;
    const ivec3 place = lattice_place(lattice, own);
    const uint corner = uint(place.x != 0) + 2 * uint(place.z != 0);
    const bool on_rail = (pins & 16) != 0 && place.z == 0;
    at = on_rail ? mix(FLOCK(flock).traits.corners[0], FLOCK(flock).traits.corners[1],
                       float(place.x) / float(lattice.x - 1))
                 : FLOCK(flock).traits.corners[corner];
    return on_rail || ((pins >> corner & 1) != 0 && place == corner_place(lattice, corner));
}

#endif
