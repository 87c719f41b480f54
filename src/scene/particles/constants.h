#ifndef SCENE_PARTICLES_CONSTANTS_H
#define SCENE_PARTICLES_CONSTANTS_H

#include "scene/scatter.h"

SHARED_BEGIN(ghost::scene)

const float ticks_a_second = 60.0F;

/// It lives while its age is under its life, so zeros are dead.
struct Particle {
    vec3 position;
    float age;
    vec3 velocity;
    float life;
};

/// Where particles start. One that has moved gives birth along its way.
struct Source {
    vec3 from;
    vec3 to;
};

/// What an emitter's particles are like.
struct Breed {
    vec3 area; ///< The sides of a box around each source.
    float scatter;
    vec3 velocity;
    float life;
    vec3 gravity;
    float drag;
    vec4 first_color; ///< Linear.
    vec4 last_color;
    vec2 sizes;
    float variety; ///< The share by which lives and sizes may fall short.
    float streak;
    float spin;
    float bounce;
    float friction;
    uint dies; ///< On meeting a blocker.
    uint seed;
    uint is_sprite;
};

/// What one frame does to them. Births take the places of a ring in turn: the burst, and then the steady flow.
struct Step {
    uint ticks;
    uint first_place;
    uint first_number; ///< The low bits of how many were born before.
    uint burst;
    uint flow;
    float first_birth; ///< Of the flow, in seconds from the start of the first tick.
    float interval;
    float lead; ///< Seconds by which the last tick is ahead of the frame.
    float time;
};

struct EmitterJob {
    Address particles;
    Address sources;
    Address instances; ///< This and the next are of its blockers and forces.
    Address lights;
    uint count;
    uint first_local;
    uint source_count;
    uint instance_count;
    uint light_count;
    uint moved; ///< The stamp of the blockers that have moved since the last tick, or `absent`.
    Breed breed;
    Step step;
    uint kept; ///< The places that were in the ring at the last step. What is in any other is dead.
    uvec2 unused;
};

struct ParticleConstants {
    Address jobs;
    Address starts;
    Address locals;
    Address meshes;
    Address deformed;
    uint job_count;
    uint items;
};

SHARED_END
#endif
