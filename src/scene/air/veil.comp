// Lays the clouds or the haze over a picture.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "scene/records.glsl"
#include "scene/shot.h"

layout(local_size_x = pixel_group, local_size_y = pixel_group) in;
CONSTANTS(AirConstants);

#include "scene/air/air.glsl"
#include "scene/rays/ray.glsl"
#include "scene/shot.glsl"

// A tent over the three by three cells around, of those that see about as far.
vec3 haze_at(ivec2 pixel, float distance) {
    const vec2 place = vec2(pixel - haze_cell / 2) / float(haze_cell);
    const ivec2 last = (ivec2(SHOT.view.size) - 1) / haze_cell;
    vec4 sum = vec4(0);
    [[unroll]] for (int tap = 0; tap < 9; ++tap) {
        const ivec2 cell = pixel / haze_cell + ivec2(tap % 3 - 1, tap / 3 - 1);
        const uint index = haze_index(clamp(cell, ivec2(0), last));
        const vec2 near = 2.0 - abs(vec2(cell) - place);
        const float apart = 12.0 * (FOUND(index).position.x - distance) / min(FOUND(index).position.x, distance);
        sum += vec4(unpack_light(FOUND(index).light).rgb, 1) * (near.x * near.y / (1.0 + min(apart * apart, 1e6)));
    }
    return sum.rgb / sum.a;
}

vec4 clouds_at(ivec2 pixel) {
    const vec2 size = vec2(read_size(constants.clouds));
    const vec2 place = vec2(pixel - constants.cloud_cell / 2) / float(constants.cloud_cell) + 0.5;
    vec4 sum = vec4(0);
    [[unroll]] for (int tap = 0; tap < 4; ++tap) {
        sum += sample_image(constants.clouds, linear_clamp, (place + (vec2(tap & 1, tap >> 1) - 0.5) * 1.2) / size);
    }
    return 0.25 * sum;
}

void main() {
    const ivec2 pixel = ivec2(gl_GlobalInvocationID);
    if (!in_picture(pixel)) {
        return;
    }
    const Sight sight = sight_at(pixel);
    vec4 light = load(constants.behind, pixel);
    if (constants.clouds != absent && sight.distance > within_layer(sight.from, sight.way).x) {
        const vec4 clouds = clouds_at(pixel);
        light = clouds + light * (1.0 - clouds.a);
    }
    if (constants.batch != 0) {
        light.rgb = min(light.rgb + haze_at(pixel, sight.distance), 60000.0);
        light.a = max(light.a, min(max(light.r, max(light.g, light.b)), 1.0)); // As for anything that adds its light.
    }
    store(constants.target, pixel, light);
}
