// Turns pairs into contacts, which start with the impulses that they had in the last tick. There is a variant for pairs
// of boxes, one for those with a mesh, and one for the rest.
#version 460
#extension GL_GOOGLE_include_directive : require
#if defined(ONLY_BOXES)
#include "physics/gpu/boxes.glsl"
#elif defined(ONLY_MESHES)
#include "physics/gpu/triangles.glsl"
#else
#include "physics/gpu/convex.glsl"
#endif

// Shares an impulse among the points that touch, so that it acts where it did. They need not be the same points.
vec4 share_out(Manifold manifold, vec4 touching, vec4 pressed) {
    mat4x3 points = mat4x3(manifold.points);
    const vec3 middle = points * touching / sum(touching);
    [[unroll]] for (uint at = 0; at < 4; ++at) {
        points[at] = cross(points[at] - middle, manifold.normal) * touching[at] / girth;
    }
    const vec3 target = cross(pressed.xyz - middle, manifold.normal) / girth;
    vec4 shares = touching / sum(touching);
    for (uint round = 0; round < 6; ++round) {
        const vec3 error = target - points * shares;
        const vec4 change = error * points;
        const vec3 effect = points * change;
        shares = max(shares + change * (dot(error, effect) / (dot(effect, effect) + 1e-16)), 0.0);
        shares /= max(sum(shares), 1e-9);
    }
    return shares * pressed.w;
}

void add_contact(uvec2 pair, Solid a, Solid b, vec3 offset, Manifold manifold) {
    const mat4 rows = transpose(manifold.points);
    if (!(-most(-rows[3]) < closing(a, b, manifold.normal))) {
        return;
    }
    const vec4 touching = vec4(lessThan(rows[3], vec4(3.0 * slack)));
    vec4 pressure = vec4(0), grip = vec4(0);
    uint known = absent;
    const uvec2 range = touching != vec4(0) ? RANGE(pair.x) : uvec2(0);
    const uint name = NAME(pair.y);
    float likest = 0.99;
    for (uint next = 0; next < range.y; ++next) {
        const uvec2 partner = PARTNER(range.x + min(next, range.y - 1));
        if (partner.x == name) {
            const float likeness = dot(MEMORY(partner.y, 0).xyz, manifold.normal);
            known = likeness > likest ? partner.y : likeness == likest ? absent : known;
            likest = max(likest, likeness);
        }
    }
    if (known != absent) {
        pressure = share_out(manifold, touching, MEMORY(known, 1)) * constants.substep;
        grip = MEMORY(known, 2) * constants.substep;
        grip.xyz -= manifold.normal * dot(grip.xyz, manifold.normal);
    }
    const vec2 mine = unpackHalf2x16(a.surface), theirs = unpackHalf2x16(b.surface);
    const float surface = round(sqrt(mine.x * theirs.x) * 1000.0) + 0.5 * max(mine.y, theirs.y);
    const uint number = atomicAdd(COUNTERS.contacts, 1);
    uvec2 ranks = uvec2(atomicAdd(TALLY(pair.x), 1), absent);
    if (pair.y < constants.bodies) {
        ranks.y = atomicAdd(TALLY(pair.y), 1);
    }
    ENDS(number) = uvec4(pair, ranks);
    CONTACT(number, normal_row) = vec4(manifold.normal, surface);
    [[unroll]] for (uint axis = 0; axis < 3; ++axis) { CONTACT(number, arms_row + axis) = rows[axis]; }
    CONTACT(number, offset_row) = vec4(offset, slack);
    CONTACT(number, gaps_row) = rows[3];
    CONTACT(number, pressure_row) = pressure;
    CONTACT(number, grip_row) = grip;
}

// A box of it, large enough to stand in for it under the body.
Solid piece_of_plane(Solid plane, Solid body) {
    const vec3 up = turning(plane.rotation)[1];
    const float height = dot(body.position - plane.position, up);
    const float half_side = 2.0 * (radius_of(body) + abs(height));
    return Solid(body.position - up * (height + half_side), box_form, plane.rotation, vec3(half_side), plane.surface,
                 plane.velocity, plane.margin);
}

void touch(uvec2 pair) {
    const Solid a = SOLID(pair.x);
    Solid b = as_met_by(a, pair.y);
    const vec3 offset = a.position - b.position;
    girth = least(a.halves);
    slack = min(0.01 * girth, 1e-3) + 2e-7 * most(abs(a.position));
    b.margin += pair.y >= constants.bodies ? girth : 0.0;
    if (form_of(b) == plane_form) {
        b = piece_of_plane(b, a);
    }
    const bool boxes = form_of(a) == box_form && form_of(b) == box_form;
#if defined(ONLY_BOXES)
    if (boxes) {
        add_contact(pair, a, b, offset, between_boxes(a, b));
    }
#elif defined(ONLY_MESHES)
    if (form_of(b) == mesh_form) {
        meet_mesh(a, b);
        for (uint at = 0; at < patch_count; ++at) {
            add_contact(pair, a, b, offset, patches[at]);
        }
    }
#else
    if (!boxes && form_of(b) != mesh_form) {
        add_contact(pair, a, b, offset, between_convex(a, b));
    }
#endif
}

void main() {
    const uint count = pair_count();
    UNORDERED for (uint number = ITEM; number < count; number += THREADS) {
        const uvec2 pair = PAIR(number);
        if (pair.x != absent) {
            touch(pair);
        }
    }
}
