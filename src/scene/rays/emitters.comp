// Finds the instances that glow most. Each competes in one bucket, and then the buckets are ranked.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_atomic_int64 : require
#include "scene/records.glsl"
#include "scene/shot.h"

layout(local_size_x = list_group) in;
CONSTANTS(EmitterConstants);

#include "scene/rays/ray.glsl"
#include "scene/shot.glsl"

WRITE_BUFFER(EmittersOut, Emitters);
#define OUT EmittersOut(SHOT.rays.emitters).at[0]

vec3 mean_of(uint material, uint map) {
    if ((MATERIAL(material).maps >> map & 1) == 0) {
        return vec3(1);
    }
    const uint image = Textures(SHOT.textures).at[MATERIAL(material).map[map].texture].image;
    return textureLod(nonuniformEXT(sampler2D(read_images[nonuniformEXT(image)], samplers[linear_clamp])), vec2(0.5),
                      20.0)
        .rgb;
}

float brightness_of(uint instance) {
    const uint material = INSTANCE(instance).material, flags = INSTANCE(instance).flags;
    if ((flags & (is_shape | is_blended | is_sprite)) != is_shape) {
        return 0.0;
    }
    vec3 light = MATERIAL(material).emissive * mean_of(material, emissive_map);
    if ((flags & is_unlit) != 0) {
        light += MATERIAL(material).color.rgb * mean_of(material, color_map);
    }
    return min(luminance(light * INSTANCE(instance).color.rgb), 60000.0);
}

void main() {
    if (constants.ranking == 0) {
        const float brightness = ITEM < SHOT.instance_count ? brightness_of(ITEM) : 0.0;
        if (brightness > 0.0) {
            const float radius = min(INSTANCE(ITEM).sphere.w, 1e9);
            atomicMax(OUT.buckets[ITEM % emitter_buckets],
                      packUint2x32(uvec2(ITEM, floatBitsToUint(max(brightness * radius * radius, 1e-30)))));
        }
        return;
    }
    const uint64_t own = OUT.buckets[ITEM % emitter_buckets];
    uint rank = 0;
    for (uint other = 0; other < emitter_buckets; ++other) {
        rank += OUT.buckets[other % emitter_buckets] > own ? 1 : 0;
    }
    if (own != 0 && rank < most_emitters) {
        OUT.spheres[rank] = INSTANCE(uint(own)).sphere;
        OUT.brightness[rank] = brightness_of(uint(own));
        atomicMax(OUT.count, rank + 1);
    }
}
