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
#include "scene/shading/lighting.glsl"

uint view_count() { return OVERFLOW; }

void put(uint view, ivec2 pixel, float depth, uint64_t id, uint flags) {
    const uint64_t seen = seen_at(depth, id);
    if (seen < LAYER(layer_count - 1, pixel) && seen > seen_in(pixel)) {
        const vec4 color = min(shade(seen, pixel, 1.0).light, 256.0) * tail_unit + 0.5;
        atomicAdd(TAIL(pixel).light.r, uint(color.r));
        atomicAdd(TAIL(pixel).light.g, uint(color.g));
        atomicAdd(TAIL(pixel).light.b, uint(color.b));
        atomicAdd(TAIL(pixel).alpha, uint(color.a));
        atomicAdd(TAIL(pixel).thickness, uint(-log2(max(1.0 - floor(color.a) / tail_unit, 1e-4)) * tail_unit + 0.5));
    }
}

#else

uint view_count() { return 1; }

// Each layer keeps the nearer of two and passes the other on, so they end up sorted whatever order they came in.
void put(uint view, ivec2 pixel, float depth, uint64_t id, uint flags) {
    uint64_t seen = seen_at(depth, id);
    if (seen < seen_in(pixel)) {
        return;
    }
    for (uint layer = seen < LAYER(layer_count - 1, pixel) ? layer_count : 0; layer < layer_count && seen != 0;
         ++layer) {
        seen = min(seen, atomicMax(LAYER(min(layer, layer_count - 1), pixel), seen));
    }
    if (seen != 0 && OVERFLOW == 0) {
        OVERFLOW = 1;
    }
}

#endif
