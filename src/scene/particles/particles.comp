// Steps the particles of every emitter, a thread each, and writes them as the elements of their objects.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "scene/forces.glsl"
#include "scene/particles/constants.h"
#include "scene/trace.glsl"

layout(local_size_x = list_group) in;
CONSTANTS(ParticleConstants);

READ_BUFFER(Jobs, EmitterJob);
BUFFER_(readonly, Sources, Source, 8);
WRITE_BUFFER(Particles, Particle);
WRITE_BUFFER(LocalsOut, Local);

uint job_index;
#define JOB Jobs(constants.jobs).at[job_index]

const float tick_seconds = 1.0 / ticks_a_second;

// From 0 to 1 (Jarzynski and Olano, "Hash Functions for GPU Rendering").
vec4 random(uvec4 v) {
    v = v * 1664525u + 1013904223u;
    [[unroll]] for (int round = 0; round < 2; ++round) {
        v.x += v.y * v.w;
        v.y += v.z * v.x;
        v.z += v.x * v.y;
        v.w += v.y * v.z;
        v ^= v >> 16;
    }
    return vec4(v >> 8) / 16777216.0;
}

vec3 any_way(vec2 dice) {
    const float y = 2.0 * dice.x - 1.0;
    return vec3(vec2(cos(2.0 * pi * dice.y), sin(2.0 * pi * dice.y)) * sqrt(1.0 - y * y), y).xzy;
}

// `share` is how far through the frame's ticks it is.
Particle born(uint number, float share) {
    const vec4 place = random(uvec4(number, JOB.breed.seed, 0, 0)),
               motion = random(uvec4(number, JOB.breed.seed, 1, 0));
    const Source source = Sources(JOB.sources).at[number % JOB.source_count];
    return Particle(mix(source.from, source.to, share) + (place.xyz - 0.5) * JOB.breed.area, 0.0,
                    JOB.breed.velocity + any_way(motion.xy) * (JOB.breed.scatter * pow(motion.z, 1.0 / 3.0)),
                    JOB.breed.life * (1.0 - JOB.breed.variety * place.w));
}

struct Impact {
    float share; // Of the way; over 1 if there is none.
    vec3 position;
    vec3 normal;
    vec3 carry; // How far the surface there has come since the last frame.
};

// If `catching_up`, the particle starts from where it was against each blocker before that moved.
Impact first_impact(vec3 from, vec3 to, bool catching_up) {
    Impact impact = Impact(1.0001, to, vec3(0), vec3(0));
    for (uint next = 0; next < JOB.instance_count; ++next) {
        Instances blocker = Instances(JOB.instances);
        const uint index = min(next, JOB.instance_count - 1);
        const uint flags = blocker.at[index].flags;
        const bool moved = blocker.at[index].stamp == JOB.moved && blocker.at[index].flags_before != 0;
        const vec4 sphere = blocker.at[index].sphere;
        const float reach = distance(from, to) + (moved ? distance(blocker.at[index].sphere_before, sphere) : 0.0);
        if ((flags & (is_shape | is_sprite)) != is_shape || distance(to, sphere.xyz) > sphere.w + reach) {
            continue;
        }
        const MeshRecord mesh = Meshes(constants.meshes).at[blocker.at[index].mesh];
        if (mesh.poses != 0 && (mesh.flags & mesh_raised) == 0) {
            continue;
        }
        const Affine world = blocker.at[index].world;
        const Affine before = moved ? blocker.at[index].world_before : world;
        const vec3 start = move_back(catching_up ? before : world, from);
        const vec3 along = move_back(world, to) - start;
        float share = impact.share;
        vec3 normal = vec3(0);
        trace_mesh(mesh, Vertices(mesh.poses != 0 ? constants.deformed + 16ul * mesh.first_vertex : mesh.vertices),
                   start, along, share, normal);
        if (share < impact.share) {
            const vec3 own = start + along * share;
            normal = move_vector(cofactors(world),
                                 dot(normal, along) < 0.0 != ((flags & is_mirrored) != 0) ? normal : -normal);
            impact = Impact(share, move_point(world, own), safe_normalize(normal, vec3(0, 1, 0)),
                            move_point(world, own) - move_point(before, own));
        }
    }
    return impact;
}

