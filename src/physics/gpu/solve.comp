// One substep of every contact at once. Each works on its own share of its bodies' masses (Tonge, Benevolenski and
// Voroshilov, "Mass Splitting for Jitter-Free Parallel Rigid Body Simulation", 2012), so none needs a colour or an
// order. Impulses last from substep to substep, which makes a contact a damped spring as stiff as the substep allows.
//
// The variant LINK runs before the first substep. It finds the slots, and only hands on the last tick's impulses.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "physics/gpu/fluid.glsl"

const float mending = 20.0;     // The share of an overlap that is undone in a second,
const float fastest_mend = 2.0; // at no more than this speed.
// Under a lasting load a contact gives this many times as far as under a sudden one, which damps the slow swings of
// tall stacks. Below 1 they would grow.
const float giving = 1.5;
const float least_bounce = 1.0;  // The speed of an impact.
const float least_parting = 0.1; // A contact that parts faster lets go of what it has stored,
const float letting_go = 0.6;    // and this much sooner than a spring would.

struct Side {
    vec3 velocity; // These two are as expected, with what this substep has changed so far.
    vec3 spin;
    float inverse_mass; // And these two are of the contact's share.
    mat3 inertia;
    float split;
    mat4x3 levers; // The torque of an impulse along the normal, at each point.
};

Side a, b;
vec3 normal;
mat4x3 arms;
vec3 offset;

Side side_of(uint thing, float split, vec3 from) {
    const vec4 velocity = MOVER(thing, expected_velocity_row);
    const vec3 d = MOVER(thing, inertia_row).xyz * split, e = MOVER(thing, inertia_row + 1).xyz * split;
    return Side(velocity.xyz, MOVER(thing, expected_spin_row).xyz, velocity.w * split,
                mat3(d.x, e.x, e.y, e.x, d.y, e.z, e.y, e.z, d.z), split,
                mat4x3(cross(arms[0] + from, normal), cross(arms[1] + from, normal), cross(arms[2] + from, normal),
                       cross(arms[3] + from, normal)));
}

vec4 parting(vec3 velocity_a, vec3 spin_a, vec3 velocity_b, vec3 spin_b) {
    return dot(velocity_a - velocity_b, normal) + spin_a * a.levers - spin_b * b.levers;
}
vec4 parting() { return parting(a.velocity, a.spin, b.velocity, b.spin); }

void push(vec3 impulse, vec3 torque_a, vec3 torque_b) {
    a.velocity += impulse * a.inverse_mass;
    b.velocity -= impulse * b.inverse_mass;
    a.spin += a.inertia * torque_a;
    b.spin -= b.inertia * torque_b;
}

// All points at once, so that a level impact stays level.
void press(inout vec4 pressure, vec4 targets, vec4 masses) {
    [[unroll]] for (uint round = 0; round < 2; ++round) {
        const vec4 change = max((targets - parting()) * masses, -pressure);
        pressure += change;
        push(normal * sum(change), a.levers * change, b.levers * change);
    }
}

// Friction acts at the centre of pressure, along the surface and about the normal.
void rub(inout vec4 grip, vec4 pressure, vec3 center, float friction) {
    const vec3 u = normalize(cross(normal, abs(normal.x) < 0.7 ? vec3(1, 0, 0) : vec3(0, 0, 1)));
    const mat2x3 along = mat2x3(u, cross(normal, u));
    const mat2x3 levers_a = mat2x3(cross(center, along[0]), cross(center, along[1]));
    const mat2x3 levers_b = mat2x3(cross(center + offset, along[0]), cross(center + offset, along[1]));
    const mat2 yields = mat2(a.inverse_mass + b.inverse_mass) + transpose(levers_a) * (a.inertia * levers_a) +
                        transpose(levers_b) * (b.inertia * levers_b);
    // One mass for both ways, so that sliding is opposed along its own line.
    const float yield =
        0.5 * (yields[0].x + yields[1].y) + length(vec2(0.5 * (yields[0].x - yields[1].y), yields[0].y));
    const vec2 sliding = (a.velocity - b.velocity) * along + a.spin * levers_a - b.spin * levers_b;
    const vec3 change = no_longer(grip.xyz - along * sliding / yield, friction * sum(pressure)) - grip.xyz;
    push(change, cross(center, change), cross(center + offset, change));

    const vec4 radii = vec4(distance(arms[0], center), distance(arms[1], center), distance(arms[2], center),
                            distance(arms[3], center));
    const float limit = friction * dot(pressure, radii);
    const float twisting = dot(a.spin - b.spin, normal) / max(dot(normal, (a.inertia + b.inertia) * normal), 1e-30);
    const float twist = clamp(grip.w - twisting, -limit, limit) - grip.w;
    push(vec3(0), normal * twist, normal * twist);
    grip += vec4(change, twist);
}

vec3 center_of(vec4 pressure) { return sum(pressure) > 1e-30 ? arms * (pressure / sum(pressure)) : arms[0]; }

