// The arrays of a tick. Atomics choose where a pair, a contact or a kick is kept, but never what comes of it: whatever
// is summed over them is summed in integers.
#ifndef PHYSICS_GPU_TICK_GLSL
#define PHYSICS_GPU_TICK_GLSL

#include "physics/gpu/common.glsl"

CONSTANTS(TickConstants);

BUFFER_(readonly, Ticks, Tick, 8);
BUFFER_(readonly, Flocks, FlockRecord, 8);
READ_BUFFER(Hulls, Hull);
WRITE_BUFFER(Solids, Solid);
WRITE_BUFFER(Kicks, ivec4);

#define TICK Ticks(constants.tick).at[0]
#define COUNTERS CountersOut(constants.counters).at[0]
#define FLOCK(number) Flocks(TICK.flocks).at[number]
#define HULL(number) Hulls(TICK.hulls).at[number]
#define SOLID(thing) Solids(constants.solids).at[thing]
#define PAIR(number) Couples(constants.pairs).at[number]

// A body has a slot for each of its contacts, side by side. The range is where they start and how many they are, and
// the tally counts them while the range is still the last tick's.
#define RANGE(body) Couples(constants.ranges).at[body]
#define TALLY(body) WordsOut(constants.ranges).at[2 * constants.bodies + (body)]
// The name of a contact's second body, or `absent` in that one's own slot; and the contact's number.
#define PARTNER(slot) Couples(constants.partners).at[slot]
// What the contact does to the body in one substep: its velocity and the bits `near_kick` and `stirring_kick`, then its
// spin and the bits of the hit's speed. In place of a spin, a grain of fluid gets the density that the other body adds.
#define KICK(slot, row) Kicks(constants.kicks).at[2 * (slot) + (row)]
const float per_velocity = 1048576.0, per_spin = 262144.0;
ivec3 fixed_point(vec3 v, float scale) { return ivec3(round(clamp(v * scale, -1e9, 1e9))); }

// A body as the substeps see it. The expected speeds are those that it will have if no impulse changes.
#define MOVER(thing, row) Rows(constants.movers).at[mover_rows * (thing) + (row)]
const uint velocity_row = 0;          // w: among how many near contacts its mass is split.
const uint spin_row = 1;              // w: 0 if it is asleep, 1 if it is awake, or `stirring`.
const uint expected_velocity_row = 2; // w: the inverse of its mass.
const uint expected_spin_row = 3;     // w: its matter.
const uint inertia_row = 4;           // The inverse's diagonal, and in the next row the rest.
// A collider that moves or changes keeps what it touches awake, and so in turn does that.
const float stirring = 2.0;
const int near_kick = 1, stirring_kick = 2;
// The last words of those two rows: its name, and the key of the cell that counts it among the fast, or `absent`.
#define NAME(thing) WordRows(constants.movers).at[mover_rows * (thing) + inertia_row].w
#define THRONG_KEY(thing) WordRows(constants.movers).at[mover_rows * (thing) + inertia_row + 1].w

#define PROGRESS(body, row) Rows(constants.progress).at[(row) * constants.bodies + (body)]
const uint push_row = 0;   // Its acceleration, and its radius.
const uint travel_row = 1; // These two since the tick began.
const uint turn_row = 2;

// Up to four points that share a normal, which pushes the first body. It is kept by rows, for neighbouring threads.
#define CONTACT(number, row) Rows(constants.contacts).at[(row) * constants.capacity + (number)]
#define ENDS(number) WordRows(constants.contacts).at[number] // The bodies, and their slots.
const uint normal_row = 1;                                   // w: the friction in thousandths, plus half of the bounce.
const uint arms_row = 2;     // The points' x, y and z from the first body, in three rows.
const uint offset_row = 5;   // From the second body to the first. w: the slack, within which they touch.
const uint gaps_row = 6;     // `no_gap` for a point that is not in use.
const uint pressure_row = 7; // The impulse at each point, in one substep.
const uint grip_row = 8;     // That of friction, and of its twist.
const uint state_row = 9;    // Whether it is near, the speed of a bounce, its substeps to go, and the hit's speed.
const float no_gap = 1e9;
// What it leaves for the next tick: its normal, where it pressed and how hard, and its grip. These are forces, since
// the substeps may change.
#define MEMORY(number, row) CONTACT(number, contact_rows + (row))

#define GRAIN(body, row) Rows(constants.grains).at[grain_rows * ((body) - constants.first_grain) + (row)]
const uint spot_row = 0;  // Where it is. w: a fluid's pressure.
const uint inner_row = 1; // What its flock adds to its velocity in one substep.
const uint wall_row = 2;  // x: the density that other bodies add to a fluid's. y: its whole density.
const uint frame_row = 4; // Of jelly. The rest of the row above is then how far it is to turn.
// Of a fluid's: how many neighbours it has, the next in its cell's list, and that cell's key.
#define KIN(body) WordRows(constants.grains).at[grain_rows * ((body) - constants.first_grain) + 3]

#define THREADS (gl_NumWorkGroups.x * gl_WorkGroupSize.x)

uint form_of(Solid solid) { return solid.shape & ((1u << matter_shift) - 1); }
uint matter_of(Solid solid) { return solid.shape >> matter_shift & 3; }
uint number_of(Solid solid) { return solid.shape >> number_shift; }
float radius_of(Solid solid) { return form_of(solid) == sphere_form ? solid.halves.x : length(solid.halves); }
float reach_along(mat3 axes, vec3 halves, vec3 way) { return dot(abs(way * axes), halves); }

// How far the two may close along a normal that pushes the first. Either might be stopped by something else.
float closing(Solid a, Solid b, vec3 normal) {
    return a.margin + b.margin +
           constants.seconds * (max(-dot(a.velocity, normal), 0.0) + max(dot(b.velocity, normal), 0.0));
}

// No margin could cover the turning of a plane or a mesh, so it is taken to move as its part at the body does.
Solid as_met_by(Solid body, uint thing) {
    Solid solid = SOLID(thing);
    if (form_of(solid) >= plane_form) {
        const vec3 spin = MOVER(thing, spin_row).xyz;
        const vec3 sweep = cross(spin, body.position - solid.position);
        const float angle = min(length(spin) * constants.seconds, 1.0);
        solid.velocity += sweep;
        solid.margin += angle * (radius_of(body) + length(sweep) * constants.seconds);
    }
    return solid;
}

// A point that is not near takes no part in the next substep, and no share of its bodies' masses.
bvec4 are_near(vec4 gaps, vec4 speeds, float slack) {
    return lessThan(gaps + 3.0 * constants.substep * min(speeds, 0.0), vec4(4.0 * slack));
}

// Such a tick changes nothing, so that it makes no difference when the CPU hears of that and records no more.
bool rests() { return (constants.flags & may_rest) != 0 && TICK.ordinal - COUNTERS.stirred > 2; }

uint pair_count() {
    return min(COUNTERS.pairs > constants.capacity ? COUNTERS.fewer_pairs : COUNTERS.pairs, constants.capacity);
}

#endif
