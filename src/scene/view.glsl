// Between a View's pixels and the world.
#ifndef SCENE_VIEW_GLSL
#define SCENE_VIEW_GLSL

#include "scene/records.glsl"

vec3 eye_of(View view) { return -turn_back(view.to_view, origin_of(view.to_view)); }

float divisor(View view, float z) { return view.parallel != 0 ? 1.0 : z; }

// The width of a pixel that is `z` ahead.
float footprint(View view, float z) { return divisor(view, z) / view.focal; }

float depth_at(View view, float z) {
    precise float depth = view.parallel != 0 ? fma(view.depth.x, z, view.depth.y) : view.depth.x / z;
    return depth;
}

float z_at(View view, float depth) {
    return view.parallel != 0 ? (depth - view.depth.y) / view.depth.x : view.depth.x / depth;
}

// These take and give points in view space.
vec2 pixel_of(View view, vec3 point) { return view.center + point.xy * (view.focal / divisor(view, point.z)); }
vec3 point_at(View view, vec2 pixel, float z) { return vec3((pixel - view.center) * footprint(view, z), z); }

vec3 world_point_at(View view, vec2 pixel, float z) {
    return eye_of(view) + turn_back(view.to_view, point_at(view, pixel, z));
}

// All that a sphere can cover.
struct Extent {
    ivec2 low; // Pixels, both included.
    ivec2 high;
    float front; // Its least z.
};

// False if the sphere covers no pixel's centre.
bool project(View view, vec4 sphere, out Extent extent) {
    const vec3 middle = move_point(view.to_view, sphere.xyz);
    const float front = max(middle.z - sphere.w, view.near);
    const float back = middle.z + sphere.w;
    precise vec2 scales = view.focal / vec2(divisor(view, front), divisor(view, max(back, front)));
    precise vec2 low = min((middle.xy - sphere.w) * scales.x, (middle.xy - sphere.w) * scales.y) + view.center;
    precise vec2 high = max((middle.xy + sphere.w) * scales.x, (middle.xy + sphere.w) * scales.y) + view.center;
    const float slack = 0.03; // For snapping and rounding.
    extent = Extent(ivec2(ceil(clamp(low - (0.5 + slack), vec2(0), view.size))),
                    ivec2(floor(clamp(high - (0.5 - slack), vec2(-1), view.size - 1.0))), front);
    return back >= view.near && front <= view.far && all(lessThanEqual(extent.low, extent.high));
}

#endif
