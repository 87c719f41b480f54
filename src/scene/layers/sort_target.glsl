// Each layer keeps the nearer of two and passes the other on, so they end up sorted whatever order they came in.
#include "scene/layers/layers.glsl"

uint view_count() { return 1; }

void note_overflow() {
    if (OVERFLOW == 0) {
        OVERFLOW = 1;
    }
}

#ifdef TILES
uint64_t kept[layer_count];
uint64_t solid, dropped;

void open_pixel(ivec2 pixel) {
    solid = seen_in(pixel);
    dropped = 0;
    kept[0] = LAYER(0, pixel);
    [[unroll]] for (uint layer = 1; layer < layer_count; ++layer) {
        kept[layer] = kept[0] != 0 ? LAYER(layer, pixel) : 0;
    }
}

void put(uint view, ivec2 pixel, float depth, uint64_t id, uint flags) {
    uint64_t seen = seen_at(depth, id);
    if (seen > solid) {
        [[unroll]] for (uint layer = 0; layer < layer_count; ++layer) {
            const uint64_t other = kept[layer];
            kept[layer] = max(other, seen);
            seen = min(other, seen);
        }
        dropped |= seen;
    }
}

void close_pixel(ivec2 pixel) {
    [[unroll]] for (uint layer = 0; layer < layer_count; ++layer) {
        if (kept[layer] != 0) {
            LAYER(layer, pixel) = kept[layer];
        }
    }
    if (dropped != 0) {
        note_overflow();
    }
}
#else
void put(uint view, ivec2 pixel, float depth, uint64_t id, uint flags) {
    uint64_t seen = seen_at(depth, id);
    if (seen < seen_in(pixel)) {
        return;
    }
    for (uint layer = seen < LAYER(layer_count - 1, pixel) ? layer_count : 0; layer < layer_count && seen != 0;
         ++layer) {
        seen = min(seen, atomicMax(LAYER(min(layer, layer_count - 1), pixel), seen));
    }
    if (seen != 0) {
        note_overflow();
    }
}
#endif
