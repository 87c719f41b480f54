// One substep of every body: sums its contacts' kicks, and moves it. The first pass only works out what to expect.
// The variant FINISH is the last substep. It also keeps the result, and leaves the grid and the counters empty.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "physics/gpu/grid.glsl"

const float fastest = 500.0, fastest_spin = 200.0;
const float range_limit = 1e5; // physics::reach
// A sleeper stays where it is, and its speeds fade at this rate. What is left of them shows that it is being pushed.
const float drowsing = 60.0;

float stirring_speed(vec3 push) { return 0.25 * length(push) / drowsing + 0.002; }

vec4 turned(vec4 q, vec3 turn) {
    const float angle = length(turn);
    // The hardware's sine is too coarse near 0.
    const vec4 by =
        vec4(turn * (angle < 0.1 ? 0.5 - angle * angle / 48.0 : sin(0.5 * angle) / angle), cos(0.5 * angle));
    const vec4 product = vec4(by.w * q.xyz + q.w * by.xyz + cross(by.xyz, q.xyz), by.w * q.w - dot(by.xyz, q.xyz));
    return angle > 0.0 ? normalize(product) : q;
}

#ifdef FINISH
// From one of its bodies to the middle of a contact's nearest points.
vec3 arm_to(uint number, uint thing) {
    const uvec2 ends = ENDS(number).xy;
    const vec4 gaps = CONTACT(number, gaps_row), apart = CONTACT(number, offset_row);
    const vec4 nearest = vec4(lessThanEqual(gaps, vec4(3.0 * apart.w - most(-gaps))));
    const vec3 arm = nearest *
                     mat3x4(CONTACT(number, arms_row), CONTACT(number, arms_row + 1), CONTACT(number, arms_row + 2)) /
                     max(sum(nearest), 1.0);
    return thing == ends.x ? arm : arm + apart.xyz + PROGRESS(ends.x, travel_row).xyz - PROGRESS(thing, travel_row).xyz;
}

// As Body has it: the mean over the contacts that hit so hard.
uint hit_arm_of(uint thing, float hit) {
    const uvec2 range = RANGE(thing);
    const float radius = length(SOLID(thing).halves);
    uvec4 sums = uvec4(0);
    UNORDERED for (uint next = 0; next < range.y; ++next) {
        const uint slot = range.x + min(next, range.y - 1);
        if (KICK(slot, 1).w == floatBitsToInt(hit)) {
            sums += uvec4(round(511.0 * clamp(arm_to(PARTNER(slot).y, thing) / radius + 1.0, 0.0, 2.0)), 1);
        }
    }
    const uvec3 mean = sums.xyz / max(sums.w, 1);
    return mean.x | mean.y << 10 | mean.z << 20;
}

void finish(uint thing, vec3 velocity, vec4 spin, vec3 travel, vec3 turn, float hit) {
    const uint flock = find_start(TICK.starts, TICK.flock_count, thing);
    Bodies bodies = Bodies(FLOCK(flock).bodies);
    const uint own = thing - FLOCK(flock).first;
    Body body = bodies.at[own];
    if (body.mass == 0.0) {
        return;
    }
    const vec4 push = PROGRESS(thing, push_row);
    const float kept = exp(-FLOCK(flock).traits.damping * constants.seconds);
    body.position_before = body.position;
    body.rotation_before = body.rotation;
    body.position += travel;
    body.rotation = thing >= constants.first_grain ? GRAIN(thing, frame_row) : turned(body.rotation, turn);
    body.velocity = no_longer(velocity * kept, fastest);
    body.spin = no_longer(spin.xyz * kept, fastest_spin);
    if (thing < constants.first_grain && hit > max(body.hit, FLOCK(flock).traits.least_hit)) {
        body.hit_arm = hit_arm_of(thing, hit);
    }
    body.hit = max(body.hit, hit);
    body.life = settled;
    if (spin.w != 0.0 && COUNTERS.stirred != TICK.ordinal) {
        COUNTERS.stirred = TICK.ordinal;
    }
    if (thing < constants.first_grain && spin.w != 0.0) { // Grains never sleep.
        const bool slow =
            spin.w != stirring && length(velocity) + length(spin.xyz) * push.w < 0.5 * stirring_speed(push.xyz);
        body.calm = slow && body.calm < sleep_after ? body.calm + constants.seconds : 0.0;
    }
    if (!all(lessThanEqual(abs(body.position), vec3(range_limit))) ||
        !(dot(body.rotation, body.rotation) + length(velocity) + length(spin.xyz) < 1e30)) {
        body.position = body.position_before;
        body.rotation = body.rotation_before;
        body.velocity = body.spin = vec3(0);
        body.mass = 0.0;
        body.life = strayed;
    }
    bodies.at[own] = body;
}

