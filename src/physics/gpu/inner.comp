// What the grains of a flock do to one another in a substep: the springs of cloth and of jelly, and a fluid's pressure
// and viscosity. The variant DENSITY runs first, for that pressure. A team of threads shares each grain's neighbours.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "physics/gpu/cloth.glsl"
#include "physics/gpu/fluid.glsl"

shared ivec3 parts[list_group];
shared vec3 twists[list_group];

uint self, member;
vec3 spot;
vec3 twist = vec3(0); // By how much the frame of a grain of jelly should turn.

#ifdef DENSITY
const float bulk = 0.5;       // The square of the speed of sound, in spacings a substep.
const float bulk_drag = 1.0;  // Against being squeezed, which does not make it viscous.
const float hysteresis = 500; // It gives back little of what an impact has stored.

ivec3 part_of(Solid solid) {
    const uint count = KIN(self).x;
    ivec3 density = ivec3(0);
    UNORDERED for (uint next = member; next < count; next += grain_team) {
        const vec3 other = GRAIN(NEIGHBOUR(self, min(next, count - 1)), spot_row).xyz;
        density.x += int(weight_at(distance(spot, other) / (2.0 * solid.halves.x)) * per_velocity);
    }
    return density;
}

void keep(vec3 total) {
    const vec4 before = GRAIN(self, wall_row);
    const float density = total.x + weight_at(0.0) + before.x, rise = clamp(density - before.y, -0.02, 0.02);
    GRAIN(self, wall_row).y = density;
    GRAIN(self, spot_row).w =
        max(bulk * min(density - 1.0, 0.1) + bulk_drag * rise, 0.0) / (1.0 + hysteresis * max(-rise, 0.0));
}
#else
vec3 velocity;

ivec3 fluid_part(Solid solid) {
    const float spacing = 2.0 * solid.halves.x, pressure = GRAIN(self, spot_row).w;
    const float thickness = FLOCK(number_of(solid)).traits.stiffness;
    const float viscosity = min(thickness * thickness * 1200.0 * constants.substep, 1.0);
    const uint count = KIN(self).x;
    ivec3 gain = ivec3(0);
    UNORDERED for (uint next = member; next < count; next += grain_team) {
        const uint neighbour = NEIGHBOUR(self, min(next, count - 1));
        const vec4 other = GRAIN(neighbour, spot_row);
        const float apart = distance(spot, other.xyz) / spacing;
        if (apart < smoothing) {
            const vec3 away = (spot - other.xyz) / max(apart, 1e-3);
            gain += fixed_point(away * ((pressure + other.w) * slope_at(apart) / constants.substep) +
                                    (MOVER(neighbour, velocity_row).xyz - velocity) * (viscosity * weight_at(apart)),
                                per_velocity);
        }
    }
    return gain;
}

// Each is taken both ways: the threads, the diagonals, and two against folding.
const ivec3 springs[6] = {ivec3(1, 0, 0),  ivec3(0, 0, 1), ivec3(1, 0, 1),
                          ivec3(1, 0, -1), ivec3(2, 0, 0), ivec3(0, 0, 2)};

// `rates` are the shares of the stretch and of its speed that a substep takes back.
vec3 pull(vec3 to, vec3 relative, float rest, vec2 rates) {
    const vec3 way = safe_normalize(to - spot, vec3(0));
    const float stretch = min(distance(to, spot) - rest, 20.0 * rest);
    return way * (rates.x * stretch / constants.substep + rates.y * dot(relative, way));
}

// No grain gets further from a pin than the cloth between them (Kim, Chentanez and Müller, "Long Range Attachments").
vec3 tether(uint flock, ivec3 place) {
    const uvec3 lattice = FLOCK(flock).traits.lattice;
    const ivec3 anchor = member < 4 ? corner_place(lattice, member) : ivec3(place.x, 0, 0);
    if (member > 4 || (FLOCK(flock).traits.pins >> member & 1) == 0) {
        return vec3(0);
    }
    const uint pin = FLOCK(flock).first + lattice_number(lattice, anchor);
    const float rest = length(vec3(anchor - place) * FLOCK(flock).traits.spacing);
    const vec3 to = GRAIN(pin, spot_row).xyz;
    const vec3 gain = pull(to, MOVER(pin, velocity_row).xyz - velocity, rest, vec2(0.05));
    return distance(to, spot) > rest && dot(gain, to - spot) > 0.0 ? gain : vec3(0);
}

