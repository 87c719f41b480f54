// Writes a flock's bodies as the elements of its object, and counts them. The variant REPORT runs after that, and
// writes what goes back to the graph.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "physics/gpu/common.glsl"

CONSTANTS(ShowConstants);
WRITE_BUFFER(LocalsOut, Local);
WRITE_BUFFER(Censuses, Census);
WRITE_BUFFER(Sightings, Sighting);

#define CENSUS Censuses(constants.census).at[0]
const uint census_bytes = 32;
// The speed of the hardest hit in a lane, above that body's number.
#define HARDEST(lane) WordsOut(constants.census + census_bytes).at[lane]
const uint number_bits = 21;

// As it is drawn, between two ticks.
Sighting sight(Body body, uint number) {
    const bool still = constants.share >= 1.0 || body.rotation == body.rotation_before;
    const vec4 before = dot(body.rotation_before, body.rotation) < 0.0 ? -body.rotation_before : body.rotation_before;
    const vec4 rotation = still ? body.rotation : normalize(mix(before, body.rotation, constants.share));
    const vec3 position = body.position + (body.position_before - body.position) * (1.0 - constants.share);
    const bool asleep = constants.sleeps != 0 && body.calm >= sleep_after;
    const vec3 arm = vec3(uvec3(body.hit_arm) >> uvec3(0, 10, 20) & 1023) / 511.0 - 1.0;
    return Sighting(position - turning(rotation) * (constants.center * body.size), body.mass != 0.0 ? number : absent,
                    rotation, asleep ? vec3(0) : body.velocity, body.shown_hit,
                    position + arm * length(body.size * constants.halves), 0);
}

#ifdef REPORT
shared uint reaching[33]; // For each bit, how many lanes reach the threshold that is tried; then how many are taken.
shared uint hardest[most_hits];

// For the first workgroup: the bodies of the lanes that were hit hardest, a thread each, in no order.
uint take_hardest() {
    const uint own = gl_LocalInvocationIndex, share = hit_lanes / most_hits;
    uint lanes[share];
    [[unroll]] for (uint at = 0; at < share; ++at) {
        lanes[at] = HARDEST(at * most_hits + own);
        HARDEST(at * most_hits + own) = 0;
    }
    const bool too_many = CENSUS.hits > most_hits;
    hardest[own] = absent;
    reaching[min(own, 32)] = 0;
    barrier();
    uint threshold = 0;
    for (int bit = too_many ? 31 : -1; bit >= 0; --bit) {
        uint count = 0;
        [[unroll]] for (uint at = 0; at < share; ++at) { count += uint(lanes[at] >= (threshold | 1u << bit)); }
        count = subgroupAdd(count);
        if (subgroupElect()) {
            atomicAdd(reaching[bit & 31], count);
        }
        barrier();
        threshold |= reaching[bit & 31] >= most_hits ? 1u << bit : 0;
    }
    [[unroll]] for (uint at = 0; at < share; ++at) {
        if (lanes[at] >= max(threshold, 1)) {
            hardest[atomicAdd(reaching[32], 1) % most_hits] = lanes[at] & ((1u << number_bits) - 1);
        }
    }
    barrier();
    return hardest[own];
}

void main() {
    const uint place = ITEM;
    uint number = absent;
    if (gl_WorkGroupID.x == 0) {
        number = take_hardest();
    } else if (place < most_hits + constants.watched_count) {
        number = Words(constants.watched).at[place - most_hits];
    } else {
        return;
    }
    Sighting sighting = Sighting(vec3(0), absent, vec4(0, 0, 0, 1), vec3(0), 0.0, vec3(0), 0);
    if (number < constants.count) {
        sighting = sight(Bodies(constants.bodies).at[number], number);
    }
    Sightings(constants.report + census_bytes).at[place] = sighting;
    if (place == 0) {
        Census census = CENSUS;
        if (constants.counters != 0) {
            census.troubles = atomicExchange(CountersOut(constants.counters).at[0].troubles, 0);
            census.rested = atomicExchange(CountersOut(constants.counters).at[0].rested, 0);
        }
        Censuses(constants.report).at[0] = census;
        CENSUS = Census(0, 0, 0, 0, 0, 0, 0, 0);
    }
}
#else
shared uint counts; // A byte each: alive, awake and hit.

void show(uint number) {
    const Body body = Bodies(constants.bodies).at[number];
    const Sighting seen = sight(body, number);
    const mat3 axes = turning(seen.rotation);
    const vec3 size = body.mass != 0.0 ? body.size : vec3(0);
    if (constants.locals != 0) {
        LocalsOut(constants.locals).at[number] =
            Local(from_columns(axes[0] * size.x, axes[1] * size.y, axes[2] * size.z, seen.position),
                  vec4(unpackHalf2x16(body.color.x), unpackHalf2x16(body.color.y)), vec4(0));
    }
    if (constants.census == 0) {
        return;
    }
    const bool alive = body.mass != 0.0, hit = alive && body.hit > constants.least_hit;
    atomicAdd(counts,
              uint(alive) | uint(alive && (constants.sleeps == 0 || body.calm < sleep_after)) << 8 | uint(hit) << 16);
    if (hit) {
        atomicMax(HARDEST(number % hit_lanes),
                  uint(clamp(192.0 * log2(1.0 + body.hit), 1.0, 2047.0)) << number_bits | number);
    }
    if (body.hit != 0.0 || body.shown_hit != 0.0) {
        Bodies(constants.bodies).at[number].shown_hit = body.hit;
        Bodies(constants.bodies).at[number].hit = 0.0;
    }
    if (body.life == strayed) {
        atomicAdd(CENSUS.lost, 1);
        atomicMax(CENSUS.first_lost, ~number);
    }
}

void main() {
    if (gl_LocalInvocationIndex == 0) {
        counts = 0;
    }
    barrier();
    if (ITEM < constants.count) {
        show(ITEM);
    }
    barrier();
    if (gl_LocalInvocationIndex == 0 && counts != 0) {
        atomicAdd(CENSUS.alive, counts & 255);
        atomicAdd(CENSUS.awake, counts >> 8 & 255);
        atomicAdd(CENSUS.hits, counts >> 16);
    }
}
#endif
