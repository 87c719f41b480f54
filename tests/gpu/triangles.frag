#version 460
#extension GL_GOOGLE_include_directive : require
#include "constants.h"
#include "gpu/bindless.glsl"
#extension GL_EXT_shader_atomic_int64 : require

CONSTANTS(Triangles);
layout(location = 0) flat in uint instance;

#ifdef WORDS
WRITE_BUFFER(Words, uint64_t);

void main() {
    const uvec2 pixel = uvec2(gl_FragCoord.xy);
    atomicMax(Words(constants.words).at[pixel.y * constants.width + pixel.x], uint64_t(instance + 1) << 32);
}
#else
layout(location = 0) out vec4 first;
layout(location = 1) out vec4 second;

void main() {
    first = constants.color * texture(sampler2D(read_images[constants.tint], samplers[aniso_repeat]), vec2(1.5));
    second = first.aaaa;
}
#endif
