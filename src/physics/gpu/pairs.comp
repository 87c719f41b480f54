// Finds the pairs that may touch in this tick. Each thing looks on its own level of the grid and on those above.
// If the first pass finds too many, the second keeps a share of them that does not depend on the order of threads.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "physics/gpu/grid.glsl"
#include "physics/gpu/meshes.glsl"

uint self;
Solid own;
mat3 own_axes;

// By the faces of the boxes around them.
bool stay_apart(Solid a, Solid b) {
    const mat3 axes = turning(b.rotation);
    const vec3 offset = a.position - b.position;
    if (form_of(b) == plane_form) {
        return dot(offset, axes[1]) - reach_along(own_axes, a.halves, axes[1]) > closing(a, b, axes[1]);
    }
    bool apart = length(offset) - radius_of(a) - radius_of(b) > closing(a, b, safe_normalize(offset, vec3(0)));
    [[unroll]] for (uint axis = 0; axis < 3; ++axis) {
        const vec3 mine = faceforward(own_axes[axis], -offset, own_axes[axis]);
        const vec3 theirs = faceforward(axes[axis], -offset, axes[axis]);
        apart = apart || dot(offset, mine) - a.halves[axis] - reach_along(axes, b.halves, mine) > closing(a, b, mine) ||
                dot(offset, theirs) - b.halves[axis] - reach_along(own_axes, a.halves, theirs) > closing(a, b, theirs);
    }
    return apart;
}

// Grains that act on each other in another way.
bool are_kin(uint other, Solid solid) {
    if (matter_of(own) == rigid_matter || solid.shape != own.shape) {
        return false;
    }
    const uvec3 lattice = FLOCK(number_of(own)).traits.lattice;
    const uint first = FLOCK(number_of(own)).first;
    return matter_of(own) != cloth_matter ||
           most(vec3(abs(lattice_place(lattice, self - first) - lattice_place(lattice, other - first)))) < 3.0;
}

// The first of a pair is the one that is likely to have fewer contacts.
float rank_of(uint thing, Solid solid) {
    return thing >= constants.bodies ? 1e30 : matter_of(solid) == fluid_matter ? 0.0 : dot(solid.halves, vec3(1));
}

// Of the pairs with colliders, which come first, or of the others. Each leaves room for chance.
float share_kept(bool with_collider) {
    const float room = float(constants.capacity), colliders = float(COUNTERS.collider_pairs);
    if (with_collider) {
        return colliders <= 0.9 * room ? 1.0 : 0.8 * room / colliders;
    }
    return 0.7 * (room - min(colliders, 0.9 * room)) / float(COUNTERS.pairs - COUNTERS.collider_pairs);
}

void add_pair(uvec2 pair, uint places) {
    uint first;
    if ((constants.flags & first_pass) != 0) {
        first = atomicAdd(COUNTERS.pairs, places);
        if (pair.y >= constants.bodies) {
            atomicAdd(COUNTERS.collider_pairs, places);
        }
    } else {
        uint dice = pair.x * 0x9e3779b1u + pair.y * 0x85ebca6bu;
        dice = (dice ^ dice >> 15) * 0x2c1b3c6du;
        if (share_kept(pair.y >= constants.bodies) * 16777216.0 < float(dice >> 8)) {
            return;
        }
        first = atomicAdd(COUNTERS.fewer_pairs, places);
    }
    for (uint place = first; place < min(first + places, constants.capacity); ++place) {
        PAIR(place) = place == first && first + places <= constants.capacity ? pair : uvec2(absent);
    }
}

// A body that is struck in this tick must not be driven through a collider.
Solid with_care(Solid body, uint other) {
    Solid solid = as_met_by(body, other);
    solid.margin += other >= constants.bodies ? least(body.halves) : 0.0;
    return solid;
}

void try_mesh(uvec2 pair) {
    const Solid body = SOLID(pair.x), mesh = with_care(body, pair.y);
    const MeshRecord record = Meshes(TICK.meshes).at[number_of(mesh)];
    if (record.lod_count == 0) {
        return;
    }
    vec3 low, high;
    sweep_in_mesh(body, mesh, low, high);
    if (reaches(Branches(record.tree).at[0], record.rise, low, high)) {
        add_pair(pair, mesh_contacts);
    }
}

