// Asking for the pages that shading a point will read.
#ifndef SCENE_SHADOWS_WANT_GLSL
#define SCENE_SHADOWS_WANT_GLSL

#include "scene/shading/light_masks.glsl"
#include "scene/shadows/maps.glsl"

// Whoever first wants a page also asks for those over it, for the coarser offers.
void want_page(Light light, uint finest, uint level, ivec2 page) {
    const ivec2 place = page + MAP(finest + level).origin;
    for (uint offer = 0; offer < shadow_offers; ++offer) {
        const uint coarser = min(level + levels_lost(offer), levels_of(light) - 1);
        const uint map = finest + coarser;
        const ivec2 at = clamp((place >> (coarser - level)) - MAP(map).origin, 0, map_side - 1);
        const uint bit = 1u << at.x;
        if ((atomicOr(MAP_NOTES(map).wanted[offer * map_side + at.y], bit) & bit) == 0) {
            const uint before = atomicAdd(NOTES.wanted[offer], 1);
            if (before < SHOT.shadows.page_count) {
                PAGE_LIST(offer, before) = (map * map_side + at.y) * map_side + at.x;
            }
        } else if (offer == 0) {
            return;
        }
    }
}

void want_pages_of(Light light, vec3 position, float z) {
    const uint finest = finest_map(light, position);
    const uint level = level_for(light, finest, position, z);
    const View view = MAP(finest + level).view;
    const vec2 texel = pixel_of(view, move_point(view.to_view, position));
    const float margin = 4.0 + (SHOT.shadows.soft != 0 ? widest_filter : 0.0);
    const ivec2 low = ivec2(clamp(texel - margin, vec2(0), view.size - 1.0)) / page_side;
    const ivec2 high = ivec2(clamp(texel + margin, vec2(0), view.size - 1.0)) / page_side;
    const uint bits = columns(low.x, high.x);
    if ((MAP_NOTES(finest + level).wanted[low.y] & MAP_NOTES(finest + level).wanted[high.y] & bits) == bits) {
        return;
    }
    // Neighbours mostly want the same, and would queue for one word.
    const uvec2 request = uvec2((finest + level) << 10 | low.y << 5 | high.y, bits);
    const uvec3 first = subgroupBroadcastFirst(uvec3(request, gl_SubgroupInvocationID));
    if (first.xy == request && first.z != gl_SubgroupInvocationID) {
        return;
    }
    for (int corner = 0; corner < 4; ++corner) {
        const ivec2 page = low + ivec2(corner & 1, corner >> 1);
        if (all(lessThanEqual(page, high))) {
            want_page(light, finest, level, page);
        }
    }
}

// For the point that is at this pixel and `z` ahead.
void want_pages(ivec2 pixel, float z) {
    const vec3 position = world_point_at(SHOT.view, vec2(pixel) + 0.5, z);
    const uvec3 lines = light_lines(pixel, z);
    for (uint word = 0; word < light_words(); ++word) {
        uint bits = light_word(shadowed_line(), word);
        for (bits &= bits != 0 ? lights_near(lines, word) : 0; bits != 0; bits &= bits - 1) {
            const Light light = light_at(word, bits);
            vec3 to_light;
            float distance;
            if (arriving(light, position, to_light, distance) > 0.0) {
                want_pages_of(light, position, z);
            }
        }
    }
}

#endif
