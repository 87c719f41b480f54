// What a scene keeps on the GPU. Lengths are metres, y is up, and a light or a camera looks along its -z.
#ifndef SCENE_RECORDS_H
#define SCENE_RECORDS_H

#include "gpu/shared.h"

#ifdef __cplusplus
#include <array>
#define SHARED_ARRAY(Type, name, count) std::array<Type, count> name
#define SHARED_FUNCTION constexpr
#else
#define SHARED_ARRAY(Type, name, count) Type name[count]
#define SHARED_FUNCTION
#endif

SHARED_BEGIN(ghost::scene)

const uint absent = 0xffffffffU;

/// The first three rows of a matrix.
struct Affine {
    vec4 x, y, z;
};

// Meshes

const uint meshlet_triangles = 64;

struct Vertex {
    vec3 position;
    uint normal; ///< Octahedral, in two signed 16-bit parts.
};

struct Attributes {
    vec2 uv;
    vec2 second_uv;
    uint tangent; ///< As a normal, with the lowest bit set if it is left-handed. 0 if it is to follow the uv.
    uint color;   ///< Four bytes, each the square root of a linear value.
};

struct Meshlet {
    vec4 sphere;
    uint cone; ///< Four signed bytes: the axis of its normals, and meshoptimizer's cutoff.
    uint first_triangle;
    uint triangles;
    uint unused;
};

struct Lod {
    uint first_meshlet;
    uint meshlets;
    float error; ///< How far it strays from the finest.
    uint unused;
};

/// A box of a tree over the finest meshlets. They lie depth first, so its first child follows it.
struct Branch {
    vec3 low;
    uint after; ///< The next that is not inside it.
    vec3 high;
    uint meshlet; ///< `absent` unless it is a leaf.
};

/// The joints that move a vertex: four numbers and four weights, of 16 bits each.
struct Skin {
    uvec2 joints;
    uvec2 weights;
};

/// How far a morph target moves a vertex.
struct Morph {
    vec3 position;
    vec3 normal;
};

const uint mesh_closed = 1;  ///< It has no rim, so its back faces add nothing to a shadow.
const uint mesh_colored = 2; ///< Its vertices' colours are not all white.
const uint mesh_flat = 4;    ///< Each triangle is shaded as a facet.
const uint mesh_raised = 8;  ///< It is deformed only along y, so that its tree is still of use.

struct MeshRecord {
    Address vertices;
    Address attributes;
    Address triangles; ///< Three vertex numbers each, for every level of detail.
    Address meshlets;
    Address lods;   ///< The finest first.
    uint lod_count; ///< 0 while there is nothing to draw.
    uint flags;
    vec4 sphere;
    Address tree;
    uint version; ///< Changes with its shape.
    uint vertex_count;
    uint poses;        ///< How many deformed copies of its vertices it has, one after another,
    uint first_vertex; ///< and where the first is among all such.
    vec2 rise;         ///< The least and the most that a raised mesh adds to y.
};

// Materials

struct TextureRecord {
    ReadImage image;
    uint premultiplied;
    ReadImage blurs; ///< Of a panorama.
    uint unused;
};

struct MapRecord {
    uint texture;
    uint how; ///< A sampler of gpu/bindless.glsl, plus `on_second_uv`.
    vec3 u;   ///< The rows that take (u, v, 1) to the texture.
    vec3 v;
};
const uint on_second_uv = 256;
const uint clamping = 8, repeating = 9, mirroring = 10; ///< The anisotropic samplers.
const uint first_nearest = 4;                           ///< Those that do not filter, in the same order.
/// For a map whose two axes wrap differently, and so has a sampler that repeats. Those for v are the next bits up.
const uint clamps_u = 1U << 9, mirrors_u = 1U << 11;

// As in glTF, roughness is in green, metal in blue and occlusion in red, so that one texture can hold all three.
const uint color_map = 0, metallic_map = 1, roughness_map = 2, normal_map = 3, emissive_map = 4, occlusion_map = 5;
const uint map_count = 6;

