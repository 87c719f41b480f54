// Virtual shadow maps. A map is a square of pages, of which only those that the camera's pixels fall in have memory.
#ifndef SCENE_SHADOWS_CONSTANTS_H
#define SCENE_SHADOWS_CONSTANTS_H

#include "scene/records.h"

SHARED_BEGIN(ghost::scene)

const int page_side = 128; ///< Texels.
const int map_side = 32;   ///< Pages, at most, so that a row of them is the bits of a word.
const uint page_texels = page_side * page_side;

/// The pages are asked for at this many degrees of coarseness, and the finest that fits the pool is drawn.
const uint shadow_offers = 4;

struct ShadowMap {
    View view;
    ivec2 origin; ///< A sun's maps follow the camera over a fixed grid of pages. This is the first page's place in it.
    uint changed; ///< What its pages hold is of no use.
    uint unused;
};

/// A page has two layers: the casters that have never moved, and those with the others drawn over them.
const uint still_layer = 1, moving_layer = 2;

struct Page {
    uint map;   ///< Plus 1; 0 if the page is free.
    uint stale; ///< Layers.
    ivec2 place;
};

const uint offer_rows = shadow_offers * map_side, layer_rows = 2 * map_side, map_pages = map_side * map_side;

/// What a frame notes of a map, starting from zeros. A mask has a word for each row of pages.
struct MapNotes {
    SHARED_ARRAY(uint, wanted, offer_rows);
    SHARED_ARRAY(uint, stale, layer_rows);
    SHARED_ARRAY(uint, due, layer_rows);
    SHARED_ARRAY(uint, table, map_pages); ///< A page's number plus 1, then two bits: the layers that are due.
    uint listed;
    uvec3 unused;
};

/// And of them all.
struct ShadowNotes {
    uvec3 wipe_groups; ///< x counts the pages that are due.
    uint due_maps;
    SHARED_ARRAY(uint, wanted, shadow_offers);
    uint offer; ///< The one that was taken.
    uvec3 unused;
};

struct ShadowShot {
    Address maps;
    Address pages;
    Address depths; ///< For each page, its still layer and then its whole.
    Address notes;
    Address map_notes;
    /// `page_count` words for each offer, then as many for the free pages and for those that are due; then the maps
    /// that are due.
    Address lists;
    uint map_count;
    uint page_count;
    uint afresh;
    uint soft;        ///< Penumbras widen with distance.
    float coarseness; ///< The base-2 logarithm of a texel's width in pixels.
    uint unused;
};

struct StaleConstants {
    Address shot;
    Ranges moved;
};

SHARED_END
#endif
