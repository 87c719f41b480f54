// How much of a light a point sees. Each texel is compared with the surface's own plane there, so little bias is
// needed.
#ifndef SCENE_SHADOWS_SAMPLE_GLSL
#define SCENE_SHADOWS_SAMPLE_GLSL

#include "scene/shadows/maps.glsl"

struct Receiver {
    uint map;
    vec2 texel;
    float depth;
    vec2 slope; // Of the depth, over a texel.
    float z;
};

Receiver receiver_in(uint map, vec3 position, vec3 normal) {
    const View view = MAP(map).view;
    vec3 point = move_point(view.to_view, position);
    const vec3 facing = move_vector(view.to_view, normal);
    // Off the surface and towards the light, by more than the map's level of detail may stray.
    const vec3 ray = view.parallel != 0 ? vec3(0, 0, 1) : point / point.z;
    const float width = footprint(view, point.z) + 1e-6 * (abs(position.x) + abs(position.y) + abs(position.z));
    point += (facing * 1.25 - ray) * width;
    const float lean = min(dot(facing, ray), -0.1);
    const vec2 slope = facing.xy / (lean * view.focal * divisor(view, point.z));
    return Receiver(map, pixel_of(view, point), depth_at(view, point.z), slope, point.z);
}

uint entry_at(uint map, ivec2 texel) {
    return all(lessThan(uvec2(texel), uvec2(map_side * page_side))) ? MAP_NOTES(map).table[table_index(texel)] : 0;
}

// How much nearer the light than the surface's plane the texel's caster is. Negative if there is none.
float lead(Receiver receiver, uint entry, ivec2 texel) {
    const uint stored = Words(SHOT.shadows.depths).at[texel_index(entry, texel) + page_texels];
    return stored == 0 ? -1.0
                       : unordered(stored) - receiver.depth - dot(receiver.slope, vec2(texel) + 0.5 - receiver.texel);
}

// A box two texels wide, over the three by three that it touches.
float filtered(Receiver receiver, uint entry) {
    const ivec2 middle = ivec2(floor(receiver.texel));
    const vec2 past = receiver.texel - vec2(middle);
    const bool one_page = all(lessThan((uvec2(middle) - 1) % page_side, uvec2(page_side - 2)));
    const vec3 across = vec3(1.0 - past.x, 1, past.x), down = vec3(1.0 - past.y, 1, past.y);
    vec2 sums = vec2(0);
    [[unroll]] for (int tap = 0; tap < 9; ++tap) {
        const ivec2 texel = middle + ivec2(tap % 3 - 1, tap / 3 - 1);
        uint own = entry;
        if (!one_page) {
            own = entry_at(receiver.map, texel);
        }
        const float weight = own != 0 ? across[tap % 3] * down[tap / 3] : 0.0;
        sums += vec2(lead(receiver, own != 0 ? own : entry, texel) > 0.0 ? 0.0 : weight, weight);
    }
    return sums.x / sums.y;
}

// Over a Vogel spiral: the share of taps that are in shadow, and their casters' mean lead.
vec2 gather(Receiver receiver, float radius, vec2 turn, int taps) {
    const mat2 golden = mat2(-0.7373689, 0.6754903, -0.6754903, -0.7373689);
    vec3 sums = vec3(0);
    for (int tap = 0; tap < taps; ++tap, turn = golden * turn) {
        const ivec2 texel = ivec2(floor(receiver.texel + turn * (radius * sqrt(float(tap) / float(taps - 1)))));
        const uint entry = entry_at(receiver.map, texel);
        if (entry != 0) {
            const float ahead = lead(receiver, entry, texel);
            sums += ahead > 0.0 ? vec3(1, ahead, 1) : vec3(0, 0, 1);
        }
    }
    return vec2(sums.x / max(sums.z, 1.0), sums.y / max(sums.x, 1.0));
}

float unshadowed(Light light, vec3 position, vec3 normal, ivec2 pixel, float z) {
    const uint finest = finest_map(light, position);
    const int last = int(levels_of(light)) - 1;
    const int level = min(int(level_for(light, finest, position, z) + levels_lost(NOTES.offer)), last);
    // Where two levels meet, the pages may have been asked for at the other.
    Receiver receiver;
    uint entry = 0;
    for (int attempt = 0; attempt < 5 && entry == 0; ++attempt) {
        receiver =
            receiver_in(finest + clamp(level + (attempt == 2 ? -1 : attempt - attempt / 3), 0, last), position, normal);
        entry = entry_at(receiver.map, ivec2(floor(receiver.texel)));
    }
    if (entry == 0) {
        return 1.0;
    }
    if (SHOT.shadows.soft != 0 && light.radius > 0.0) {
        // Fernando's percentage-closer soft shadows. In either kind of view the penumbra is in proportion to the lead.
        const float spread = light.radius * MAP(receiver.map).view.focal;
        const float noise = noise_at(pixel);
        const vec2 turn = vec2(cos(2.0 * pi * noise), sin(2.0 * pi * noise));
        const float farthest_lead = light.kind == sun_light ? 20.0 : 3.0 * receiver.depth;
        const vec2 casters = gather(receiver, min(spread * farthest_lead, widest_filter), turn, 10);
        const float radius = min(spread * casters.y, widest_filter);
        if (radius > 1.25) {
            return 1.0 - gather(receiver, radius, turn, 16).x;
        }
    }
    return filtered(receiver, entry);
}

#endif
