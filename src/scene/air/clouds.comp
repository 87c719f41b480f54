// Marches through the layer of clouds: for the picture, for their shadow, or for the dome that rays see (after
// Schneider, "The Real-time Volumetric Cloudscapes of Horizon Zero Dawn").
#version 460
#extension GL_GOOGLE_include_directive : require
#include "scene/records.glsl"
#include "scene/shot.h"

layout(local_size_x = pixel_group, local_size_y = pixel_group) in;
CONSTANTS(CloudConstants);

#include "scene/air/air.glsl"
#include "scene/indirect/likeness.glsl"
#include "scene/shading/surroundings.glsl"
#include "scene/shot.glsl"

// A metre.
float density_at(vec3 position, bool detailed) {
    const float height = (position.y - CLOUDS.base) / CLOUDS.thickness;
    const vec3 place = position / CLOUDS.tile + CLOUDS.drift;
    const float weather = sample_volume(SHOT.air.noise, linear_repeat, vec3(place.x, 1.3, place.z) * 0.25).b;
    const float shape = 0.7 * sample_volume(SHOT.air.noise, linear_repeat, place).r + 0.3 * weather;
    // They have flat bottoms, and narrow towards their tops.
    const float needed = mix(0.68, 0.28, CLOUDS.cover) + 0.22 * height * height + 0.3 * max(0.1 - height, 0.0) * 4.0;
    float density = shape - needed;
    if (density > 0.0) {
        density -= 0.1 * (1.0 - (detailed ? sample_volume(SHOT.air.noise, linear_repeat, place * 6.0).g : 0.5));
    }
    return height < 0.0 || height > 1.0
               ? 0.0
               : clamp(density * 14.0, 0.0, 1.0) * min(8.0 - 8.0 * height, 1.0) * CLOUDS.density;
}

// The optical depth from a point towards the sun, in steps that lengthen.
float depth_to_sun(vec3 position, vec3 way) {
    float depth = 0.0;
    [[unroll]] for (int step = 0; step < 4; ++step) {
        const float length = CLOUDS.thickness * 0.045 * float(1 << step);
        depth += density_at(position + way * (1.5 * length - 0.045 * CLOUDS.thickness), false) * length;
    }
    return depth;
}

// Premultiplied.
vec4 march(vec3 from, vec3 way, float reach, float stagger) {
    const int steps = 56;
    vec2 span = within_layer(from, way);
    const float horizon = 8.0 * CLOUDS.tile;
    span.y = min(min(span.y, reach), min(span.x + 6.0 * CLOUDS.thickness, horizon));
    if (span.y <= span.x) {
        return vec4(0);
    }
    const vec3 sun = to_sun();
    const vec3 sunlight = SHOT.air.sun == absent || LIGHT(SHOT.air.sun).range <= 0.0
                              ? vec3(0)
                              : LIGHT(SHOT.air.sun).color * smoothstep(-0.1, 0.0, sun.y);
    const vec3 above = ambient_light_from(vec3(0, 1, 0), 1.0), below = ambient_light_from(vec3(0, -1, 0), 1.0);
    const float cosine = dot(way, sun), glare = 0.25 * mix(phase(cosine, 0.7), phase(cosine, -0.2), 0.45);
    const float length = (span.y - span.x) / steps;
    vec3 light = vec3(0);
    float clear = 1.0;
    for (int step = 0; step < steps && clear > 0.02; ++step) {
        const vec3 position = from + way * (span.x + (float(step) + stagger) * length);
        const float density = density_at(position, true);
        if (density > 0.0) {
            // Light that has been scattered many times reaches deeper, and leaves in all directions alike.
            const float depth = depth_to_sun(position, sun), height = (position.y - CLOUDS.base) / CLOUDS.thickness;
            const float taken = clear * (1.0 - exp(-density * length));
            light += taken * (sunlight * (glare * exp(-depth) + 0.9 / (1.0 + 0.35 * depth)) +
                              mix(0.35 * (above + below), above, height));
            clear -= taken;
        }
    }
    const float cover = min((1.0 - clear) / 0.98, 1.0);
    const vec4 fog = fog_before(from + way * min(span.x, SHOT.view.far), way, min(span.x, SHOT.view.far));
    light = light * CLOUDS.color * (1.0 - fog.a) + fog.rgb * cover;
    return vec4(min(light, 60000.0), cover) * (1.0 - smoothstep(0.1 * horizon, horizon, span.x));
}

float through_layer(vec2 uv) {
    const int steps = 16;
    const vec3 sun = to_sun(), rising = vec3(sun.x, max(sun.y, 0.1), sun.z);
    const vec2 start = shadow_middle(sun) + (uv - 0.5) * CLOUDS.tile;
    const float length = CLOUDS.thickness / (rising.y * steps);
    float depth = 0.0;
    for (int step = 0; step < steps; ++step) {
        depth +=
            density_at(vec3(start.x, CLOUDS.base, start.y) + rising * ((float(step) + 0.5) * length), true) * length;
    }
    return exp(-depth);
}

void main() {
    const ivec2 texel = ivec2(gl_GlobalInvocationID), size = write_size(constants.target);
    if (any(greaterThanEqual(texel, size))) {
        return;
    }
    const vec2 uv = (vec2(texel) + 0.5) / vec2(size), disc = uv * 2.0 - 1.0;
    if (constants.purpose == for_shadow) {
        store(constants.target, texel, vec4(through_layer(uv)));
        return;
    }
    Sight sight = Sight(eye_of(SHOT.view), normalize(vec3(2.0 * disc.x, 1.0 - dot(disc, disc), 2.0 * disc.y)), 1e9);
    if (constants.purpose == for_picture) {
        sight = sight_at(pixel_in(texel, constants.cell));
        // What is in front of the layer hides it pixel by pixel, later.
        sight.distance = sight.distance <= within_layer(sight.from, sight.way).x ? 1e9 : sight.distance;
    }
    store(constants.target, texel,
          march(sight.from, sight.way, sight.distance, constants.purpose == for_picture ? noise_at(texel) : 0.5));
}
