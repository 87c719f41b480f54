// The pages that are due, as a target of the rasteriser. Its views are the maps that have any.
#include "scene/shadows/maps.glsl"

uint map_of(uint view) { return PAGE_LIST(due_map_list, view); }
uint layer_of(uint flags) { return (flags & has_moved) != 0 ? moving_layer : still_layer; }

uint view_count() { return NOTES.due_maps; }
View view_at(uint view) { return MAP(map_of(view)).view; }
bool takes(uint flags) { return (flags & (is_shape | casts_shadow | is_blended)) == (is_shape | casts_shadow); }
bool draws_back(uint flags) { return (flags & (is_closed | is_masked | is_double_sided)) != is_closed; }

bool any_due(uint view, ivec2 low, ivec2 high, uint flags) {
    const uint map = map_of(view);
    const int layer = layer_of(flags) == moving_layer ? map_side : 0;
    uint due = 0;
    for (int row = low.y / page_side; row <= high.y / page_side; ++row) {
        due |= MAP_NOTES(map).due[layer + min(row, map_side - 1)];
    }
    return (due & columns(low.x / page_side, high.x / page_side)) != 0;
}

uint judge_instance(uint view, vec4 sphere, Extent extent, uint flags, uint meshlets) {
    return uint(any_due(view, extent.low, extent.high, flags));
}

bool shows_meshlet(uint view, vec4 sphere, Extent extent, uint flags, uint verdict) {
    return any_due(view, extent.low, extent.high, flags);
}

bool shows_block(uint view, ivec2 corner, float depth, uint flags) { return any_due(view, corner, corner, flags); }

void put(uint view, ivec2 pixel, float depth, uint64_t id, uint flags) {
    const uint entry = MAP_NOTES(map_of(view)).table[table_index(pixel)];
    if ((entry & layer_of(flags)) != 0) {
        const uint at = texel_index(entry, pixel);
        atomicMax(WordsOut(SHOT.shadows.depths).at[at + page_texels], ordered(depth));
        if (layer_of(flags) == still_layer) {
            atomicMax(WordsOut(SHOT.shadows.depths).at[at], ordered(depth));
        }
    }
}
