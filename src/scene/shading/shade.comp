// Shades the visibility buffer, once for each pixel.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "scene/post/constants.h"
#include "scene/records.glsl"

layout(local_size_x = pixel_group, local_size_y = pixel_group) in;
CONSTANTS(ShadeConstants);

#include "scene/post/screen.glsl"
#include "scene/shading/lighting.glsl"
#include "scene/shot.glsl"

void main() {
    const ivec2 pixel = ivec2(gl_GlobalInvocationID);
    if (!in_picture(pixel)) {
        return;
    }
    const uint64_t seen = seen_in(pixel);
    const bool defers = constants.diffuse != absent;
    Shaded shaded = Shaded(vec4(0), vec4(0, 0, 0, 1), vec4(0), vec3(0));
    if (seen == 0) {
        shaded.light = backdrop_at(pixel);
    } else {
        shaded = shade(seen, pixel, openness_at(constants.occlusion, pixel), defers);
    }
    store(constants.target, pixel, shaded.light);
    if (constants.mirror != absent) {
        store(constants.mirror, pixel, shaded.mirror);
        if (defers || shaded.mirror.a < roughest_mirror + 0.01) {
            store(constants.normals, pixel, shaded.normal);
            store(defers ? constants.diffuse : constants.guessed, pixel, vec4(min(shaded.rest, 60000.0), 0));
        }
    }
}
