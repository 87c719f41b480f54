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

#endif
