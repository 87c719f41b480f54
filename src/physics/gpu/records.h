// What the GPU's solver keeps. Units are metres, seconds, kilograms and radians.
#ifndef PHYSICS_GPU_RECORDS_H
#define PHYSICS_GPU_RECORDS_H

#include "scene/scatter.h"

SHARED_BEGIN(ghost::physics::device)

// A shape is a word: its physics::Form, its matter, and above them the number of its hull, its mesh or its flock.
const uint box_form = 0, sphere_form = 1, capsule_form = 2, hull_form = 3, plane_form = 4, mesh_form = 5;
/// All but the first are made of grains: spheres that do not turn, and that act on the others of their flock.
const uint rigid_matter = 0, cloth_matter = 1, jelly_matter = 2, fluid_matter = 3;
const uint matter_shift = 3, number_shift = 5;

const uint grid_levels = 24;
const uint most_in_a_cell = 512;
const uint most_in_a_throng = 256; ///< Fast bodies in a cell. Any more look only a little way ahead.
const uint most_tried = 4096;      ///< The colliders that each of those tries, one by one.
const uint most_triangles = 2048;  ///< That one body meets of one mesh.
const uint mesh_contacts = 4;      ///< And the contacts that it has with it.
const uint most_neighbours = 96;   ///< Of a grain of fluid.
const uint grain_team = 8;         ///< The threads that share them.
const uint most_hits = 64;         ///< That a frame describes, of one flock.
const uint hit_lanes = 1024;       ///< Of the bodies that share one, only the hardest hit is described.
const float sleep_after = 0.5F;    ///< Seconds of calm.

/// How a body starts.
struct Seed {
    vec3 position;
    float mass; ///< 0 if it is left out.
    vec4 rotation;
    vec3 velocity;
    vec3 spin;
    vec3 size;
    uvec2 color; ///< Four halves.
    uint unused;
};

/// A body that has had a tick is `settled`: the impulses that are kept for its place are its own. One that has left the
/// range has `strayed`.
const uint newborn = 0, settled = 1, strayed = 2;

/// All that lasts from tick to tick, but for the impulses of its contacts. Zeros are no body.
struct Body {
    vec3 position; ///< Of its centre of mass.
    float mass;
    vec4 rotation;
    vec3 velocity;
    float calm; ///< For how long it has been slow.
    vec3 spin;
    float hit; ///< The speed of its hardest impact since it was last shown.
    vec3 position_before;
    uint life;
    vec4 rotation_before;
    vec3 size;
    float shown_hit;
    uvec2 color;
    uint hit_arm; ///< From its centre to where it was hit: 10 bits an axis, across the ball around it.
    uint name;    ///< By which others remember it, wherever it is kept. It is even.
};

/// A body or a collider, as one tick's collision detection sees it.
struct Solid {
    vec3 position;
    uint shape;
    vec4 rotation;
    vec3 halves;  ///< Of the box around it, or the scale of a mesh. Zero if it is not there.
    uint surface; ///< Two halves: friction and bounce.
    vec3 velocity;
    float margin;
};

struct Collider {
    Solid solid;
    vec3 spin;
    uint name; ///< As a body's, plus 1 if it is not as it was in the last tick.
};

const uint hull_vertices = 32, hull_faces = 60, hull_edges = 90, hull_sides = 8;

/// It just fits between -1 and 1, around its centre of mass.
struct Hull {
    vec3 center; ///< These two are in its mesh's units.
    uint vertex_count;
    vec3 halves;
    uint face_count;
    vec3 squares; ///< The means of x², y² and z² inside it.
    uint edge_count;
    SHARED_ARRAY(vec3, vertices, hull_vertices);
    SHARED_ARRAY(vec4, faces, hull_faces);  ///< A normal, and how many corners it has.
    SHARED_ARRAY(uvec2, loops, hull_faces); ///< Those corners, anticlockwise, a byte each.
    SHARED_ARRAY(uint, edges, hull_edges);  ///< Four bytes: its ends, and its two faces.
    uvec2 unused;
};

/// What a node's bodies have in common.
struct Traits {
    float friction;
    float bounce;
    float damping;
    uint sleeps;
    float least_hit;
    uint matter;
    uvec3 lattice;   ///< How many grains cloth or jelly has along each axis.
    vec3 spacing;    ///< And how far apart they are at rest.
    float stiffness; ///< From 0 to 1: of cloth against bending, and of jelly. A fluid's viscosity.
    uint pins;       ///< A bit for each corner of cloth that is held, and the next for the edge between the first two.
    SHARED_ARRAY(vec3, corners, 4); ///< Where they are held.
};

