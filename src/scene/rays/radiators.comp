// Finds the instances that glow most. Each competes in one bucket, and then the buckets are ranked.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_atomic_int64 : require
#include "scene/records.glsl"
#include "scene/shot.h"

layout(local_size_x = list_group) in;
CONSTANTS(RadiatorConstants);

#include "scene/rays/cells.glsl"
#include "scene/rays/ray.glsl"
#include "scene/shot.glsl"

WRITE_BUFFER(RadiatorsOut, Radiators);
#define OUT RadiatorsOut(SHOT.rays.radiators).at[0]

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

Radiator radiator_of(uint instance) {
    const MeshTrees trees = MESH_TREES(instance);
    const vec4 sphere = MESH(INSTANCE(instance).mesh).sphere;
    const bool deformed = (INSTANCE(instance).flags & is_deformed) != 0;
    const vec3 halves = deformed ? sphere.www : 0.5 * (trees.high - trees.low);
    const Affine m = solid_world(instance);
    const float radius = INSTANCE(instance).sphere.w;
    mat3 axes = transpose(mat3(m.x.xyz, m.y.xyz, m.z.xyz));
    [[unroll]] for (int axis = 0; axis < 3; ++axis) {
        axes[axis] *= max(halves[axis], 1e-3 * radius / max(length(axes[axis]), 1e-30));
    }
    const Affine box =
        from_columns(axes[0], axes[1], axes[2], move_point(m, deformed ? sphere.xyz : 0.5 * (trees.low + trees.high)));
    const float volume = abs(determinant(axes));
    return Radiator(box, inverse_of(box), volume > 1e-20 ? brightness_of(instance) : 0.0, volume, radius, 0);
}

void main() {
    if (constants.ranking == 0) {
        const float brightness = ITEM < SHOT.instance_count ? brightness_of(ITEM) : 0.0;
        if (brightness > 0.0) {
            const float radius = min(INSTANCE(ITEM).sphere.w, 1e9);
            atomicMax(OUT.buckets[ITEM % radiator_buckets],
                      packUint2x32(uvec2(ITEM, floatBitsToUint(max(brightness * radius * radius, 1e-30)))));
        }
        return;
    }
    const uint64_t own = OUT.buckets[ITEM % radiator_buckets];
    uint rank = 0;
    for (uint other = 0; other < radiator_buckets; ++other) {
        rank += OUT.buckets[other % radiator_buckets] > own ? 1 : 0;
    }
    if (own != 0 && rank < most_radiators) {
        OUT.all[rank] = radiator_of(uint(own));
        atomicMax(OUT.count, rank + 1);
    }
}
