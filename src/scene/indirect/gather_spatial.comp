// Reuses the reservoirs around each cell: from far around while it is young. All are shaded, and none is kept, so their
// errors do not spread from frame to frame.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "scene/records.glsl"
#include "scene/shot.h"

layout(local_size_x = pixel_group, local_size_y = pixel_group) in;
CONSTANTS(GatherConstants);

#include "scene/indirect/reservoir.glsl"
#include "scene/post/screen.glsl"
#include "scene/shot.glsl"

float openness_in(ivec2 cell) {
    return constants.occlusion == absent ? 1.0 : load(constants.occlusion, pixel_in(cell, constants.cell)).x;
}

void main() {
    const ivec2 cell = ivec2(gl_GlobalInvocationID);
    if (!in_grid(cell)) {
        return;
    }
    const Reservoir own = NOW(cell);
    vec4 sum = vec4(0), guide = vec4(0);
    float weights = 1.0;
    if (own.normal != 0) {
        const int taps = 10;
        const mat2 golden = mat2(-0.7373689, 0.6754903, -0.6754903, -0.7373689);
        const vec3 normal = unpack_direction(own.normal), noise = even_noise(cell, constants.frame + 7);
        const float width = width_at(own.position), radius = 1.0 + 14.0 / own.count;
        vec2 turn = vec2(cos(2.0 * pi * noise.x), sin(2.0 * pi * noise.x));
        sum = vec4(own.light, openness_at(constants.occlusion, pixel_in(cell, constants.cell))) * own.count;
        weights = own.count;
        for (int tap = 0; tap < taps; ++tap, turn = golden * turn) {
            const ivec2 at = cell + ivec2(round(turn * (radius * sqrt((float(tap) + noise.y) / taps))));
            if (in_grid(at) && NOW(at).normal != 0) {
                const Reservoir other = NOW(at);
                const float weight =
                    min(other.count, own.count + 2.0) * mix(1.0, 0.35, smoothstep(32.0, 56.0, own.count)) *
                    likeness(own.position, normal, other.position, unpack_direction(other.normal), width);
                sum += vec4(shifted(other, own.position, normal, width), openness_in(at)) * weight;
                weights += weight;
            }
        }
        guide = vec4(move_vector(SHOT.view.to_view, normal), move_point(SHOT.view.to_view, own.position).z);
    }
    store(constants.target, cell, min(sum / weights, 60000.0));
    store(constants.new_guide, cell, guide);
}
