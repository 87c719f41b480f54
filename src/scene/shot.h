// All that the passes of one camera's picture share.
#ifndef SCENE_SHOT_H
#define SCENE_SHOT_H

#include "scene/air/constants.h"
#include "scene/indirect/constants.h"
#include "scene/layers/constants.h"
#include "scene/place.h"
#include "scene/rays/constants.h"
#include "scene/shadows/constants.h"
#include "scene/texture.h"

SHARED_BEGIN(ghost::scene)

/// A pixel of the visibility buffer is a depth in this many bits, then an instance, then a triangle of its mesh; or 0.
/// Nothing in it depends on the order of drawing, so surfaces that tie give the same picture on every run.
const uint depth_bits = 26;
const uint id_bits = 64 - depth_bits;

/// Level n of the pyramid has the farthest depth in each square of `pyramid_cell << n` pixels.
const uint pyramid_cell = 8;
const uint pyramid_levels = 5;
const uint pyramid_group = 1U << (pyramid_levels - 1);

/// The pyramid is stored a workgroup's square after another, each with all its levels.
const uint pyramid_square = pyramid_cell * pyramid_group;
const uint pyramid_stride = (4 * pyramid_group * pyramid_group) / 3;

/// Lights are found by column, row and slice: each is a line of bits, one for every light that reaches into it.
const uint light_cell = 16;
const uint light_slices = 256;
const uint light_kind_lines = 3;

struct Fog {
    vec3 color;
    float density;  ///< A metre, at y = 0.
    float thinning; ///< A metre of height.
};

struct Shot {
    View view;
    View view_before; ///< That of `pyramid_before`.
    View past_view;   ///< That of the picture that anti-aliasing leans on.
    vec4 background;  ///< Linear and premultiplied.
    vec3 focus;       ///< Where a sun's shadows are finest.
    float lod_error;  ///< Pixels.

    Address meshes;
    Address materials;
    Address textures;
    Address instances;
    Address lights;
    Address deformed;        ///< Vertices.
    Address deformed_before; ///< As they were before they last changed.
    Address parameters;      ///< Of surface shaders.
    Address visibility;
    Address pyramid;
    Address pyramid_before; ///< 0 if there is none.
    Address light_masks;
    RayShot rays;
    SurfelShot surfels;
    ProbeShot probes;
    ShadowShot shadows;
    LayerShot blended;

    uint instance_count;
    uint light_count;
    uint triangle_bits;
    uint stamp;           ///< Of the scene's last update.
    uint culls;           ///< 0 draws every meshlet, to show that culling changes nothing.
    uint pattern;         ///< Varies the noise of what is sampled.
    uint decals;          ///< Whether there are any.
    uint unlit_scene;     ///< It has no lights.
    float backdrop_focal; ///< The view's, were it not parallel.
    float occlusion_radius;
    Fog fog;
    uint moved;  ///< The stamp of the instances that have moved since the past, or `absent`.
    vec2 jitter; ///< How far the view's centre has been moved, in its pixels.
    AirShot air;
};

/// For a pass that needs no more.
struct ShotConstants {
    Address shot;
};

struct PixelConstants {
    Address shot;
    WriteImage target;
    uint unused;
};

SHARED_END
#endif
