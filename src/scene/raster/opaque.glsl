// The camera's visibility buffer, as a target. The first round draws what the last picture's pyramid does not hide.
// The second draws the rest, unless the pyramid of the first hides it too.
#include "scene/raster/pyramid.glsl"

BUFFER_(, VisibilityOut, uint64_t, 8);

const uint was_shown = 1, was_hidden = 2;

uint view_count() { return 1; }
View view_at(uint view) { return SHOT.view; }
bool takes(uint flags) { return (flags & (is_shape | is_blended)) == is_shape; }
bool draws_back(uint flags) { return (flags & is_double_sided) != 0; }

bool hidden_before(vec4 sphere) {
    Extent extent;
    return SHOT.pyramid_before != 0 && project(SHOT.view_before, sphere, extent) &&
           is_hidden(SHOT.pyramid_before, extent.low, extent.high, depth_at(SHOT.view_before, extent.front));
}

uint judge_instance(uint view, vec4 sphere, Extent extent, uint flags, uint meshlets) {
    const bool hidden = hidden_before(sphere);
    if (constants.late == 0) {
        return hidden ? 0 : was_shown;
    }
    return (!hidden && meshlets == 1) || hidden_now(extent) ? 0 : hidden ? was_hidden : was_shown;
}

bool shows_meshlet(uint view, vec4 sphere, Extent extent, uint flags, uint verdict) {
    const bool hidden = verdict == was_hidden || hidden_before(sphere);
    return constants.late == 0 ? !hidden : hidden && !hidden_now(extent);
}

bool shows_block(uint view, ivec2 corner, float depth, uint flags) {
    return constants.late == 0 || !block_hidden_now(corner, depth);
}

#ifdef TILES
uint64_t nearest;

void open_pixel(ivec2 pixel) { nearest = seen_in(pixel); }
void put(uint view, ivec2 pixel, float depth, uint64_t id, uint flags) { nearest = max(nearest, seen_at(depth, id)); }
void close_pixel(ivec2 pixel) { VisibilityOut(SHOT.visibility).at[pixel_index(pixel)] = nearest; }
#else
void put(uint view, ivec2 pixel, float depth, uint64_t id, uint flags) {
    atomicMax(VisibilityOut(SHOT.visibility).at[pixel_index(pixel)], seen_at(depth, id));
}
#endif
