// Adds up the surfaces that are behind a pixel's layers.
#include "scene/layers/layers.glsl"
#include "scene/shading/lighting.glsl"

uint view_count() { return OVERFLOW; }

Tail tail_of(vec4 light) {
    const vec4 color = min(light, 256.0) * tail_unit + 0.5;
    return Tail(uvec3(color.rgb), uint(color.a),
                uint(-log2(max(1.0 - floor(color.a) / tail_unit, 1e-4)) * tail_unit + 0.5));
}

#ifdef TILES
uint64_t last_layer, solid;
Tail sum;
// A small triangle would leave most threads idle for the slow shading, so each saves that up.
const uint most_waiting = 16;
uint64_t waiting[most_waiting];
uint waiting_count;

void add(vec4 light) {
    const Tail more = tail_of(light);
    sum = Tail(sum.light + more.light, sum.alpha + more.alpha, sum.thickness + more.thickness);
}

void open_pixel(ivec2 pixel) {
    last_layer = LAYER(layer_count - 1, pixel);
    solid = seen_in(pixel);
    sum = last_layer != 0 ? TAIL(pixel) : Tail(uvec3(0), 0, 0);
    waiting_count = 0;
}

void put(uint view, ivec2 pixel, float depth, uint64_t id, uint flags) {
    const uint64_t seen = seen_at(depth, id);
    if (seen >= last_layer || seen <= solid) {
        return;
    }
    if (is_disc(seen)) {
        add(shade_disc(seen, pixel));
    } else {
        waiting[waiting_count++ % most_waiting] = seen;
    }
}

bool is_full() { return waiting_count == most_waiting; }

void empty_pixel(ivec2 pixel) {
    if (waiting_count == 0) {
        return;
    }
    do { // Tested at the end, since lavapipe would crash in the shading's own loops with no lane active.
        add(shade(waiting[(waiting_count - 1) % most_waiting], pixel, 1.0, false).light);
    } while (--waiting_count != 0);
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
        const Tail more = tail_of(is_disc(seen) ? shade_disc(seen, pixel) : shade(seen, pixel, 1.0, false).light);
        atomicAdd(TAIL(pixel).light.r, more.light.r);
        atomicAdd(TAIL(pixel).light.g, more.light.g);
        atomicAdd(TAIL(pixel).light.b, more.light.b);
        atomicAdd(TAIL(pixel).alpha, more.alpha);
        atomicAdd(TAIL(pixel).thickness, more.thickness);
    }
}
#endif
