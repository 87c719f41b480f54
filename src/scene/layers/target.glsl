// The layers as a target of the rasteriser or, under TAILS, what did not fit in them.
#include "scene/layers/layers.glsl"
#include "scene/raster/pyramid.glsl"

View view_at(uint view) { return SHOT.view; }
bool takes(uint flags) { return (flags & (is_shape | is_blended)) == (is_shape | is_blended); }
bool draws_back(uint flags) { return (flags & is_double_sided) != 0; }

bool shows_meshlet(uint view, vec4 sphere, Extent extent, uint flags, uint verdict) { return !hidden_now(extent); }
uint judge_instance(uint view, vec4 sphere, Extent extent, uint flags, uint meshlets) {
    return uint(!hidden_now(extent));
}
bool shows_block(uint view, ivec2 corner, float depth, uint flags) { return !block_hidden_now(corner, depth); }

#ifdef TAILS
#include "scene/layers/tail_target.glsl"
#else
#include "scene/layers/sort_target.glsl"
#endif
