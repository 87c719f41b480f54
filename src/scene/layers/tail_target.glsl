// Adds up the surfaces that are behind a pixel's layers.
#include "scene/layers/layers.glsl"
#include "scene/shading/lighting.glsl"

uint view_count() { return OVERFLOW; }

Tail tail_of(uint64_t seen, ivec2 pixel) {
    const vec4 color = min(shade_blended(seen, pixel), 256.0) * tail_unit + 0.5;
    return Tail(uvec3(color.rgb), uint(color.a),
                uint(-log2(max(1.0 - floor(color.a) / tail_unit, 1e-4)) * tail_unit + 0.5));
}

#ifdef TILES
uint64_t last_layer, solid;
Tail sum;

void open_pixel(ivec2 pixel) {
    last_layer = LAYER(layer_count - 1, pixel);
    solid = seen_in(pixel);
    sum = last_layer != 0 ? TAIL(pixel) : Tail(uvec3(0), 0, 0);
}

void put(uint view, ivec2 pixel, float depth, uint64_t id, uint flags) {
    const uint64_t seen = seen_at(depth, id);
    if (seen < last_layer && seen > solid) {
        const Tail more = tail_of(seen, pixel);
        sum = Tail(sum.light + more.light, sum.alpha + more.alpha, sum.thickness + more.thickness);
    }
}

void close_pixel(ivec2 pixel) {
    if (last_layer != 0) {
        TAIL(pixel) = sum;
    }
}
#else
void put(uint view, ivec2 pixel, float depth, uint64_t id, uint flags) {
    const uint64_t seen = seen_at(depth, id);
    if (seen < LAYER(layer_count - 1, pixel) && seen > seen_in(pixel)) {
        const Tail more = tail_of(seen, pixel);
        atomicAdd(TAIL(pixel).light.r, more.light.r);
        atomicAdd(TAIL(pixel).light.g, more.light.g);
        atomicAdd(TAIL(pixel).light.b, more.light.b);
        atomicAdd(TAIL(pixel).alpha, more.alpha);
        atomicAdd(TAIL(pixel).thickness, more.thickness);
    }
}
#endif