// Whether the lattice has a grain there.
bool find_grain(uint flock, ivec3 place, out uint grain) {
    const uvec3 lattice = FLOCK(flock).traits.lattice;
    grain = FLOCK(flock).first + lattice_number(lattice, place);
    return all(lessThan(uvec3(place), lattice)) && MOVER(grain, spin_row).w != 0.0;
}

vec3 cloth_part(uint flock, ivec3 place) {
    const float stiffness = FLOCK(flock).traits.stiffness;
    vec3 gain = tether(flock, place);
    for (uint next = member; next < 12; next += grain_team) {
        const ivec3 step = springs[next / 2] * (next % 2 == 0 ? 1 : -1);
        uint other;
        if (find_grain(flock, place + step, other)) {
            const vec3 to = GRAIN(other, spot_row).xyz, relative = MOVER(other, velocity_row).xyz - velocity;
            const float rest = length(vec3(step) * FLOCK(flock).traits.spacing);
            gain += pull(to, relative, rest,
                         next < 4   ? vec2(0.22, 0.06)
                         : next < 8 ? vec2(0.02, 0.01)
                                    : vec2(0.05, 0.02) * stiffness * stiffness);
            // It shears and folds easily, but once it is overstretched all its springs hold it together.
            if (next >= 4 && distance(to, spot) > 1.2 * rest) {
                gain += pull(to, relative, 1.2 * rest, vec2(0.12, 0.03));
            }
        }
    }
    return gain;
}

// Each grain has a frame that turns with its six neighbours, and draws them to their places in it, so jelly that has
// been turned inside out comes back (Sorkine and Alexa, "As-Rigid-As-Possible Surface Modeling", 2007).
vec3 jelly_part(uint flock, ivec3 place) {
    const ivec3 step = ivec3(equal(uvec3(member / 2), uvec3(0, 1, 2))) * (member % 2 == 0 ? 1 : -1);
    uint other;
    if (member >= 6 || !find_grain(flock, place + step, other)) {
        return vec3(0);
    }
    const float h = constants.substep;
    const vec3 spacing = FLOCK(flock).traits.spacing, rest = vec3(step) * spacing;
    const vec3 apart = GRAIN(other, spot_row).xyz - spot, relative = MOVER(other, velocity_row).xyz - velocity;
    const mat3 frame = turning(GRAIN(self, frame_row));
    const vec3 last = vec3(FLOCK(flock).traits.lattice) - 1.0;
    const vec3 squares = spacing * spacing * (sign(vec3(place)) + sign(last - vec3(place)));
    twist = frame * (cross(rest, (apart + relative * h) * frame) / (squares.yzx + squares.zxy));

    const float wave = 40.0 * FLOCK(flock).traits.stiffness * h / least(spacing); // Spacings a substep.
    const vec3 wanted = 0.5 * (frame * rest + turning(GRAIN(other, frame_row)) * rest);
    const vec3 way = safe_normalize(wanted, vec3(0));
    const float crushed = min(dot(apart, way) - 0.6 * length(rest), 0.0);
    return (min(wave * wave, 0.1) * no_longer(apart - wanted, 20.0 * length(rest)) + 0.15 * crushed * way) / h +
           way * (dot(relative, way) * (crushed < 0.0 ? 0.15 : min(0.5 * wave, 0.1)));
}

ivec3 part_of(Solid solid) {
    velocity = MOVER(self, velocity_row).xyz;
    if (matter_of(solid) == fluid_matter) {
        return fluid_part(solid);
    }
    const uint flock = number_of(solid);
    const ivec3 place = lattice_place(FLOCK(flock).traits.lattice, self - FLOCK(flock).first);
    return fixed_point(matter_of(solid) == cloth_matter ? cloth_part(flock, place) : jelly_part(flock, place),
                       per_velocity);
}

void keep(vec3 total) {
    GRAIN(self, inner_row).xyz = total;
    if (matter_of(SOLID(self)) == jelly_matter) {
        GRAIN(self, wall_row).yzw = no_longer(twist, 0.3);
    }
}
#endif

void main() {
    self = constants.first_grain + ITEM / grain_team;
    member = ITEM % grain_team;
    const bool present = self < constants.bodies && SOLID(self).halves.x != 0.0;
    const uint lane = gl_LocalInvocationIndex;
    if (present) {
        spot = GRAIN(self, spot_row).xyz;
        parts[lane] = part_of(SOLID(self));
        twists[lane] = twist;
    }
    barrier();
    if (present && member == 0) {
        ivec3 total = ivec3(0);
        twist = vec3(0);
        [[unroll]] for (uint other = 0; other < grain_team; ++other) {
            total += parts[lane + other];
            twist += twists[lane + other];
        }
        keep(vec3(total) / per_velocity);
    }
}
