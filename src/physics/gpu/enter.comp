// Starts a tick: works out each body's forces and inertia, and puts bodies and colliders in the grid. Fast bodies
// are only counted, and the variant FAST then puts them in.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "physics/gpu/cloth.glsl"
#include "physics/gpu/grid.glsl"
#include "scene/forces.glsl"

READ_BUFFER(Colliders, Collider);

// The means of x², y² and z² inside it.
vec3 squares_of(Solid solid) {
    const vec3 squares = solid.halves * solid.halves;
    if (form_of(solid) == box_form || form_of(solid) == hull_form) {
        return squares * HULL(number_of(solid)).squares;
    }
    const float radius = solid.halves.x, straight = solid.halves.y - radius;
    const float ends = radius / (radius + 1.5 * straight);
    const float across = squares.x * mix(0.25, 0.2, ends);
    const float along = mix(straight * straight / 3.0, straight * (straight + 0.75 * radius) + 0.2 * squares.x, ends);
    return vec3(across, along, across);
}

void set_mover(uint thing, Solid solid, vec3 velocity, vec3 spin, float wakefulness, float inverse_mass, uint name) {
    mat3 inertia = mat3(0);
    if (inverse_mass != 0.0 && matter_of(solid) == rigid_matter) {
        const vec3 squares = squares_of(solid), inverse = inverse_mass / (squares.yzx + squares.zxy);
        const mat3 axes = turning(solid.rotation);
        inertia = mat3(axes[0] * inverse.x, axes[1] * inverse.y, axes[2] * inverse.z) * transpose(axes);
    }
    MOVER(thing, velocity_row) = vec4(velocity, 1);
    MOVER(thing, spin_row) = vec4(spin, wakefulness);
    MOVER(thing, expected_velocity_row) = vec4(velocity, inverse_mass);
    MOVER(thing, expected_spin_row) = vec4(spin, matter_of(solid));
    WordRows rows = WordRows(constants.movers);
    rows.at[mover_rows * thing + inertia_row] =
        uvec4(floatBitsToUint(vec3(inertia[0].x, inertia[1].y, inertia[2].z)), name);
    rows.at[mover_rows * thing + inertia_row + 1] =
        uvec4(floatBitsToUint(vec3(inertia[0].y, inertia[0].z, inertia[1].z)), absent);
}

float turning_margin(Solid solid, vec3 spin) {
    return form_of(solid) >= plane_form || form_of(solid) == sphere_form
               ? 0.0
               : radius_of(solid) * min(length(spin) * constants.seconds, 0.5);
}

Solid enter_body(uint thing) {
    const uint flock = find_start(TICK.starts, TICK.flock_count, thing);
    const uint own = thing - FLOCK(flock).first;
    Body body = Bodies(FLOCK(flock).bodies).at[own];
    Solid solid = Solid(body.position, FLOCK(flock).shape, body.rotation, vec3(0),
                        packHalf2x16(vec2(FLOCK(flock).traits.friction, FLOCK(flock).traits.bounce)), vec3(0), 0.0);
    vec3 push = vec3(0), pinned;
    float inverse_mass = 0.0;
    if (body.mass != 0.0 && matter_of(solid) == cloth_matter && is_pinned(flock, own, pinned)) {
        body.velocity = (pinned - body.position) / constants.seconds;
    } else if (body.mass != 0.0) {
        inverse_mass = 1.0 / body.mass;
        push = TICK.gravity;
        const uint forces = FLOCK(flock).light_count;
        for (uint next = 0; next < forces; ++next) {
            push += push_of(Lights(FLOCK(flock).lights).at[min(next, forces - 1)], body.position, TICK.time);
        }
        solid.halves = body.size * (form_of(solid) == hull_form ? HULL(number_of(solid)).halves : vec3(0.5));
        solid.velocity = body.velocity + push * constants.seconds;
        solid.margin =
            least(solid.halves) * (matter_of(solid) == rigid_matter ? 0.04 : 0.5) + turning_margin(solid, body.spin);
    }
    const bool asleep = FLOCK(flock).traits.sleeps != 0 && body.calm >= sleep_after;
    set_mover(thing, solid, body.velocity, body.spin, float(body.mass != 0.0 && !asleep), inverse_mass, body.name);
    PROGRESS(thing, push_row) = vec4(push, radius_of(solid));
    PROGRESS(thing, travel_row) = vec4(0);
    PROGRESS(thing, turn_row) = vec4(0);
    TALLY(thing) = 0;
    // Which contacts found no room is not repeatable, so all are forgotten.
    if (body.life == newborn || COUNTERS.carried > constants.capacity) {
        RANGE(thing) = uvec2(0);
    }
    if (thing >= constants.first_grain) {
        GRAIN(thing, spot_row).xyz = body.position;
        GRAIN(thing, frame_row) = body.rotation;
        KIN(thing) = uvec4(0, 0, absent, 0);
        if (matter_of(solid) == fluid_matter && body.mass != 0.0) {
            const uint key = key_of(ivec3(floor(body.position / (kin_reach * body.size.x))), kin_level);
            KIN(thing).yz = uvec2(add_to_cell(key, thing), key);
        }
        if (body.life == newborn) {
            GRAIN(thing, inner_row) = vec4(0);
            GRAIN(thing, wall_row) = vec4(0, 1, 0, 0);
        }
    }
    return solid;
}

