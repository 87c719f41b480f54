// Which meshlets of an instance a view draws. Two passes work this out, and must agree to the bit.
#ifndef SCENE_RASTER_CHOOSE_GLSL
#define SCENE_RASTER_CHOOSE_GLSL

#include "scene/raster/target.glsl"

// In the mesh's own units. It is a function because glslang never returns from a `precise` that reads a reference.
float allowed_error(View view, float z, float pixels, float scale) {
    precise float error = pixels * divisor(view, z) / (view.focal * scale);
    return error;
}

// Those of the coarsest level that strays less than a pixel; or none.
Entry choose(uint instance, uint view_index) {
    Entry entry = Entry(instance, view_index, 0, 0, 1);
    const View view = view_at(view_index);
    const vec4 sphere = INSTANCE(instance).sphere;
    Extent extent;
    if (!project(view, sphere, extent) && (SHOT.culls != 0 || extent.front > view.far)) {
        return entry;
    }
    const uint mesh = INSTANCE(instance).mesh;
    Lods lods = Lods(MESH(mesh).lods);
    const float allowed = allowed_error(view, extent.front, SHOT.lod_error, INSTANCE(instance).scale);
    const uint last = MESH(mesh).lod_count - 1;
    uint level = 0;
    while (level < last && lods.at[min(level + 1, last)].error < allowed) {
        ++level;
    }
    const Lod lod = lods.at[level];
    if (SHOT.culls != 0) {
        entry.verdict = judge_instance(view_index, sphere, extent, INSTANCE(instance).flags, lod.meshlets);
    }
    entry.first_meshlet = lod.first_meshlet;
    entry.meshlets = entry.verdict != 0 ? lod.meshlets : 0;
    return entry;
}

#endif
