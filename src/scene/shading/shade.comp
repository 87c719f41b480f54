// Shades the visibility buffer, once for each pixel.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "scene/post/constants.h"
#include "scene/records.glsl"

layout(local_size_x = pixel_group, local_size_y = pixel_group) in;
CONSTANTS(ShadeConstants);

#include "scene/shading/lighting.glsl"
#include "scene/shot.glsl"

// The mean of those around it that are about as far away.
float openness_at(ivec2 pixel) {
    const float z = load(constants.occlusion, pixel).y;
    vec2 sums = vec2(0);
    [[unroll]] for (int tap = 0; tap < 9; ++tap) {
        const vec2 other = load(constants.occlusion,
                                clamp(pixel + ivec2(tap % 3 - 1, tap / 3 - 1), ivec2(0), ivec2(SHOT.view.size) - 1))
                               .xy;
        sums += tap == 4 || abs(other.y - z) < 0.03 * z ? vec2(other.x, 1) : vec2(0);
    }
    return sums.x / sums.y;
}

void main() {
    const ivec2 pixel = ivec2(gl_GlobalInvocationID);
    if (!in_picture(pixel)) {
        return;
    }
    const uint64_t seen = seen_in(pixel);
    Shaded shaded = Shaded(vec4(0), vec4(0, 0, 0, 1), vec3(0));
    if (seen == 0) {
        shaded.light = backdrop_at(pixel);
    } else {
        shaded = shade(seen, pixel, constants.occlusion == absent ? 1.0 : openness_at(pixel));
    }
    store(constants.target, pixel, shaded.light);
    if (constants.mirror != absent) {
        store(constants.mirror, pixel, shaded.mirror);
        if (shaded.mirror.a < roughest_mirror + 0.01) {
            store(constants.normals, pixel, vec4(shaded.normal, 0));
        }
    }
}