Solid enter_collider(uint thing) {
    Collider collider = Colliders(TICK.colliders).at[thing - constants.bodies];
    collider.solid.margin = turning_margin(collider.solid, collider.spin);
    const bool stirs = collider.solid.velocity != vec3(0) || collider.spin != vec3(0) || (collider.name & 1) != 0;
    set_mover(thing, collider.solid, collider.solid.velocity, collider.spin, stirs ? stirring : 0.0, 0.0,
              collider.name & ~1u);
    return collider.solid;
}

// A ball that holds a mesh however it turns in this tick.
Solid ball_around(Solid mesh, vec3 spin) {
    const vec4 sphere = Meshes(TICK.meshes).at[number_of(mesh)].sphere;
    const vec3 offset = turning(mesh.rotation) * (sphere.xyz * mesh.halves);
    const float radius = sphere.w * most(mesh.halves);
    return Solid(mesh.position + offset, sphere_form, mesh.rotation, vec3(radius), 0, mesh.velocity,
                 (length(offset) + radius) * min(length(spin) * constants.seconds, 2.0));
}

uint key_for(vec3 low, vec3 high) {
    const uint level = uint(clamp(ceil(log2(most(high - low) / (2.0 * TICK.cell))), 0.0, float(grid_levels - 1)));
    return key_of(cell_at(0.5 * (low + high), level), level);
}

void set_node(uint thing, vec3 low, vec3 high, bool in_grid) {
    const uint key = in_grid ? key_for(low, high) : absent, width = floatBitsToUint(most(high - low));
    uint next = 0;
    if (in_grid) {
        next = add_to_cell(key, thing);
        if (COUNTERS.widest[level_of(key)] < width) {
            atomicMax(COUNTERS.widest[level_of(key)], width);
            atomicOr(COUNTERS.levels, 1u << level_of(key));
        }
    }
    NODE(thing, 0) = uvec4(floatBitsToUint(low), next);
    NODE(thing, 1) = uvec4(floatBitsToUint(high), key);
}

#ifdef FAST
// In a dense swarm the whole ways of thousands would cross, so each takes only as much of its way as it is wide.
void main() {
    const uint body = ITEM;
    if (body >= constants.bodies || rests() || THRONG_KEY(body) == absent) {
        return;
    }
    const Solid solid = SOLID(body);
    const vec3 way = solid.velocity * constants.seconds;
    vec3 low, high;
    sweep(solid, is_thronged(body) ? no_longer(way, 2.0 * most(solid.halves)) : way, low, high);
    set_node(body, low, high, true);
}
#else
void main() {
    const uint thing = ITEM;
    if (rests()) {
        if (thing == 0) {
            COUNTERS.rested = TICK.ordinal;
        }
        return;
    }
    if (thing >= constants.things) {
        return;
    }
    Solid solid;
    if (thing < constants.bodies) {
        solid = enter_body(thing);
    } else {
        solid = enter_collider(thing);
    }
    SOLID(thing) = solid;
    const bool in_grid = solid.halves.x != 0.0 && (thing < constants.bodies || thing >= constants.bodies + TICK.listed);
    if (form_of(solid) == mesh_form) {
        solid = ball_around(solid, MOVER(thing, spin_row).xyz);
    }
    // About the margin that the narrowest body gives a listed collider.
    solid.margin += in_grid && thing >= constants.bodies ? TICK.cell / 3.0 : 0.0;
    const vec3 way = solid.velocity * constants.seconds;
    vec3 low, high;
    sweep(solid, way, low, high);
    if (in_grid && thing < constants.bodies && length(way) > 4.0 * most(solid.halves)) {
        const uint key = key_for(low, high);
        THRONG_KEY(thing) = key;
        atomicAdd(THRONG(bucket_of(key)), 1);
    } else {
        set_node(thing, low, high, in_grid);
    }
}
#endif
