#version 460
#extension GL_GOOGLE_include_directive : require
#include "gpu/bindless.glsl"
#include "output/passes.h"

// Works out an output's map, when its calibration or its size has changed.
layout(local_size_x = tile, local_size_y = tile) in;
CONSTANTS(Bake);
READ_BUFFER(Table, vec2);

vec2 entry(int index) { return Table(constants.table).at[index]; }

#include "output/map.glsl"

void main() {
    const ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(vec2(pixel), constants.optics.size))) {
        imageStore(write_uints[constants.map], pixel,
                   uvec4(pack_ray(trace(constants.optics, vec2(pixel) + 0.5)), 0, 0));
    }
}
