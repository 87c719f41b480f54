// What every pass of the rasteriser includes. A target says what is drawn and where it goes, by defining these:
//
//     uint view_count();
//     View view_at(uint view);
//     bool takes(uint flags);                                 Whether it draws such an instance at all.
//     bool draws_back(uint flags);
//     uint judge_instance(uint view, vec4 sphere, Extent extent, uint flags, uint meshlets);       0 to cull it.
//     bool shows_meshlet(uint view, vec4 sphere, Extent extent, uint flags, uint verdict);
//     bool shows_block(uint view, ivec2 corner, float depth, uint flags);
//     void put(uint view, ivec2 pixel, float depth, uint64_t id, uint flags);
//
// A target that is the camera's picture can be drawn in tiles. Under TILES one thread has the pixel to itself, and
// calls `put` between these:
//
//     void open_pixel(ivec2 pixel);
//     void close_pixel(ivec2 pixel);
#ifndef SCENE_RASTER_TARGET_GLSL
#define SCENE_RASTER_TARGET_GLSL

#extension GL_EXT_shader_atomic_int64 : require

#include "scene/raster/constants.h"
#include "scene/records.glsl"

CONSTANTS(RasterConstants);

#include "scene/shot.glsl"

#if defined(SHADOW)
#include "scene/shadows/target.glsl"
#elif defined(LAYERS)
#include "scene/layers/target.glsl"
#else
#include "scene/raster/opaque.glsl"
#endif

BUFFER_(, Entries, Entry, 4);
WRITE_BUFFER(Larges, Triangle);

uint bin_of(ivec2 pixel) {
    return pixel.y / block_side * ((int(SHOT.view.size.x) + block_side - 1) / block_side) + pixel.x / block_side;
}

#endif
