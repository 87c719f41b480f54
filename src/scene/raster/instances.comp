// Culls instances, picks their levels of detail, and queues their meshlets.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "scene/raster/choose.glsl"
#include "scene/raster/queue.glsl"
#include "scene/raster/target.glsl"

layout(local_size_x = list_group) in;

void main() {
    const uint instance = ITEM;
    const uint views = view_count();
    if (instance >= SHOT.instance_count || views == 0 || !takes(INSTANCE(instance).flags)) {
        return;
    }
    Entry first;
    uint meshlets = 0;
    for (uint view = 0; view < views; ++view) {
        const Entry entry = choose(instance, min(view, views - 1));
        if (meshlets == 0) {
            first = entry;
        }
        meshlets += entry.meshlets;
    }
    if (meshlets != 0) {
        Entries(constants.entries)
            .at[claim(constants.entry_queue, constants.entry_starts, SHOT.instance_count, meshlets)] = first;
    }
}
