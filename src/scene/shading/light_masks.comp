// A workgroup works out one word of every line of the masks.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "scene/records.glsl"
#include "scene/shot.h"

layout(local_size_x = list_group) in;
CONSTANTS(ShotConstants);

#include "scene/shading/light_masks.glsl"
#include "scene/shot.glsl"

shared uvec3 firsts[32];
shared uvec3 lasts[32];
shared uint kinds[light_kind_lines];

vec4 sphere_of(Light light) {
    const float cosine = light.cos_outer;
    if (light.kind != spot_light || cosine <= 0.0) {
        return vec4(light.position, light.range);
    }
    // Around a narrow cone's tip and rim, or a wide one's rim.
    const vec2 along_and_radius = cosine > 0.7072 ? vec2(0.5 / cosine) : vec2(cosine, sqrt(1.0 - cosine * cosine));
    return vec4(light.position + light.direction * (along_and_radius.x * light.range),
                along_and_radius.y * light.range);
}

void bound(uint lane, Light light) {
    Extent extent = Extent(ivec2(0), ivec2(SHOT.view.size) - 1, SHOT.view.near);
    float back = 1e30;
    if (light.kind == ambient_light) {
        atomicOr(kinds[ambient_line() - shadowed_line()], 1u << lane);
        return;
    }
    if (light.kind != sun_light) {
        const vec4 sphere = sphere_of(light) * vec4(1, 1, 1, 1.001);
        back = move_point(SHOT.view.to_view, sphere.xyz).z + sphere.w;
        if (!project(SHOT.view, sphere, extent)) {
            return;
        }
    }
    firsts[lane] = light_lines(extent.low, extent.front);
    lasts[lane] = light_lines(extent.high, back);
    atomicOr(kinds[0], light.first_shadow_map != absent ? 1u << lane : 0);
    atomicOr(kinds[decal_line() - shadowed_line()], light.kind == decal ? 1u << lane : 0);
}

void main() {
    const uint lane = gl_LocalInvocationIndex;
    const uint word = gl_WorkGroupID.x;
    kinds[lane % light_kind_lines] = 0;
    barrier();
    if (lane < 32) {
        firsts[lane] = uvec3(absent);
        lasts[lane] = uvec3(0);
        if (word * 32 + lane < SHOT.light_count) {
            const Light light = LIGHT(word * 32 + lane);
            if (light.range > 0.0 && light.kind <= decal && (light.kind >= ambient_light || light.color != vec3(0))) {
                bound(lane, light);
            }
        }
    }
    barrier();
    for (uint line = lane; line < shadowed_line(); line += list_group) {
        uint bits = 0;
        for (uint light = 0; light < 32; ++light) {
            const uvec3 within =
                uvec3(greaterThanEqual(uvec3(line), firsts[light])) & uvec3(lessThanEqual(uvec3(line), lasts[light]));
            bits |= (within.x | within.y | within.z) << light;
        }
        WordsOut(SHOT.light_masks).at[line * light_words() + word] = bits;
    }
    if (lane < light_kind_lines) {
        WordsOut(SHOT.light_masks).at[(shadowed_line() + lane) * light_words() + word] = kinds[lane];
    }
}