// The flags of a material, an object and an instance, which has those of both.
const uint is_shape = 1U << 0;
const uint is_light = 1U << 1;
const uint casts_shadow = 1U << 2;
const uint is_masked = 1U << 3;
const uint is_blended = 1U << 4;
const uint is_double_sided = 1U << 5;
const uint is_unlit = 1U << 6;
const uint is_mirrored = 1U << 7;
const uint has_moved = 1U << 8; ///< Since the scene was laid out.
const uint is_closed = 1U << 9;
const uint is_additive = 1U << 10; ///< Blended, and hides nothing.
/// It faces each view. Its x axis gives its width, and its y axis the streak that it is drawn out along.
const uint is_sprite = 1U << 11;
const uint is_deformed = 1U << 12;  ///< Its vertices have left their meshlets' bounds, and their tangents.
const uint has_shader = 1U << 13;   ///< A user's.
const uint is_posed = 1U << 14;     ///< It appears once, as the element of its spread that its parent's picks.
const uint is_driven = 1U << 15;    ///< A pass writes its spread.
const uint was_reshaped = 1U << 16; ///< By the update that last moved it.

struct MaterialRecord {
    vec4 color; ///< Linear, with straight alpha.
    vec3 emissive;
    float metallic;
    float roughness;
    float normal_scale;
    float occlusion;
    float cutoff;
    uint flags;
    uint maps;    ///< A bit for each that it has.
    uint version; ///< Changes with what its mask cuts out.
    uint shader;  ///< Its id, if it has one. Then its maps are for that alone.
    SHARED_ARRAY(MapRecord, map, map_count);
    uint parameters; ///< The number of the shader's first block of uniforms. The second is for the time that it
    float fading;    ///< is faded from, and this is the share of that.
    /// If not 0, the material is glTF's older kind, and this is its specular colour and glossiness in four bytes. Its
    /// colour is then the diffuse one, and its metallic map multiplies these four.
    uint specular;
    uint unused;
};

const uint parameter_bytes = 1024; ///< Of a block.

// Objects

const uint sun_light = 0, point_light = 1, spot_light = 2, ambient_light = 3;
const uint decal = 4; ///< It is placed and found as a light is.
/// So are forces. Their strength is their `cos_outer`, and turbulence changes at the pace of its `cos_inner`.
const uint wind_force = 5, attracting_force = 6, vortex_force = 7, turbulent_force = 8;

/// One element of an object's spread.
struct Local {
    Affine transform;
    vec4 color;  ///< Linear. It multiplies those below it, and a light's holds its intensity.
    vec4 traits; ///< Of a light: its range, its radius, and the cosines of its inner and outer half angles.
};

struct ObjectRecord {
    uint first_local;
    uint count;
    uint flags;
    uint mesh;     ///< Or the kind of light.
    uint material; ///< Or a light's gobo, which is a texture.
    uvec3 unused;
};

/// One way in which an object is reached from a scene's root. It has `capacity` instances for each of its parent's.
struct Placement {
    uint object;
    uint parent;
    uint capacity;
    uint first_light;
    uint first_shadow_map;
};

struct Instance {
    vec4 sphere;
    uint flags; ///< 0 in a place that is not in use.
    uint mesh;
    uint material;
    float scale; ///< The most that it stretches a length.
    Affine world;
    vec4 color;
    /// These are as they were before the scene's update number `stamp`, which is the last that moved it.
    Affine world_before;
    vec4 sphere_before;
    uint flags_before;
    uint stamp;
    uint version;      ///< Of its mesh and its mask.
    uint first_vertex; ///< If it is deformed.
    uint element;      ///< Of its object's spread.
    uvec3 unused;
};

struct Light {
    vec3 position;
    float range; ///< 0 if it is off.
    vec3 color;
    uint kind;
    vec3 direction;
    float radius; ///< Of a sun, the tangent of its angular radius.
    vec3 right;
    float cos_outer;
    float cos_inner;
    uint gobo;
    uint first_shadow_map;
    float opacity;
};

/// A camera, or a light's. A point at (x, y, z) in view space, with y down and z ahead, is at the pixel
/// `center + focal * (x, y) / z`, or without the division if the view is parallel. Nearer is a greater depth.
struct View {
    Affine to_view;
    vec2 center;
    vec2 size;
    float focal;
    float near;
    float far;
    uint parallel;
    vec2 depth; ///< The depth is `depth.x / z`, or `depth.x * z + depth.y` if the view is parallel.
    vec2 unused;
};

/// Some ranges of an array, taken as one run of items.
struct Ranges {
    Address starts; ///< For each range, the items before it.
    Address firsts; ///< And where it is in the array.
    uint count;
    uint items;
};

SHARED_END
#endif