struct FlockRecord {
    Address bodies;
    Address lights; ///< Its forces.
    uint light_count;
    uint first; ///< Among all bodies.
    uint count;
    uint shape;
    Traits traits;
};

/// The limits that a tick has met.
const uint too_many_pairs = 1, too_crowded = 2, too_fine = 4, too_hasty = 8;

/// Zeros between ticks, but for `troubles`, `stirred` and `rested`.
struct Counters {
    uint pairs;
    uint collider_pairs; ///< Of those.
    uint fewer_pairs;    ///< At the second try, if there were too many.
    uint contacts;
    uint slots;
    uint levels;                             ///< A bit for each level of the grid that is in use,
    SHARED_ARRAY(uint, widest, grid_levels); ///< and the bits of the widest box on it.
    uint carried;                            ///< The contacts that were remembered from other arrays.
    uint troubles;
    uint stirred; ///< The ordinal of the last tick in which a body was awake,
    uint rested;  ///< and of the last that did nothing, if that has not been reported.
    uvec2 unused;
};

const uint mover_rows = 6, progress_rows = 3, contact_rows = 10, memory_rows = 3, grain_rows = 5;

/// What the passes that run once a tick need besides their constants. tick.glsl says what is in each array.
struct Tick {
    Address flocks;
    Address starts;
    Address colliders;
    Address hulls;
    Address meshes;
    Address deformed;
    vec3 gravity;
    float time;
    uint flock_count;
    uint listed; ///< The first so many colliders are tried by every body, and the rest are in the grid.
    float cell;  ///< Of the grid's lowest level.
    uint ordinal;
};

const uint first_pass = 1, last_pass = 2, has_grains = 4;
const uint may_rest = 8; ///< Nothing that acts on the bodies has changed for `sleep_after`.

struct TickConstants {
    Address tick;
    Address counters;
    Address grid;
    Address solids;
    Address pairs;
    Address ranges;
    Address partners;
    Address movers;
    Address progress;
    Address contacts;
    Address kicks;
    Address grains;
    uint bodies;
    uint things; ///< Bodies, and then colliders.
    uint capacity;
    uint flags;
    float seconds;
    float substep;
    uint first_grain; ///< Grains are the last of the bodies.
    uint buckets;
};

struct SpawnConstants {
    Address seeds;
    Address bodies;
    vec3 center; ///< Of mass, in a shape of size 1.
    uint count;
    uint first_name;
    uint unused;
};

/// One flock's part of some of a tick's arrays.
struct Recollection {
    Address ranges;
    Address partners;
    Address memory;
    Address grains; ///< Or 0.
    uint capacity;
    uint places; ///< Of a batch.
};

struct CarryConstants {
    Recollection from;
    Recollection to;
    Address counters;
    uint count;
    uint unused;
};

struct WidenConstants {
    Address from;
    Address to;
    uint count;
    uint old_places; ///< Of a batch.
    uint places;
    uint unused;
};

struct Sighting {
    vec3 position;
    uint body; ///< Or `absent`.
    vec4 rotation;
    vec3 velocity;
    float hit;
    vec3 hit_point;
    uint unused;
};

/// What comes back of a flock. The hardest hits follow it, and then the watched bodies.
struct Census {
    uint alive;
    uint awake;
    uint hits;
    uint lost;
    uint first_lost; ///< With every bit flipped.
    uint troubles;   ///< These two are of the Counters.
    uint rested;
    uint unused;
};

struct ShowConstants {
    Address bodies;
    Address locals;
    Address census; ///< Or 0. `hit_lanes` words follow it, each a hit's speed and body.
    Address report;
    Address watched;
    Address counters; ///< Or 0, if another flock tells of their troubles.
    vec3 center;
    float share;
    vec3 halves; ///< These and `center` are its hull's.
    uint unused;
    uint count;
    uint watched_count;
    float least_hit;
    uint sleeps;
};

struct SkinConstants {
    Address bodies;
    Address meshes;
    Address deformed;
    Address neighbours; ///< This and the next are those of a fluid's first grain, or 0 before it has had a tick.
    Address grains;
    uvec3 lattice;
    uint mesh;
    uint first;  ///< Among all bodies.
    uint stride; ///< From one of a grain's neighbours to the next.
    float share;
    uint unused;
};

SHARED_END
#endif
