#version 460
#extension GL_GOOGLE_include_directive : require
#include "scene/records.glsl"
#include "scene/shot.h"

layout(local_size_x = pixel_group, local_size_y = pixel_group) in;
CONSTANTS(ShotConstants);

#include "scene/shadows/want.glsl"
#include "scene/shot.glsl"

// A thread takes two pixels by two. On one surface they fall well within the margin that the first asks for.
void main() {
    const ivec2 corner = 2 * ivec2(gl_GlobalInvocationID);
    float asked = 0.0;
    for (int at = 0; at < 4; ++at) {
        const ivec2 pixel = corner + ivec2(at & 1, at >> 1 & 1);
        const float depth = in_picture(pixel) ? depth_of(seen_in(pixel)) : 0.0;
        if (depth != 0.0) {
            const float z = z_at(SHOT.view, depth);
            if (asked == 0.0 || abs(z - asked) > 4.0 * footprint(SHOT.view, z)) {
                want_pages(pixel, z);
                asked = z;
            }
        }
    }
}
