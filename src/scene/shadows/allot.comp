// One workgroup gives the wanted pages their memory, and lists what must be drawn.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "scene/records.glsl"
#include "scene/shot.h"

const uint lanes = 256;
layout(local_size_x = lanes) in;
CONSTANTS(ShotConstants);

#include "scene/shadows/maps.glsl"
#include "scene/shot.glsl"

WRITE_BUFFER(Pages, Page);
#define PAGE(index) Pages(SHOT.shadows.pages).at[index]

shared uint empty_count; // These fill the free list from its start,
shared uint spare_count; // and those that hold something that nobody wants now, from its end.
shared uint kept_count;
shared uint taken_count;

void use(uint page, uint map, ivec2 at, uint stale) {
    const uint due = (stale & still_layer) != 0 ? still_layer | moving_layer : stale;
    MAP_NOTES(map).table[at.y * map_side + at.x] = (page + 1) << 2 | due;
    PAGE(page) = Page(map + 1, 0, at + MAP(map).origin);
    if (due == 0) {
        return;
    }
    PAGE_LIST(due_list, atomicAdd(NOTES.wipe_groups.x, 1)) = (page + 1) << 2 | due;
    atomicOr(MAP_NOTES(map).due[at.y], (due & still_layer) != 0 ? 1u << at.x : 0);
    atomicOr(MAP_NOTES(map).due[map_side + at.y], 1u << at.x);
    if (atomicExchange(MAP_NOTES(map).listed, 1) == 0) {
        PAGE_LIST(due_map_list, atomicAdd(NOTES.due_maps, 1)) = map;
    }
}

void review(uint index, uint offer) {
    const Page page = PAGE(index);
    const uint map = page.map - 1;
    if (map < SHOT.shadows.map_count && MAP(map).changed == 0) {
        const ivec2 at = page.place - MAP(map).origin;
        if (all(lessThan(uvec2(at), uvec2(map_side)))) {
            const uint stale = page.stale | (MAP_NOTES(map).stale[at.y] >> at.x & 1) * still_layer |
                               (MAP_NOTES(map).stale[map_side + at.y] >> at.x & 1) * moving_layer;
            if ((MAP_NOTES(map).wanted[offer * map_side + at.y] >> at.x & 1) != 0) {
                atomicAdd(kept_count, 1);
                use(index, map, at, stale);
                return;
            }
            if ((stale & still_layer) == 0) {
                PAGE(index).stale = stale;
                PAGE_LIST(free_list, SHOT.shadows.page_count - 1 - atomicAdd(spare_count, 1)) = index;
                return;
            }
        }
    }
    PAGE(index).map = 0;
    PAGE_LIST(free_list, atomicAdd(empty_count, 1)) = index;
}

void settle() {
    memoryBarrierBuffer();
    barrier();
}

void main() {
    const uint lane = gl_LocalInvocationIndex;
    const uint pages = SHOT.shadows.page_count;
    uint offer = 0;
    while (offer + 1 < shadow_offers && NOTES.wanted[offer] > pages) {
        ++offer;
    }
    const uint wanted = min(NOTES.wanted[offer], pages);
    if (lane == 0) {
        empty_count = spare_count = kept_count = taken_count = 0;
        NOTES.offer = offer;
        NOTES.wipe_groups.y = NOTES.wipe_groups.z = 1;
    }
    barrier();
    for (uint page = lane; page < pages; page += lanes) {
        review(page, offer);
    }
    settle();
    // If any spare page must go they all do, so that what stays does not depend on the order of atomics.
    for (uint spare = lane; spare < spare_count && wanted - kept_count > empty_count; spare += lanes) {
        PAGE(PAGE_LIST(free_list, pages - 1 - spare)).map = 0;
    }
    settle();
    for (uint request = lane; request < wanted; request += lanes) {
        const uint named = PAGE_LIST(offer, request);
        const uint map = named / (map_side * map_side);
        if (MAP_NOTES(map).table[named % (map_side * map_side)] == 0) {
            const uint taken = atomicAdd(taken_count, 1);
            use(PAGE_LIST(free_list, taken < empty_count ? taken : pages - 1 - (taken - empty_count)), map,
                ivec2(named % map_side, named / map_side % map_side), still_layer);
        }
    }
}