void tidy(uint thing) {
    const uint key = NODE(thing, 1).w;
    if (key != absent) {
        BUCKET(bucket_of(key)) = uvec2(0);
    }
    if (THRONG_KEY(thing) != absent) {
        THRONG(bucket_of(THRONG_KEY(thing))) = 0;
    }
    if (thing >= constants.first_grain && thing < constants.bodies && KIN(thing).z != absent) {
        BUCKET(bucket_of(KIN(thing).z)) = uvec2(0);
    }
    if (thing == 0) {
        COUNTERS.pairs = COUNTERS.fewer_pairs = COUNTERS.contacts = COUNTERS.slots = COUNTERS.levels = 0;
        COUNTERS.collider_pairs = COUNTERS.carried = 0;
        [[unroll]] for (uint level = 0; level < grid_levels; ++level) { COUNTERS.widest[level] = 0; }
    }
}
#endif

void main() {
    const uint body = ITEM;
#ifdef FINISH
    if (rests()) {
        return;
    }
    if (body < constants.things) {
        tidy(body);
    }
#endif
    if (body >= constants.bodies) {
        return;
    }
    const uvec2 range = RANGE(body);
    const vec4 push = PROGRESS(body, push_row);
    vec3 velocity = MOVER(body, velocity_row).xyz;
    vec4 spin = MOVER(body, spin_row);
    const float inverse_mass = MOVER(body, expected_velocity_row).w, matter = MOVER(body, expected_spin_row).w;
    vec3 travel = PROGRESS(body, travel_row).xyz, turn = PROGRESS(body, turn_row).xyz;
    ivec4 linear = ivec4(0), angular = ivec4(0);
    int stirred = 0;
    // Four at a time, so that their loads overlap.
    for (uint next = 0; next < range.y; next += 4) {
        [[unroll]] for (uint at = 0; at < 4; ++at) {
            const uint slot = range.x + min(next + at, range.y - 1);
            const int used = int(next + at < range.y);
            const ivec4 second = KICK(slot, 1) * used;
            const ivec4 first = KICK(slot, 0) * used;
            linear += ivec4(first.xyz, first.w & near_kick);
            stirred |= first.w;
            angular = ivec4(angular.xyz + second.xyz, max(angular.w, second.w));
        }
    }
    spin.w = (stirred & stirring_kick) != 0 ? stirring : spin.w;
    const float h = constants.substep;
    vec3 gain = push.xyz * h + vec3(linear.xyz) / per_velocity, spin_gain = vec3(angular.xyz) / per_spin;
    if (body >= constants.first_grain) {
        GRAIN(body, wall_row).x = spin_gain.x;
        gain += inverse_mass != 0.0 ? GRAIN(body, inner_row).xyz : vec3(0);
        spin_gain = vec3(0);
    }
    if ((constants.flags & first_pass) == 0) {
        if (matter == float(jelly_matter)) {
            GRAIN(body, frame_row) = turned(GRAIN(body, frame_row), GRAIN(body, wall_row).yzw);
        }
        velocity += gain;
        spin.xyz += spin_gain;
        if (spin.w == 0.0) {
            velocity *= 1.0 - min(drowsing * h, 1.0);
            spin.xyz *= 1.0 - min(drowsing * h, 1.0);
            spin.w = float(length(velocity) + length(spin.xyz) * push.w > stirring_speed(push.xyz));
        }
        travel += velocity * (h * sign(spin.w));
        turn += spin.xyz * (h * sign(spin.w));
    }
#ifdef FINISH
    finish(body, velocity, spin, travel, turn, intBitsToFloat(angular.w));
#else
    if (body >= constants.first_grain) {
        GRAIN(body, spot_row).xyz = SOLID(body).position + travel;
    }
    PROGRESS(body, travel_row) = vec4(travel, 0);
    PROGRESS(body, turn_row) = vec4(turn, 0);
    MOVER(body, velocity_row) = vec4(velocity, max(linear.w, 1));
    MOVER(body, spin_row) = spin;
    MOVER(body, expected_velocity_row) = vec4(velocity + gain, inverse_mass);
    MOVER(body, expected_spin_row) = vec4(spin.xyz + spin_gain, matter);
#endif
}
