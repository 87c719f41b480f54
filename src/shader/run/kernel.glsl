#include "gpu/bindless.glsl"
#include "shader/run/kernels.h"

layout(local_size_x = kernel_side, local_size_y = kernel_side) in;

WRITE_BUFFER(Words, uint);

// A pass that mends a cut has the same few workgroups whatever the size.
#define FOR_EACH_PIXEL(pixel, size)                                                                                    \
    for (ivec2 pixel = ivec2(gl_GlobalInvocationID); pixel.y < size.y;                                                 \
         pixel.y += int(gl_NumWorkGroups.y * kernel_side))                                                             \
        for (pixel.x = int(gl_GlobalInvocationID.x); pixel.x < size.x; pixel.x += int(gl_NumWorkGroups.x * kernel_side))

vec2 centre(ivec2 pixel, ivec2 size) { return (vec2(pixel) + 0.5) / vec2(size); }

// Exactly the pixel, if the image has that size.
vec4 stretched(ReadImage image, ivec2 pixel, ivec2 size) {
    if (read_size(image) == size) {
        return load(image, pixel);
    }
    return sample_image(image, linear_clamp, centre(pixel, size));
}

// Towards a place on a cube's face.
vec3 cube_direction(uint face, vec2 uv) {
    const vec2 p = 2.0 * uv - 1.0;
    const float side = face % 2 == 0 ? 1.0 : -1.0;
    return face < 2   ? vec3(side, -p.y, -side * p.x)
           : face < 4 ? vec3(p.x, side, side * p.y)
                      : vec3(side * p.x, -p.y, side);
}
