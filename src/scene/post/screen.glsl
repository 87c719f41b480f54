// Reading the visibility buffer as a surface in view space.
#ifndef SCENE_POST_SCREEN_GLSL
#define SCENE_POST_SCREEN_GLSL

#include "scene/shot.glsl"

// To within a few parts in a million. 0 where there is nothing.
float depth_in(ivec2 pixel) {
    return depth_of(
        uint64_t(Words(SHOT.visibility).at[2 * pixel_index(clamp(pixel, ivec2(0), ivec2(SHOT.view.size) - 1)) + 1])
        << 32);
}

vec3 point_in(ivec2 pixel) {
    return point_at(SHOT.view, vec2(pixel) + 0.5, min(z_at(SHOT.view, max(depth_in(pixel), 1e-20)), 1e12));
}

// The mean occlusion of the pixels around that are about as far away. 1 is none.
float openness_at(ReadImage occlusion, ivec2 pixel) {
    if (occlusion == absent) {
        return 1.0;
    }
    const float z = load(occlusion, pixel).y;
    vec2 sums = vec2(0);
    [[unroll]] for (int tap = 0; tap < 9; ++tap) {
        const vec2 other =
            load(occlusion, clamp(pixel + ivec2(tap % 3 - 1, tap / 3 - 1), ivec2(0), ivec2(SHOT.view.size) - 1)).xy;
        sums += tap == 4 || abs(other.y - z) < 0.03 * z ? vec2(other.x, 1) : vec2(0);
    }
    return sums.x / sums.y;
}

#endif
