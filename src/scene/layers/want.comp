// Asks for the shadow pages of the layers.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "scene/records.glsl"
#include "scene/shot.h"

layout(local_size_x = pixel_group, local_size_y = pixel_group) in;
CONSTANTS(ShotConstants);

#include "scene/layers/layers.glsl"
#include "scene/shadows/want.glsl"
#include "scene/shot.glsl"

void main() {
    const ivec2 pixel = ivec2(gl_GlobalInvocationID);
    for (uint layer = 0; layer < layer_count && in_picture(pixel); ++layer) {
        const uint64_t seen = LAYER(min(layer, layer_count - 1), pixel);
        if (seen == 0) {
            return;
        }
        if ((INSTANCE(instance_of(seen)).flags & is_unlit) == 0) {
            want_pages(pixel, z_at(SHOT.view, depth_of(seen)));
        }
    }
}
