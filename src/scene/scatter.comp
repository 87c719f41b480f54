// Puts the parts of a table that have changed in their places.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "scene/records.glsl"
#include "scene/scatter.h"

layout(local_size_x = list_group) in;
CONSTANTS(ScatterConstants);

void main() {
    if (ITEM < constants.ranges.items) {
        WordsOut(constants.to).at[place_of(constants.ranges, ITEM)] = Words(constants.from).at[ITEM];
    }
}
