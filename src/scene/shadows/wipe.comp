// Empties a page that is due, or takes it back to its still layer.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "scene/records.glsl"
#include "scene/shot.h"

const uint lanes = 256;
layout(local_size_x = lanes) in;
CONSTANTS(ShotConstants);

#include "scene/shadows/maps.glsl"
#include "scene/shot.glsl"

WRITE_BUFFER(Fours, uvec4);

void main() {
    const uint entry = PAGE_LIST(due_list, gl_WorkGroupID.x);
    Fours still = Fours(SHOT.shadows.depths + 4ul * texel_index(entry, ivec2(0)));
    for (uint round = 0; round < page_texels / (4 * lanes); ++round) {
        const uint at = round * lanes + gl_LocalInvocationIndex;
        if ((entry & still_layer) != 0) {
            still.at[at] = still.at[page_texels / 4 + at] = uvec4(0);
        } else {
            still.at[page_texels / 4 + at] = still.at[at];
        }
    }
}
