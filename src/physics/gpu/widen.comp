// Moves each batch of a flock's bodies to the start of a longer range.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "physics/gpu/common.glsl"

CONSTANTS(WidenConstants);

void main() {
    if (ITEM < constants.count) {
        const uint batch = ITEM / constants.old_places;
        Bodies(constants.to).at[batch * constants.places + ITEM % constants.old_places] =
            Bodies(constants.from).at[ITEM];
    }
}
