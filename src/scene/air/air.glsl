// What other passes need of the clouds and the haze.
#ifndef SCENE_AIR_AIR_GLSL
#define SCENE_AIR_AIR_GLSL

#include "scene/shot.glsl"

#define CLOUDS SHOT.air.clouds

vec3 to_sun() { return SHOT.air.sun == absent ? vec3(0, 1, 0) : -LIGHT(SHOT.air.sun).direction; }

// Where the way to the sun meets the clouds' base.
vec2 under_sun(vec3 position, vec3 way) {
    return position.xz + way.xz * ((CLOUDS.base - position.y) / max(way.y, 0.1));
}

// The shadow map is a tile wide, and follows the eye by whole texels.
vec2 shadow_middle(vec3 way) {
    const float texel = CLOUDS.tile / float(cloud_shadow_side);
    return round(under_sun(eye_of(SHOT.view), way) / texel) * texel;
}

float under_clouds(vec3 position, vec3 way) {
    const vec2 offset = (under_sun(position, way) - shadow_middle(way)) / CLOUDS.tile;
    const float through = mix(sample_image(SHOT.air.shadow, linear_clamp, offset + 0.5).x, 1.0 - CLOUDS.cover,
                              smoothstep(0.4, 0.5, max(abs(offset.x), abs(offset.y))));
    return 1.0 - (1.0 - through) * CLOUDS.shadow * clamp(1.0 - (position.y - CLOUDS.base) / CLOUDS.thickness, 0.0, 1.0);
}

// Premultiplied. The dome is the upper half of the sky, as a stereographic projection.
vec4 clouds_towards(vec3 way) {
    return CLOUDS.thickness == 0.0 || SHOT.air.dome == absent || way.y <= 0.0
               ? vec4(0)
               : sample_image(SHOT.air.dome, linear_clamp, way.xz / (1.0 + way.y) * 0.5 + 0.5);
}

// How far along a ray it enters the clouds' layer and leaves it.
vec2 within_layer(vec3 from, vec3 way) {
    const vec2 planes = (CLOUDS.base + vec2(0, CLOUDS.thickness) - from.y) / (abs(way.y) < 1e-6 ? 1e-6 : way.y);
    return max(vec2(min(planes.x, planes.y), max(planes.x, planes.y)), 0.0);
}

// Henyey and Greenstein's, times 4π.
float phase(float cosine, float forward) {
    const float base = 1.0 + forward * forward - 2.0 * forward * cosine;
    return (1.0 - forward * forward) * inversesqrt(base) / base;
}

struct Sight {
    vec3 from;
    vec3 way;
    float distance; // To the nearest opaque surface; very far if there is none.
};

Sight sight_at(ivec2 pixel) {
    const vec2 centre = vec2(pixel) + 0.5;
    const vec3 from = world_point_at(SHOT.view, centre, 0.0);
    const vec3 ray = turn_back(SHOT.view.to_view, point_at(SHOT.view, centre, 1.0) - point_at(SHOT.view, centre, 0.0));
    const uint64_t seen = seen_in(pixel);
    return Sight(from, normalize(ray), seen == 0 ? 1e9 : z_at(SHOT.view, depth_of(seen)) * length(ray));
}

// The haze has a ray for each cell, and a workgroup's lie together.
uint haze_index(uvec2 cell) {
    const uint side = haze_cell * pixel_group, across = (uint(SHOT.view.size.x) + side - 1) / side;
    const uvec2 within = cell % pixel_group, group = cell / pixel_group;
    return ((group.y * across + group.x) * pixel_group + within.y) * pixel_group + within.x;
}

#endif