void solve(inout vec4 pressure, inout vec4 grip, inout vec4 state, vec4 gaps, vec4 speeds, float slack, float surface) {
    const float h = constants.substep;
    const vec4 used = max(vec4(are_near(gaps, min(speeds, parting()), slack)), sign(pressure));
    vec4 targets = -max(gaps - slack, 0.0) / h - clamp(gaps * mending, -fastest_mend, slack * mending);
    const float hit = most(mix(vec4(0), -speeds, lessThan(gaps + h * speeds, vec4(slack))));
    state.w = max(state.w, hit);
    if (hit > least_bounce && fract(surface) > 0.0 && state.z == 0.0) {
        state.yz = vec2(2.0 * fract(surface) * hit, 2);
    }
    if (state.z > 0.0) {
        const float reach = slack + h * state.y / fract(surface);
        targets = mix(targets, max(targets, state.y), lessThan(gaps, vec4(reach)));
        state.z -= 1.0;
    }
    const mat4 yields = transpose(a.levers) * (a.inertia * a.levers) + transpose(b.levers) * (b.inertia * b.levers) +
                        (a.inverse_mass + b.inverse_mass);
    // The inverses of its row sums, with which no round can overshoot.
    const vec4 masses = used / max(mat4(abs(yields[0]), abs(yields[1]), abs(yields[2]), abs(yields[3])) * used, 1e-30);
    targets -= yields * pressure * (giving * mending * h);
    const vec4 excess = max(parting() - targets - least_parting, 0.0);
    targets -= letting_go * excess;
    press(pressure, targets, masses);
    rub(grip, pressure, center_of(pressure), floor(surface) * 0.001);
    press(pressure, targets, masses);
    grip = pressure != vec4(0) ? grip : vec4(0);
}

void take_step(uint number) {
    uvec4 ends = ENDS(number);
    const vec4 velocity_a = MOVER(ends.x, velocity_row), spin_a = MOVER(ends.x, spin_row);
    const vec4 velocity_b = MOVER(ends.y, velocity_row), spin_b = MOVER(ends.y, spin_row);
    const bool last = (constants.flags & last_pass) != 0;
#ifdef LINK
    ends.zw += uvec2(RANGE(ends.x).x, ends.w != absent ? RANGE(ends.y).x : 0);
    ENDS(number) = ends;
    PARTNER(ends.z) = uvec2(NAME(ends.y), number);
    if (ends.w != absent) {
        PARTNER(ends.w) = uvec2(absent, number);
    }
    vec4 state = vec4(0);
#else
    const bool awake = spin_a.w + spin_b.w != 0.0;
    if (!awake && !last) {
        return;
    }
    vec4 state = CONTACT(number, state_row);
#endif
    const vec4 facing = CONTACT(number, normal_row), apart = CONTACT(number, offset_row);
    normal = facing.xyz;
    offset = apart.xyz;
    arms = transpose(mat3x4(CONTACT(number, arms_row), CONTACT(number, arms_row + 1), CONTACT(number, arms_row + 2)));
    a = side_of(ends.x, velocity_a.w, vec3(0));
    b = side_of(ends.y, velocity_b.w, offset);
    vec4 gaps = CONTACT(number, gaps_row), pressure = CONTACT(number, pressure_row), grip = CONTACT(number, grip_row);
    const vec4 speeds = parting(velocity_a.xyz, spin_a.xyz, velocity_b.xyz, spin_b.xyz);
    const bool wet = (constants.flags & has_grains) != 0 && MOVER(ends.x, expected_spin_row).w == float(fluid_matter);
#ifdef LINK
    const bool was_near = true;
    const vec4 expected = speeds;
#else
    if ((constants.flags & first_pass) == 0) {
        gaps += mix(vec4(0), speeds * constants.substep, lessThan(gaps, vec4(no_gap)));
        CONTACT(number, gaps_row) = gaps;
    }
    const bool was_near = state.x != 0.0;
    const vec4 expected = min(speeds, parting());
    if (was_near && awake) {
        solve(pressure, grip, state, gaps, speeds, apart.w, facing.w);
        CONTACT(number, pressure_row) = pressure;
        CONTACT(number, grip_row) = grip;
    }
#endif
    const vec3 center = center_of(pressure);
    if (last) {
        MEMORY(number, 0) = facing;
        MEMORY(number, 1) = vec4(center, sum(pressure) / constants.substep);
        MEMORY(number, 2) = grip / constants.substep;
    }
    const bool near = pressure != vec4(0) || any(are_near(gaps, expected, apart.w));
    if (!near && !was_near && !wet) {
        return;
    }
    CONTACT(number, state_row) = vec4(near, state.yzw);
    vec3 impulse = normal * sum(pressure) + grip.xyz;
    float density = 0.0;
    if (wet) {
        impulse += normal * wall_impulse(ends.xy, gaps.x, a.split / a.inverse_mass, density);
    }
    const vec3 torque = cross(center, impulse) + normal * grip.w;
    const ivec2 nearness = int(near) * (near_kick + stirring_kick * ivec2(spin_b.w == stirring, spin_a.w == stirring));
    KICK(ends.z, 0) = ivec4(fixed_point(impulse * (a.inverse_mass / a.split), per_velocity), nearness.x);
    KICK(ends.z, 1) =
        ivec4(fixed_point(wet ? vec3(density) : a.inertia * torque / a.split, per_spin), floatBitsToInt(state.w));
    if (ends.w != absent) {
        KICK(ends.w, 0) = ivec4(fixed_point(impulse * (-b.inverse_mass / b.split), per_velocity), nearness.y);
        KICK(ends.w, 1) = ivec4(fixed_point(b.inertia * (torque + cross(offset, impulse)) / -b.split, per_spin),
                                floatBitsToInt(state.w));
    }
}

void main() {
    const uint count = COUNTERS.contacts;
    UNORDERED for (uint number = ITEM; number < count; number += THREADS) { take_step(number); }
}
