// A workgroup aims the maps of a light that has shadows, and notes which of them have changed.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "scene/records.glsl"
#include "scene/shot.h"

layout(local_size_x = list_group) in;
CONSTANTS(ShotConstants);

#include "scene/shading/light_masks.glsl"
#include "scene/shadows/maps.glsl"
#include "scene/shot.glsl"

Affine looking(vec3 from, vec3 ahead, vec3 right) {
    const vec3 down = cross(ahead, right);
    return Affine(vec4(right, -dot(right, from)), vec4(down, -dot(down, from)), vec4(ahead, -dot(ahead, from)));
}

ShadowMap sun_map(Light light, uint level) {
    const Affine to_view = looking(vec3(0), light.direction, light.right);
    const float focal = exp2(float(-finest_sun_texel - int(level)));
    const vec2 origin = floor(clamp(move_point(to_view, SHOT.focus).xy * focal / page_side, -1e9, 1e9)) - map_side / 2;
    return ShadowMap(
        View(to_view, -origin * page_side, vec2(map_side * page_side), focal, -1e30, 1e30, 1, vec2(-1, 0), vec2(0)),
        ivec2(origin), 0, 0);
}

ShadowMap local_map(Light light, uint face, uint level) {
    const mat3 axes = mat3(1);
    const Affine to_view =
        light.kind == spot_light
            ? looking(light.position, light.direction, light.right)
            : looking(light.position, axes[face / 2] * (face % 2 == 0 ? 1.0 : -1.0), axes[(face / 2 + 1) % 3]);
    const float side = float(map_side * page_side >> level);
    const float rim = 0.92; // Leaves room for the filter.
    const float focal = 0.5 * side * rim / (light.kind == spot_light ? spot_slope(light) : 1.0);
    const float near = light.range / 2000.0 + 1e-6;
    return ShadowMap(View(to_view, vec2(0.5 * side), vec2(side), focal, near, light.range, 0, vec2(1, 0), vec2(0)),
                     ivec2(0), 0, 0);
}

void main() {
    const uint lane = gl_LocalInvocationIndex;
    if (ITEM / list_group >= SHOT.light_count) {
        return;
    }
    const Light light = LIGHT(ITEM / list_group);
    if (light.first_shadow_map == absent || lane >= shadow_maps_of(light.kind)) {
        return;
    }
    ShadowMap map =
        light.kind == sun_light ? sun_map(light, lane) : local_map(light, lane / local_levels, lane % local_levels);
    const View last = MAP(light.first_shadow_map + lane).view;
    map.changed = uint(SHOT.shadows.afresh != 0 || last.to_view != map.view.to_view || last.focal != map.view.focal ||
                       last.far != map.view.far);
    MAP(light.first_shadow_map + lane) = map;
}
