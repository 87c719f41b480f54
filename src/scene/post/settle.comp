// Temporal anti-aliasing, to a picture that may be larger than what was drawn (Karis, "High Quality Temporal
// Supersampling"). The past is held with its bright parts squeezed, so that one spark cannot outweigh a pixel.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "scene/post/constants.h"
#include "scene/records.glsl"

layout(local_size_x = pixel_group, local_size_y = pixel_group) in;
CONSTANTS(SettleConstants);

#include "scene/post/motion.glsl"
#include "scene/post/screen.glsl"
#include "scene/shot.glsl"

float brightest(vec4 color) { return max(color.r, max(color.g, color.b)); }
vec4 squeezed(vec4 color) { return vec4(color.rgb / (1.0 + 0.125 * brightest(color)), color.a); }
vec4 unsqueezed(vec4 color) { return vec4(color.rgb / max(1.0 - 0.125 * brightest(color), 1e-3), color.a); }

// Catmull and Rom's filter, in five reads.
vec4 past_at(vec2 uv) {
    const vec2 size = vec2(read_size(constants.past));
    const vec2 base = floor(uv * size - 0.5) + 0.5;
    const vec2 f = uv * size - base;
    const vec2 before = f * (-0.5 + f * (1.0 - 0.5 * f)), after = f * f * (0.5 * f - 0.5);
    const vec2 inner = 1.0 - before - after;
    const vec2 middle = base + f * (0.5 + f * (2.0 - 1.5 * f)) / inner;
    const vec4 arms = vec4(before.x * inner.y, after.x * inner.y, before.y * inner.x, after.y * inner.x);
#define READ(x, y) sample_image(constants.past, linear_clamp, vec2(x, y) / size)
    return (READ(middle.x, middle.y) * (inner.x * inner.y) + READ(base.x - 1.0, middle.y) * arms.x +
            READ(base.x + 2.0, middle.y) * arms.y + READ(middle.x, base.y - 1.0) * arms.z +
            READ(middle.x, base.y + 2.0) * arms.w) /
           (inner.x * inner.y + dot(arms, vec4(1)));
}

// Whether the past picture had this surface there, and not one in front of it.
bool was_seen(ivec2 pixel, vec3 moved, vec2 was) {
    if (constants.past_depths == absent) {
        return true;
    }
    const vec3 point = world_point_at(SHOT.view, vec2(pixel) + 0.5, min(point_in(pixel).z, SHOT.view.far)) + moved;
    const float z = move_point(SHOT.past_view.to_view, point).z;
    return abs(sample_image(constants.past_depths, nearest_clamp, was).x - z) < 0.05 * z;
}

void main() {
    const ivec2 pixel = ivec2(gl_GlobalInvocationID);
    const vec2 size = vec2(write_size(constants.target));
    if (any(greaterThanEqual(vec2(pixel), size))) {
        return;
    }
    const vec2 uv = (vec2(pixel) + 0.5) / size;
    const vec2 place = uv * SHOT.view.size + SHOT.jitter;
    // With a past to lean on, the filter is as narrow as the larger picture's pixels.
    const vec2 narrowing = constants.past == absent ? vec2(1) : size / SHOT.view.size;
    vec4 sum = vec4(0), low = vec4(1e9), high = vec4(0);
    float weights = 0.0, nearest = -1.0;
    ivec2 front = ivec2(0);
    [[unroll]] for (int tap = 0; tap < 9; ++tap) {
        const ivec2 at = clamp(ivec2(place) + ivec2(tap % 3 - 1, tap / 3 - 1), ivec2(0), ivec2(SHOT.view.size) - 1);
        const vec4 color = squeezed(load(constants.light, at));
        const vec2 offset = (vec2(at) + 0.5 - place) * narrowing;
        const float weight = exp(-3.0 * dot(offset, offset)) + 1e-9;
        sum += color * weight;
        weights += weight;
        low = min(low, color);
        high = max(high, color);
        const float depth = tap % 2 == 0 ? depth_in(at) : -1.0;
        front = depth > nearest ? at : front;
        nearest = max(depth, nearest);
    }
    vec4 color = sum / weights;
    if (constants.past != absent && constants.is_still != 0) {
        color = mix(load(constants.past, pixel), color, min(constants.fresh * weights, 1.0));
    } else if (constants.past != absent) {
        vec3 moved;
        const vec2 was = uv - motion_of(front, moved);
        if (was == clamp(was, 0.0, 1.0)) {
            const vec4 past = past_at(was);
            vec4 trusted = clamp(past, low, high);
            if (constants.easing > 0.0 && was_seen(front, moved, was)) {
                // By at most half the brightness, so that a flash still shows.
                const vec3 slack = 0.5 * constants.easing * max(past.rgb, high.rgb);
                trusted.rgb = clamp(past.rgb, max(low.rgb - slack, 0.0), min(high.rgb + slack, 7.99));
            }
            color = mix(trusted, color, min(constants.fresh * weights, 1.0));
        }
    }
    if (constants.depths != absent) {
        store(constants.depths, pixel, vec4(min(point_in(front).z, SHOT.view.far)));
    }
    store(constants.future, pixel, color);
    store(constants.target, pixel, unsqueezed(color));
}
