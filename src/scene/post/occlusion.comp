// How much of the surroundings a pixel sees, from the horizons around it (Jimenez and others, "Practical Realtime
// Strategies for Accurate Indirect Occlusion").
#version 460
#extension GL_GOOGLE_include_directive : require
#include "scene/post/constants.h"
#include "scene/records.glsl"

layout(local_size_x = pixel_group, local_size_y = pixel_group) in;
CONSTANTS(PixelConstants);

#include "scene/post/screen.glsl"
#include "scene/shot.glsl"

// To the neighbour on whichever side is more likely on the same surface.
vec3 tangent(ivec2 pixel, vec3 here, ivec2 way) {
    const vec3 after = point_in(pixel + way) - here, before = here - point_in(pixel - way);
    return in_picture(pixel + way) && (abs(after.z) < abs(before.z) || !in_picture(pixel - way)) ? after : before;
}

float visible(ivec2 pixel) {
    const int slices = 2, steps = 3;
    const vec3 here = point_in(pixel);
    const vec3 to_eye = SHOT.view.parallel != 0 ? vec3(0, 0, -1) : -normalize(here);
    const vec3 normal =
        safe_normalize(cross(tangent(pixel, here, ivec2(0, 1)), tangent(pixel, here, ivec2(1, 0))), to_eye);
    const float reach = min(SHOT.occlusion_radius / footprint(SHOT.view, here.z), 0.15 * SHOT.view.size.y);
    const float radius = reach * footprint(SHOT.view, here.z);
    const float turn = noise_at(pixel), stagger = noise_at(pixel.yx + 17);
    vec2 sums = vec2(0);
    for (int slice = 0; slice < slices; ++slice) {
        const float angle = (float(slice) + turn) * (pi / slices);
        const vec2 way = vec2(cos(angle), sin(angle));
        const vec3 aside = normalize(vec3(way, 0) - to_eye * dot(vec3(way, 0), to_eye));
        const vec2 projected = vec2(dot(normal, to_eye), dot(normal, aside));
        const float tilt = atan(projected.y, max(projected.x, 1e-4));
        for (float side = -1.0; side <= 1.0; side += 2.0) {
            const float open = -side * sin(tilt);
            float horizon = open;
            for (int step = 0; step < steps; ++step) {
                const float along = (float(step) + stagger) / steps;
                const ivec2 at = pixel + ivec2(round(way * side * (1.5 + along * along * reach)));
                const vec3 offset = point_in(at) - here;
                const float distance = length(offset);
                // What barely rises from the surface is the surface itself.
                if (in_picture(at) && dot(offset, normal) > 0.1 * distance) {
                    horizon = max(horizon,
                                  mix(dot(offset, to_eye) / distance, open, smoothstep(0.6, 1.4, distance / radius)));
                }
            }
            const vec2 angles = side * acos(clamp(vec2(horizon, open), -1.0, 1.0));
            sums += length(projected) * (cos(tilt) + 2.0 * angles * sin(tilt) - cos(2.0 * angles - tilt));
        }
    }
    return sums.y > 0.0 ? clamp(sums.x / sums.y, 0.0, 1.0) : 1.0;
}

void main() {
    const ivec2 pixel = ivec2(gl_GlobalInvocationID);
    if (in_picture(pixel)) {
        const float depth = depth_in(pixel);
        store(constants.target, pixel,
              depth == 0.0 ? vec4(1, 0, 0, 0) : vec4(visible(pixel), z_at(SHOT.view, depth), 0, 0));
    }
}
