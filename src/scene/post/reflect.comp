// Where a mirrored ray meets something in the picture, puts that in the place of the environment.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "scene/post/constants.h"
#include "scene/records.glsl"

layout(local_size_x = pixel_group, local_size_y = pixel_group) in;
CONSTANTS(ReflectConstants);

#include "scene/post/screen.glsl"
#include "scene/shot.glsl"

// Depth is linear in the picture, so the ray is a line in (x, y, depth). Returns the pixel that it meets, and how sure
// that is.
vec3 trace(vec3 from, vec3 way, float stagger) {
    const int steps = 28, halvings = 5;
    const View view = SHOT.view;
    const float room = way.z < 0.0 ? 0.9 * (view.near - from.z) / way.z : 1e30;
    const vec3 to = from + way * min(room, 4.0 * view.size.x * footprint(view, from.z));
    const vec3 start = vec3(pixel_of(view, from), depth_at(view, from.z));
    vec3 run = vec3(pixel_of(view, to), depth_at(view, to.z)) - start;
    const vec2 to_edge =
        abs(mix(start.xy, view.size - start.xy, greaterThan(run.xy, vec2(0)))) / max(abs(run.xy), 1e-6);
    run *= min(min(to_edge.x, to_edge.y), 1.0);
    const float first = 1.5 / max(length(run.xy), 1.5);
    float before = first;
    for (int step = 0; step < steps; ++step) {
        const float share = (float(step) + stagger) / steps;
        float after = mix(first, 1.0, share * share);
        vec3 at = start + run * after;
        if (depth_in(ivec2(at.xy)) > at.z) {
            const float passed = after;
            for (int halving = 0; halving < halvings; ++halving) {
                const float middle = 0.5 * (before + after);
                at = start + run * middle;
                const bool behind = depth_in(ivec2(at.xy)) > at.z;
                before = behind ? before : middle;
                after = behind ? middle : after;
            }
            at = start + run * after;
            const float z = z_at(view, at.z);
            const float slack = 2.0 * abs(z - z_at(view, start.z + run.z * before)) + 8.0 * footprint(view, z);
            if (z - point_in(ivec2(at.xy)).z < slack) {
                const vec2 inside = min(at.xy, view.size - at.xy) / (0.05 * view.size.y);
                return vec3(at.xy, clamp(min(inside.x, inside.y), 0.0, 1.0));
            }
            after = passed; // It went behind something.
        }
        before = after;
    }
    return vec3(0);
}

void main() {
    const ivec2 pixel = ivec2(gl_GlobalInvocationID);
    if (!in_picture(pixel)) {
        return;
    }
    vec4 light = load(constants.light, pixel);
    const vec4 mirror = load(constants.mirror, pixel);
    if (mirror.a < roughest_mirror) {
        const vec3 here = point_in(pixel);
        const vec3 normal = normalize(move_vector(SHOT.view.to_view, load(constants.normals, pixel).xyz));
        const vec3 sharp = reflect(SHOT.view.parallel != 0 ? vec3(0, 0, 1) : normalize(here), normal);
        // One ray of the lobe, which anti-aliasing averages with those of other frames.
        const vec3 noise = vec3(noise_at(pixel), noise_at(pixel.yx + 17), noise_at(pixel * ivec2(3, 5) + 41));
        const vec3 way = normalize(sharp + (noise - 0.5) * (2.0 * mirror.a * mirror.a));
        const vec3 met =
            trace(here + normal * (2.0 * footprint(SHOT.view, here.z)), dot(way, normal) > 0.0 ? way : sharp, noise.y);
        if (met.z > 0.0) {
            const vec3 found = load(constants.light, clamp(ivec2(met.xy), ivec2(0), ivec2(SHOT.view.size) - 1)).rgb;
            const float share = met.z * (1.0 - smoothstep(0.7 * roughest_mirror, roughest_mirror, mirror.a));
            light.rgb =
                clamp(light.rgb + share * (mirror.rgb * found - load(constants.guessed, pixel).rgb), 0.0, 60000.0);
        }
    }
    store(constants.target, pixel, light);
}
