// A volume that repeats: billows in red, finer ones in green, and smooth noise in blue.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "scene/records.glsl"
#include "scene/shot.h"

layout(local_size_x = 4, local_size_y = 4, local_size_z = 4) in;
CONSTANTS(PixelConstants);

#include "scene/rays/ray.glsl"
#include "scene/shot.glsl"

vec3 at_corner(vec3 corner, uint cells) { return random3(uvec3(corner + float(cells)) % cells + cells * 101); }

// 1 less the distance to the nearest of a point in each cell (Worley).
float billows(vec3 place, uint cells) {
    place *= float(cells);
    float nearest = 1.0;
    for (int near = 0; near < 27; ++near) {
        const vec3 corner = floor(place) + vec3(near % 3, near / 3 % 3, near / 9) - 1.0;
        nearest = min(nearest, distance(corner + at_corner(corner, cells), place));
    }
    return 1.0 - nearest;
}

// Perlin's, from about -0.5 to 0.5.
float waves(vec3 place, uint cells) {
    place *= float(cells);
    const vec3 eased = smoothstep(0.0, 1.0, fract(place));
    float sum = 0.0;
    for (int near = 0; near < 8; ++near) {
        const vec3 past = vec3(near & 1, near >> 1 & 1, near >> 2), corner = floor(place) + past;
        const vec3 weights = mix(1.0 - eased, eased, past);
        sum += weights.x * weights.y * weights.z * dot(at_corner(corner, cells) * 2.0 - 1.0, place - corner);
    }
    return sum;
}

void main() {
    const vec3 place = (vec3(gl_GlobalInvocationID) + 0.5) / float(noise_side);
    vec3 sums = vec3(0);
    float last = 0.0;
    for (uint octave = 0; octave < 3; ++octave) {
        last = billows(place, 4 << octave);
        sums += vec3(last, 0, waves(place, 3 << octave)) * exp2(-float(octave)) / 1.75;
        sums.y += last * (octave == 1 ? 0.35 : octave == 0 ? 0.5 : 0.15);
    }
    imageStore(write_volumes[constants.target], ivec3(gl_GlobalInvocationID),
               vec4(sums.x + 0.6 * sums.z, sums.y, 0.5 + 1.6 * sums.z, 0));
}
