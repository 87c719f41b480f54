#version 460
#extension GL_GOOGLE_include_directive : require
#include "constants.h"
#include "gpu/bindless.glsl"

layout(local_size_x = 1) in;
CONSTANTS(Sample);
WRITE_BUFFER(Target, vec4);

void main() {
#ifdef VOLUME
    Target(constants.target).at[0] = sample_volume(constants.source, constants.how, constants.place);
#else
    Target(constants.target).at[0] = sample_image(constants.source, constants.how, constants.place.xy, constants.level);
#endif
}
