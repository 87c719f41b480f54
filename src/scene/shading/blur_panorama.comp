// Works out what surfaces of each roughness mirror of a panorama, and what a matt one gathers. Each sample reads the
// mip level that covers its share of the lobe (Křivánek and Colbert, "Real-time Shading with Filtered Importance
// Sampling").
#version 460
#extension GL_GOOGLE_include_directive : require
#include "scene/records.glsl"
#include "scene/shading/panorama.glsl"
#include "scene/texture.h"

layout(local_size_x = pixel_group, local_size_y = pixel_group) in;
CONSTANTS(TextureConstants);

vec3 way_of(uvec2 texel) {
    vec2 folded = (vec2(texel) - 0.5) / float(blur_side - 2) * 2.0 - 1.0;
    if (abs(folded.x) > 1.0) {
        folded = vec2(2.0 * sign(folded.x) - folded.x, -folded.y);
    }
    if (abs(folded.y) > 1.0) {
        folded = vec2(-folded.x, 2.0 * sign(folded.y) - folded.y);
    }
    return unfold(folded).xzy;
}

void main() {
    const uint samples = 128;
    const uint blur = gl_GlobalInvocationID.x / blur_side;
    const vec3 normal = way_of(gl_GlobalInvocationID.xy % blur_side);
    const vec3 right = normalize(cross(normal, abs(normal.y) < 0.999 ? vec3(0, 1, 0) : vec3(1, 0, 0)));
    const mat3 frame = mat3(right, cross(normal, right), normal);
    const float alpha2 = pow(float(blur + 1) / float(blur_count), 4.0);
    vec4 sum = vec4(0);
    for (uint next = 0; next < samples; ++next) {
        const float share = (float(next) + 0.5) / float(samples);
        const float angle = 2.39996323 * float(next);
        const float cos2 = (1.0 - share) / (1.0 + (alpha2 - 1.0) * share);
        const float up = 2.0 * cos2 - 1.0;
        const float spread = cos2 * (alpha2 - 1.0) + 1.0;
        const float density = alpha2 / (4.0 * pi * spread * spread);
        const vec3 way = frame * vec3(vec2(cos(angle), sin(angle)) * sqrt(max(1.0 - up * up, 0.0)), up);
        sum +=
            vec4(sample_panorama(constants.source, way, 1.5 * inversesqrt(density * float(samples))), 1) * max(up, 0.0);
    }
    store(constants.target, ivec2(gl_GlobalInvocationID), sum / sum.a);
}
