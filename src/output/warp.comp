#version 460
#extension GL_GOOGLE_include_directive : require
#include "output/signal.glsl"

// Draws an output: it costs the same whatever its mesh and its masks, which are in the map.
layout(local_size_x = tile, local_size_y = tile) in;
CONSTANTS(Warp);

vec2 entry(int index) { return vec2(0.0); }

#include "output/map.glsl"

// From -0.5 to 0.5, with little at low frequencies (Jimenez, Next Generation Post Processing, 2014).
float grain(ivec2 pixel) { return fract(52.9829189 * fract(dot(vec2(pixel), vec2(0.06711056, 0.00583715)))) - 0.5; }

void main() {
    const ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    const ivec2 size = write_size(constants.target);
    if (any(greaterThanEqual(pixel, size))) {
        return;
    }
    Ray ray = Ray((vec2(pixel) + 0.5) / vec2(size), 1.0, 1.0);
    if (constants.mapped != 0) {
        ray = unpack_ray(texelFetch(read_uints[constants.map], pixel, 0).xy);
    }
    vec3 code = vec3(0.0);
    if (ray.cover > 0.0) {
        code = signal_at(constants.signal, constants.slice.xy + ray.at * constants.slice.zw, constants.box, 4.0);
        if (constants.number != 0) {
            code = card_label(code, constants.number, ray.at, constants.signal.canvas * constants.slice.zw);
        }
        code = toned(constants.tone, ray, code);
    }
    // Rounded here, as the show's own picture is, so that every device stores the same byte.
    const float offset = constants.dither > 0.0 ? 0.5 + constants.dither * grain(pixel) : 0.54;
    store(constants.target, pixel, vec4(floor(code * 255.0 + offset) * (1.0 / 255.0), 1.0));
}
