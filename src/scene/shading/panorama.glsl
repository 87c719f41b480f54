// Light from all round, as a picture by longitude and latitude whose middle is towards -z, and as blurs of that.
#ifndef SCENE_SHADING_PANORAMA_GLSL
#define SCENE_SHADING_PANORAMA_GLSL

#include "scene/records.glsl"
#include "scene/texture.h"

// A pixel of it is averaged over about `width` radians.
vec3 sample_panorama(uint image, vec3 way, float width) {
    const vec2 size = vec2(textureSize(read_images[nonuniformEXT(image)], 0));
    const float level = max(log2(width * size.y / pi), 0.0);
    const float rim = min(0.5 * exp2(ceil(level)) / size.y, 0.5);
    const vec2 uv =
        vec2(atan(way.x, 1e-20 - way.z) / (2.0 * pi) + 0.5, clamp(acos(clamp(way.y, -1.0, 1.0)) / pi, rim, 1.0 - rim));
    return textureLod(nonuniformEXT(sampler2D(read_images[nonuniformEXT(image)], samplers[linear_repeat])), uv, level)
        .rgb;
}

// Each blur is an octahedron, unfolded, with a rim of one texel.
vec3 sample_blur(uint image, vec3 way, uint blur) {
    way /= abs(way.x) + abs(way.y) + abs(way.z);
    const vec2 folded =
        way.y >= 0.0 ? way.xz : (1.0 - abs(way.zx)) * mix(vec2(-1), vec2(1), greaterThanEqual(way.xz, vec2(0)));
    const vec2 texel = (folded * 0.5 + 0.5) * float(blur_side - 2) + vec2(1 + blur * blur_side, 1);
    return textureLod(nonuniformEXT(sampler2D(read_images[nonuniformEXT(image)], samplers[linear_clamp])),
                      texel / vec2(blur_count * blur_side, blur_side), 0.0)
        .rgb;
}

#endif
