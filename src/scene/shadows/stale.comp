// Marks the pages that casters have left or entered.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "scene/records.glsl"
#include "scene/shot.h"

layout(local_size_x = list_group) in;
CONSTANTS(StaleConstants);

#include "scene/shadows/maps.glsl"
#include "scene/shot.glsl"

void mark(uint map, vec4 sphere, uint flags) {
    Extent extent;
    if ((flags & (is_shape | casts_shadow | is_blended)) != (is_shape | casts_shadow) ||
        !project(MAP(map).view, sphere, extent)) {
        return;
    }
    const uint bits = columns(extent.low.x / page_side, extent.high.x / page_side);
    const int layer = (flags & has_moved) != 0 ? map_side : 0;
    for (int row = extent.low.y / page_side; row <= extent.high.y / page_side; ++row) {
        const int at = layer + min(row, map_side - 1);
        if ((MAP_NOTES(map).stale[at] & bits) != bits) {
            atomicOr(MAP_NOTES(map).stale[at], bits);
        }
    }
}

// z shares out the maps.
void main() {
    if (ITEM >= constants.moved.items) {
        return;
    }
    const uint instance = place_of(constants.moved, ITEM);
    if (INSTANCE(instance).stamp != SHOT.stamp) {
        return;
    }
    for (uint next = gl_WorkGroupID.z; next < SHOT.shadows.map_count; next += gl_NumWorkGroups.z) {
        const uint map = min(next, SHOT.shadows.map_count - 1);
        mark(map, INSTANCE(instance).sphere_before, INSTANCE(instance).flags_before);
        mark(map, INSTANCE(instance).sphere, INSTANCE(instance).flags);
    }
}
