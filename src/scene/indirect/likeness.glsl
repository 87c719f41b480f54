// Whether two points of the picture lie on one surface.
#ifndef SCENE_INDIRECT_LIKENESS_GLSL
#define SCENE_INDIRECT_LIKENESS_GLSL

#include "scene/shot.glsl"

// From 0 to 1. Samples lie `width` apart there.
float likeness(vec3 here, vec3 normal, vec3 there, vec3 other_normal, float width) {
    const float turned = max(dot(normal, other_normal), 0.0);
    const float off = abs(dot(there - here, normal)) / (0.5 * width + 0.3 * distance(there, here));
    return max(1.0 - off * off, 0.0) * turned * turned * turned * turned;
}

// The pixel that stands for a cell.
ivec2 pixel_in(ivec2 cell, int side) { return min(cell * side + side / 2, ivec2(SHOT.view.size) - 1); }

// The same for a cell of a guide, and a point in view space.
float guide_likeness(vec3 here, vec3 normal, ReadImage guide, ivec2 cell, int side) {
    const vec4 other = load(guide, cell);
    return likeness(here, normal, point_at(SHOT.view, vec2(pixel_in(cell, side)) + 0.5, other.w), other.xyz,
                    footprint(SHOT.view, here.z) * float(side));
}

#endif