void try_pair(uint other) {
    const Solid solid = with_care(own, other);
    if (min(self, other) >= constants.bodies || solid.halves.x == 0.0 || are_kin(other, solid)) {
        return;
    }
    if (form_of(own) == mesh_form || form_of(solid) == mesh_form) {
        try_mesh(uvec2(min(self, other), max(self, other)));
    } else if (!stay_apart(own, solid)) {
        const float mine = rank_of(self, own), theirs = rank_of(other, solid);
        add_pair(mine < theirs || (mine == theirs && self < other) ? uvec2(self, other) : uvec2(other, self), 1);
    }
}

// Threads first gather what they meet and then try it together, since few of them meet something in the same cell.
const uint most_met = 16;
shared uint met[most_met][list_group];
uint met_count = 0;

void try_met() {
    UNORDERED for (uint next = 0; next < met_count; ++next) { try_pair(met[next][gl_LocalInvocationIndex]); }
    met_count = 0;
}

void meet(uint other) {
    met[met_count++][gl_LocalInvocationIndex] = other;
    if (met_count == most_met) {
        try_met();
    }
}

bool overlaps(vec3 low, vec3 high, uvec4 other_low, uvec4 other_high) {
    return all(lessThanEqual(low, uintBitsToFloat(other_high.xyz))) &&
           all(lessThanEqual(uintBitsToFloat(other_low.xyz), high));
}

// One of a throng tries every collider over its whole way, and so meets none in the grid.
bool tries_all(uint thing) {
    return thing < constants.bodies && constants.things - constants.bodies <= most_tried && is_thronged(thing);
}

void main() {
    self = ITEM;
    if ((constants.flags & first_pass) == 0) {
        if (COUNTERS.pairs <= constants.capacity) {
            return;
        }
        if (self == 0) {
            atomicOr(COUNTERS.troubles, too_many_pairs);
        }
    }
    if (self >= constants.things || rests() || NODE(self, 1).w == absent) {
        return;
    }
    own = SOLID(self);
    own_axes = turning(own.rotation);
    vec3 low = uintBitsToFloat(NODE(self, 0).xyz), high = uintBitsToFloat(NODE(self, 1).xyz);
    const uint own_level = level_of(NODE(self, 1).w);
    // One of a throng still takes its whole way to colliders, and to what is as large as that way.
    const uint throng = THRONG_KEY(self), far_level = max(level_of(throng), own_level + 1);
    // Grains of one fluid are never a pair.
    const bool fluid = matter_of(own) == fluid_matter;
    const uint first_kin = fluid ? FLOCK(number_of(own)).first : self, kin = fluid ? FLOCK(number_of(own)).count : 1;
    for (uint levels = COUNTERS.levels >> own_level << own_level; levels != 0; levels &= levels - 1) {
        const uint level = findLSB(levels);
        if (level >= far_level) {
            sweep(own, own.velocity * constants.seconds, low, high);
        }
        ivec3 first, last;
        cells_around(low, high, level, first, last);
        // On its own level, a pair is found from the earlier cell.
        const ivec3 home = cell_of(NODE(self, 1).w, first);
        for (ivec3 cell = level == own_level ? home : first; cell.z <= last.z;) {
            const uint key = key_of(cell, level);
            const uint after = level == own_level && cell == home ? self : 0;
            uint next = first_in(key);
            for (uint tried = 0; next != 0 && tried < most_in_a_cell; ++tried) {
                const uint other = next - 1;
                const uvec4 other_low = NODE(other, 0), other_high = NODE(other, 1);
                next = other_low.w;
                if (other_high.w == key && other >= after && other - first_kin >= kin &&
                    overlaps(low, high, other_low, other_high) &&
                    (max(self, other) < constants.bodies || !tries_all(min(self, other)))) {
                    meet(other);
                }
            }
            cell = cell.x < last.x   ? ivec3(cell.x + 1, cell.yz)
                   : cell.y < last.y ? ivec3(first.x, cell.y + 1, cell.z)
                                     : ivec3(first.xy, cell.z + 1);
        }
    }
    if (throng != absent) {
        sweep(own, own.velocity * constants.seconds, low, high);
    }
    if (is_thronged(self) && !tries_all(self)) {
        atomicOr(COUNTERS.troubles, too_hasty);
    }
    const uint listed = tries_all(self)           ? constants.things - constants.bodies
                        : self < constants.bodies ? TICK.listed
                                                  : 0;
    for (uint next = 0; next < listed; ++next) {
        const uint other = constants.bodies + min(next, listed - 1);
        const float more = least(own.halves);
        if (form_of(SOLID(other)) == plane_form || overlaps(low - more, high + more, NODE(other, 0), NODE(other, 1))) {
            meet(other);
        }
    }
    try_met();
}
