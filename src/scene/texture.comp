// Copies an image node's picture into a material's texture. Data is the numbers that a paint program shows.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "gpu/bindless.glsl"
#include "image/color.glsl"
#include "scene/texture.h"

layout(local_size_x = pixel_group, local_size_y = pixel_group) in;
CONSTANTS(TextureConstants);

void main() {
    const ivec2 pixel = ivec2(gl_GlobalInvocationID);
    if (all(lessThan(pixel, write_size(constants.target)))) {
        vec4 color = load(constants.source, pixel);
        color = mix(clamp(color, 0.0, 65504.0), vec4(0), isnan(color));
        store(constants.target, pixel, constants.is_data != 0 ? to_encoded(color) : color);
    }
}
