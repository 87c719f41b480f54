// How much of the surroundings a pixel sees, by one short ray. The picture is like that of post/occlusion.comp.
#version 460
#extension GL_GOOGLE_include_directive : require
#ifdef RAY_QUERIES
#extension GL_EXT_ray_query : require
#endif
#include "scene/records.glsl"
#include "scene/shot.h"

layout(local_size_x = pixel_group, local_size_y = pixel_group) in;
CONSTANTS(PixelConstants);

#include "scene/rays/trace.glsl"
#include "scene/shot.glsl"

void main() {
    const ivec2 pixel = ivec2(gl_GlobalInvocationID);
    if (!in_picture(pixel)) {
        return;
    }
    const uint64_t seen = seen_in(pixel);
    vec2 result = vec2(1, 0);
    if (seen != 0) {
        const Hit hit = find_hit(SHOT.view, vec2(pixel) + 0.5, seen);
        const float z = z_at(SHOT.view, depth_of(seen));
        const vec3 normal = facing_normal(hit);
        // Any three by three pixels cover the hemisphere between them.
        const vec3 noise = evenly(vec3(0.5), SHOT.pattern);
        const float place = float((pixel.x % 3 + pixel.y % 3 * 3 + SHOT.pattern * 4) % 9);
        const vec3 way = way_around(normal, sqrt(1.0 - (place + noise.x) / 9.0), place * 0.618034 + noise.y);
        const float reach = SHOT.occlusion_radius * (0.6 + 0.8 * fract(place * 0.41421 + noise.z));
        const Strike strike = trace(lifted(hit.position, normal, footprint(SHOT.view, z)), way, reach, meets_all, true);
        result = vec2(strike.instance == absent ? 1 : 0, z);
    }
    store(constants.target, pixel, vec4(result, 0, 0));
}
