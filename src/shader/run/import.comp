// One of the show's pictures, as a user's shader expects it.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "gpu/color.glsl"
#include "shader/run/kernel.glsl"
CONSTANTS(ImportConstants);

const float pi = 3.14159265;

// The curve leaves white a hair under 1, which a device that rounds towards zero would store a whole step lower.
Encoded to_exact_white(Encoded code) { return mix(code, vec4(1), lessThan(abs(code - 1.0), vec4(1e-5))); }

void main() {
    const ivec2 size = ivec2(constants.size);
    const ivec2 pixel = ivec2(gl_GlobalInvocationID);
    if (any(greaterThanEqual(pixel, size))) {
        return;
    }
    const uint face = constants.face + gl_GlobalInvocationID.z;
    Linear light;
    if (constants.kind == import_panorama) {
        // Its middle is towards -z, and its top is +y.
        const vec3 way = normalize(cube_direction(face, centre(pixel, size)));
        const float half_row = 0.5 / float(read_size(constants.source).y);
        const float around = way.x == 0.0 && way.z == 0.0 ? 0.0 : atan(way.x, -way.z);
        const float down = clamp(acos(clamp(way.y, -1.0, 1.0)) / pi, half_row, 1.0 - half_row);
        light = sample_image(constants.source, linear_repeat, vec2(around / (2.0 * pi) + 0.5, down));
    } else {
        light = stretched(constants.source, ivec2(pixel.x, constants.flip != 0 ? size.y - 1 - pixel.y : pixel.y), size);
    }
    const vec4 color = constants.data != 0           ? light
                       : constants.linear_light != 0 ? vec4(unpremultiplied(light), light.a)
                                                     : to_exact_white(to_encoded(light));
    if (constants.kind == import_flat) {
        store(constants.target, pixel, color);
    } else {
        imageStore(write_cubes[constants.target], ivec3(pixel, face), color);
    }
}