void fly(inout Particle particle, float seconds, uint tick) {
    vec3 push = JOB.breed.gravity;
    for (uint next = 0; next < JOB.light_count; ++next) {
        push += push_of(Lights(JOB.lights).at[min(next, JOB.light_count - 1)], particle.position,
                        JOB.step.time + float(tick) * tick_seconds);
    }
    const vec3 before = particle.velocity;
    particle.velocity = (before + push * seconds) * exp(-JOB.breed.drag * seconds);
    particle.age += seconds;
    vec3 way = (before + particle.velocity) * (0.5 * seconds);
    // After an impact it goes on for the rest of the tick, which lets it slide.
    for (int leg = 0; leg < 2; ++leg) {
        const Impact impact = first_impact(particle.position, particle.position + way, tick == 0 && leg == 0);
        const float clearance = 1e-3 + 1e-6 * length(impact.position);
        particle.position = impact.position + impact.normal * clearance;
        if (impact.share > 1.0) {
            break;
        }
        const vec3 carried = impact.carry / (float(JOB.step.ticks) * tick_seconds);
        const vec3 relative = particle.velocity - carried;
        const float into = max(-dot(relative, impact.normal), 0.0);
        const vec3 sliding = relative + impact.normal * into;
        const float grip = JOB.breed.friction * into * (1.0 + JOB.breed.bounce) / max(length(sliding), 1e-9);
        particle.velocity = carried + sliding * max(1.0 - grip, 0.0) + impact.normal * (into * JOB.breed.bounce);
        particle.life = JOB.breed.dies != 0 ? 0.0 : particle.life;
        way = (particle.velocity - carried) * (seconds * (1.0 - impact.share));
    }
    particle.life = length(particle.position) + length(particle.velocity) < 1e12 ? particle.life : 0.0;
}

// Rodrigues's formula.
vec3 turned(vec3 v, vec3 axis, float angle) {
    return mix(axis * dot(axis, v), v, cos(angle)) + cross(axis, v) * sin(angle);
}

Local look_of(Particle particle, uint place) {
    if (!(particle.age < particle.life)) {
        return Local(Affine(vec4(0), vec4(0), vec4(0)), vec4(0), vec4(0));
    }
    const float lead = min(JOB.step.lead, particle.age);
    const float age = particle.age - lead;
    const vec4 dice = random(uvec4(place, JOB.breed.seed, 2, floatBitsToUint(particle.life)));
    const float size =
        mix(JOB.breed.sizes.x, JOB.breed.sizes.y, age / particle.life) * (1.0 - JOB.breed.variety * dice.z);
    const vec3 streak = particle.velocity * JOB.breed.streak;
    const vec3 axis = any_way(dice.xy);
    const float angle = JOB.breed.spin != 0.0 ? 2.0 * pi * fract(dice.w + JOB.breed.spin * age) : 0.0;
    mat3 axes = mat3(turned(vec3(size, 0, 0), axis, angle), turned(vec3(0, size, 0), axis, angle),
                     turned(vec3(0, 0, size), axis, angle));
    if (JOB.breed.is_sprite != 0) {
        // A streak too short to see still turns a sprite.
        axes[1] = streak + (JOB.breed.spin != 0.0 ? normalize(cross(axis, axes[1] + 1e-9)) * (0.01 * size) : vec3(0));
    } else if (streak != vec3(0)) {
        const vec3 up = safe_normalize(streak, vec3(0, 1, 0));
        const vec3 right = normalize(cross(up, abs(up.z) < 0.9 ? vec3(0, 0, 1) : vec3(1, 0, 0)));
        axes = mat3(right * size, up * size + streak, cross(right, up) * size);
    }
    const vec3 position = particle.position - particle.velocity * lead - 0.5 * streak;
    return Local(size > 0.0 ? from_columns(axes[0], axes[1], axes[2], position) : Affine(vec4(0), vec4(0), vec4(0)),
                 mix(JOB.breed.first_color, JOB.breed.last_color, age / particle.life), vec4(0));
}

void main() {
    if (ITEM >= constants.items) {
        return;
    }
    job_index = find_start(constants.starts, constants.job_count, ITEM);
    const uint place = ITEM - Words(constants.starts).at[job_index];
    const Step step = JOB.step;
    const uint turn = (place + JOB.count - step.first_place) % JOB.count;
    const float birth = turn < step.burst ? 0.0 : step.first_birth + float(turn - step.burst) * step.interval;
    const uint birth_tick = turn < step.burst + step.flow ? min(uint(birth * ticks_a_second), step.ticks - 1) : absent;
    Particle particle = Particles(JOB.particles).at[place];
    particle.life = place < JOB.kept ? particle.life : 0.0;
    for (uint tick = 0; tick < step.ticks; ++tick) {
        float seconds = tick_seconds;
        if (tick == birth_tick) {
            particle = born(step.first_number + turn, birth * ticks_a_second / float(step.ticks));
            seconds = max(float(tick + 1) * tick_seconds - birth, 0.0);
        }
        if (particle.age < particle.life) {
            fly(particle, seconds, tick);
        }
    }
    Particles(JOB.particles).at[place] = particle;
    LocalsOut(constants.locals).at[JOB.first_local + place] = look_of(particle, place);
}
