// Makes bodies from their seeds.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "physics/gpu/common.glsl"

CONSTANTS(SpawnConstants);
READ_BUFFER(Seeds, Seed);

void main() {
    if (ITEM < constants.count) {
        const Seed seed = Seeds(constants.seeds).at[ITEM];
        const vec3 position = seed.position + turning(seed.rotation) * (constants.center * seed.size);
        Bodies(constants.bodies).at[ITEM] =
            Body(position, seed.mass, seed.rotation, seed.velocity, 0.0, seed.spin, 0.0, position, newborn,
                 seed.rotation, seed.size, 0.0, seed.color, 0, (constants.first_name + ITEM) << 1);
    }
}
