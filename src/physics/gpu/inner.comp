// What the grains of a flock do to one another in a substep: the springs of cloth and jelly, and a fluid's pressure and
// viscosity. The variant DENSITY runs first, for that pressure. A team of threads shares each grain's neighbours.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "physics/gpu/cloth.glsl"
#include "physics/gpu/fluid.glsl"

shared ivec3 parts[list_group];

uint self, member;
vec3 spot;

#ifdef DENSITY
const float bulk = 0.5;       // The square of the speed of sound, in spacings a substep.
const float bulk_drag = 1.0;  // Against being squeezed, which does not make it viscous.
const float hysteresis = 500; // It gives back little of what an impact has stored.

ivec3 part_of(Solid solid) {
    const uint count = KIN(self).x;
    ivec3 density = ivec3(0);
    for (uint next = member; next < count; next += grain_team) {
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
    for (uint next = member; next < count; next += grain_team) {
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

// Each is taken both ways. Jelly has the first nine. Cloth has those that are level, and the last two against bending.
const ivec3 springs[11] = {ivec3(1, 0, 0),  ivec3(0, 0, 1), ivec3(1, 0, 1),  ivec3(1, 0, -1),
                           ivec3(0, 1, 0),  ivec3(1, 1, 0), ivec3(1, -1, 0), ivec3(0, 1, 1),
                           ivec3(0, 1, -1), ivec3(2, 0, 0), ivec3(0, 0, 2)};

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

ivec3 lattice_part(Solid solid) {
    const uint flock = number_of(solid), first = FLOCK(flock).first;
    const uvec3 lattice = FLOCK(flock).traits.lattice;
    const vec3 spacing = FLOCK(flock).traits.spacing;
    const float stiffness = FLOCK(flock).traits.stiffness;
    const ivec3 place = lattice_place(lattice, self - first);
    const bool cloth = matter_of(solid) == cloth_matter;
    const float wave = 25.0 * stiffness * constants.substep / least(spacing); // Spacings a substep, in jelly.
    vec3 gain = cloth ? tether(flock, place) : vec3(0);
    for (uint next = member; next < (cloth ? 22 : 18); next += grain_team) {
        const ivec3 step = springs[next / 2] * (next % 2 == 0 ? 1 : -1);
        const uint other = first + lattice_number(lattice, place + step);
        if (all(lessThan(uvec3(place + step), lattice)) && MOVER(other, spin_row).w != 0.0) {
            const vec2 rates = !cloth     ? vec2(min(wave * wave, 0.06), min(0.2 * wave, 0.03))
                               : next < 4 ? vec2(0.22, 0.06)
                               : next < 8 ? vec2(0.02, 0.01)
                                          : vec2(0.05, 0.02) * stiffness * stiffness;
            const vec3 to = GRAIN(other, spot_row).xyz, relative = MOVER(other, velocity_row).xyz - velocity;
            const float rest = length(vec3(step) * spacing);
            gain += pull(to, relative, rest, rates);
            // Cloth shears and folds easily, but once it is overstretched all its springs hold it together.
            if (cloth && next >= 4 && distance(to, spot) > 1.2 * rest) {
                gain += pull(to, relative, 1.2 * rest, vec2(0.12, 0.03));
            }
        }
    }
    return fixed_point(gain, per_velocity);
}

ivec3 part_of(Solid solid) {
    velocity = MOVER(self, velocity_row).xyz;
    return matter_of(solid) == fluid_matter ? fluid_part(solid) : lattice_part(solid);
}

void keep(vec3 total) { GRAIN(self, inner_row).xyz = total; }
#endif

void main() {
    self = constants.first_grain + ITEM / grain_team;
    member = ITEM % grain_team;
    const bool present = self < constants.bodies && SOLID(self).halves.x != 0.0;
    const uint lane = gl_LocalInvocationIndex;
    if (present) {
        spot = GRAIN(self, spot_row).xyz;
        parts[lane] = part_of(SOLID(self));
    }
    barrier();
    if (present && member == 0) {
        ivec3 total = ivec3(0);
        [[unroll]] for (uint other = 0; other < grain_team; ++other) { total += parts[lane + other]; }
        keep(vec3(total) / per_velocity);
    }
}
