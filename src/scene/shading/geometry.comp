// The depth or, under NORMALS, the normals of the visibility buffer, as a picture whose encoded values they are.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "image/color.glsl"
#include "scene/records.glsl"
#include "scene/shot.h"

layout(local_size_x = pixel_group, local_size_y = pixel_group) in;
CONSTANTS(PixelConstants);

#include "scene/shading/surface.glsl"
#include "scene/shot.glsl"

void main() {
    const ivec2 pixel = ivec2(gl_GlobalInvocationID);
    if (!in_picture(pixel)) {
        return;
    }
    const uint64_t seen = seen_in(pixel);
#ifdef NORMALS
    vec4 code = vec4(0);
    if (seen != 0) {
        code = vec4(surface_at(find_hit(SHOT.view, vec2(pixel) + 0.5, seen)).normal * 0.5 + 0.5, 1);
    }
#else
    const vec4 code = vec4(vec3(seen == 0 ? 1.0 : min(z_at(SHOT.view, depth_of(seen)) / SHOT.view.far, 1.0)), 1);
#endif
    store(constants.target, pixel, to_linear(code));
}
