// Finding a point's place in a light's maps.
#ifndef SCENE_SHADOWS_MAPS_GLSL
#define SCENE_SHADOWS_MAPS_GLSL

#include "scene/shot.glsl"

WRITE_BUFFER(ShadowMaps, ShadowMap);
WRITE_BUFFER(ShadowNotesList, ShadowNotes);
WRITE_BUFFER(MapNotesList, MapNotes);

#define MAP(index) ShadowMaps(SHOT.shadows.maps).at[index]
#define NOTES ShadowNotesList(SHOT.shadows.notes).at[0]
#define MAP_NOTES(index) MapNotesList(SHOT.shadows.map_notes).at[index]
#define PAGE_LIST(list, index) WordsOut(SHOT.shadows.lists).at[(list) * SHOT.shadows.page_count + (index)]

const uint free_list = shadow_offers, due_list = free_list + 1, due_map_list = due_list + 1;

const int finest_sun_texel = -13; // As a power of 2, in metres.
const float widest_filter = 24.0; // Texels from its middle.

// At the last offer, any light but a sun has one page a face.
uint levels_lost(uint offer) { return offer + 1 < shadow_offers ? offer : local_levels - 1; }

uint levels_of(Light light) { return light.kind == sun_light ? sun_levels : local_levels; }

// The map of level 0 that holds the point. The other levels follow it.
uint finest_map(Light light, vec3 position) {
    const vec3 offset = position - light.position;
    const vec3 sizes = abs(offset);
    const uint axis = sizes.x >= max(sizes.y, sizes.z) ? 0 : sizes.y >= sizes.z ? 1 : 2;
    const uint face = light.kind == point_light ? 2 * axis + (offset[axis] < 0.0 ? 1 : 0) : 0;
    return light.first_shadow_map + face * local_levels;
}

// The level whose texels suit a pixel that is `z` ahead of the camera. A sun's must also reach that far.
uint level_for(Light light, uint finest, vec3 position, float z) {
    const float ahead = dot(MAP(finest).view.to_view.z, vec4(position, 1));
    const float texels = MAP(finest).view.focal / (light.kind == sun_light ? 1.0 : max(ahead, 1e-6));
    float level = log2(footprint(SHOT.view, z) * texels) + SHOT.shadows.coarseness + 0.5;
    if (light.kind == sun_light) {
        const float reach = float((map_side / 2 - 1) * page_side) - 2.0 * widest_filter;
        level = max(level, log2(distance(position, SHOT.focus) * texels / reach + 1e-9) + 1.0);
    }
    return uint(clamp(level, 0.0, float(levels_of(light) - 1)));
}

// The bits of a mask's row from one column to another.
uint columns(int first, int last) { return (absent << first) & (absent >> (31 - last)); }

// Depths as numbers that atomics can order. 0 is below them all.
uint ordered(float depth) {
    const uint bits = floatBitsToUint(depth);
    return bits ^ (uint(int(bits) >> 31) | 0x80000000u);
}

float unordered(uint bits) { return uintBitsToFloat(bits ^ (uint(~int(bits) >> 31) | 0x80000000u)); }

uint table_index(ivec2 texel) { return uint(texel.y) / page_side * map_side + uint(texel.x) / page_side; }

// In the still layer of the page that a table's entry names.
uint texel_index(uint entry, ivec2 texel) {
    return ((entry >> 2) - 1) * (2 * page_texels) + uint(texel.y) % page_side * page_side + uint(texel.x) % page_side;
}

#endif
