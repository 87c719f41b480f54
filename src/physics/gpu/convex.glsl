// Any two convex shapes. A box is hull 0, and a sphere is a capsule whose line has no length.
#ifndef PHYSICS_GPU_CONVEX_GLSL
#define PHYSICS_GPU_CONVEX_GLSL

#include "physics/gpu/boxes.glsl"

struct Polytope {
    uint hull;
    vec3 center;
    mat3 stretch; // For its vertices,
    mat3 normals; // and for its normals.
};

struct Rounded {
    vec3 from;
    vec3 to;
    float radius;
};

bool is_round(Solid solid) { return form_of(solid) == sphere_form || form_of(solid) == capsule_form; }

Polytope polytope_of(Solid solid, vec3 origin) {
    const mat3 axes = turning(solid.rotation);
    const vec3 h = solid.halves;
    return Polytope(number_of(solid), solid.position - origin, mat3(axes[0] * h.x, axes[1] * h.y, axes[2] * h.z),
                    mat3(axes[0] / h.x, axes[1] / h.y, axes[2] / h.z));
}

Rounded rounded_of(Solid solid, vec3 origin) {
    const vec3 half_line = turning(solid.rotation)[1] * (solid.halves.y - solid.halves.x);
    return Rounded(solid.position - origin - half_line, solid.position - origin + half_line, solid.halves.x);
}

vec3 vertex_of(Polytope p, uint vertex) { return p.center + p.stretch * HULL(p.hull).vertices[vertex & 31]; }
vec3 normal_of(Polytope p, uint face) { return normalize(p.normals * HULL(p.hull).faces[face & 63].xyz); }
vec3 corner_of(Polytope p, uint face) { return vertex_of(p, HULL(p.hull).loops[face].x); }

float furthest(Polytope p, vec3 way) {
    const vec3 own = way * p.stretch;
    float best = -no_gap;
    for (uint vertex = 0; vertex < HULL(p.hull).vertex_count; ++vertex) {
        best = max(best, dot(own, HULL(p.hull).vertices[vertex]));
    }
    return best + dot(way, p.center);
}

// Of the faces that reach the furthest along `way`, the one that looks most along it.
Face face_of(Polytope p, vec3 way) {
    const float reach = furthest(p, way) - slack;
    const vec3 own = way * p.stretch;
    uint leading = 0, chosen = 0;
    for (uint vertex = 0; vertex < HULL(p.hull).vertex_count; ++vertex) {
        leading |= uint(dot(own, HULL(p.hull).vertices[vertex]) + dot(way, p.center) >= reach) << vertex;
    }
    float best = -no_gap;
    for (uint face = 0; face < HULL(p.hull).face_count; ++face) {
        const uvec2 loop = HULL(p.hull).loops[face];
        uint corners = 0;
        [[unroll]] for (uint side = 0; side < hull_sides; ++side) {
            corners |= 1u << (loop[side / 4] >> side % 4 * 8 & 31);
        }
        const float score = dot(normal_of(p, face), way) + ((corners & leading) != 0 ? 0.5 : 0.0);
        chosen = score > best ? face : chosen;
        best = max(best, score);
    }
    Face face;
    face.count = uint(HULL(p.hull).faces[chosen].w);
    face.normal = normal_of(p, chosen);
    [[unroll]] for (uint side = 0; side < hull_sides; ++side) {
        face.corners[side] = vertex_of(p, HULL(p.hull).loops[chosen][side / 4] >> side % 4 * 8);
    }
    return face;
}

// The side of it that looks against the normal.
Face face_of(Rounded r, vec3 normal) {
    Face face;
    face.corners[0] = r.from - normal * r.radius;
    face.corners[1] = r.to - normal * r.radius;
    face.count = 2;
    face.normal = -normal;
    return face;
}

vec3 nearest_on(vec3 from, vec3 to, vec3 point) {
    return mix(from, to, clamp(dot(point - from, to - from) / max(dot(to - from, to - from), 1e-20), 0.0, 1.0));
}

// The nearest points of its line and another.
void nearest_between(Rounded r, vec3 from, vec3 to, out vec3 mine, out vec3 theirs) {
    const vec3 u = r.to - r.from, v = to - from, across = cross(u, v);
    const float square = dot(across, across);
    const float share = square > 1e-6 * dot(u, u) * dot(v, v) ? dot(cross(from - r.from, v), across) / square : 0.5;
    theirs = nearest_on(from, to, r.from + u * clamp(share, 0.0, 1.0));
    mine = nearest_on(r.from, r.to, theirs);
    theirs = nearest_on(from, to, mine);
}

Manifold between_rounded(Rounded a, Rounded b) {
    vec3 mine, theirs;
    nearest_between(a, b.from, b.to, mine, theirs);
    const vec3 normal = safe_normalize(mine - theirs, vec3(0, 1, 0));
    Manifold manifold = one_point(normal, mine - normal * a.radius, distance(mine, theirs) - a.radius - b.radius);
    // Capsules that lie side by side rest on both ends of what they share.
    if (abs(dot(safe_normalize(a.to - a.from, vec3(0)), safe_normalize(b.to - b.from, vec3(0)))) > 0.98) {
        [[unroll]] for (uint end = 0; end < 2; ++end) {
            const vec3 point = nearest_on(a.from, a.to, end == 0 ? b.from : b.to);
            manifold.points[end + 1] =
                vec4(point - normal * a.radius, distance(point, nearest_on(b.from, b.to, point)) - a.radius - b.radius);
        }
    }
    return manifold;
}

Manifold between_mixed(Rounded a, Polytope b) {
    vec4 best = vec4(0, 1, 0, -no_gap);
    for (uint face = 0; face < HULL(b.hull).face_count; ++face) {
        const vec3 normal = normal_of(b, face), corner = corner_of(b, face);
        prefer(best, normal, min(dot(a.from - corner, normal), dot(a.to - corner, normal)) - a.radius, 0.0);
    }
    vec3 point = a.from, apart = vec3(no_gap);
    for (uint next = 0; next < HULL(b.hull).edge_count; ++next) {
        const uint edge = HULL(b.hull).edges[next];
        vec3 mine, theirs;
        nearest_between(a, vertex_of(b, edge), vertex_of(b, edge >> 8), mine, theirs);
        if (dot(mine - theirs, mine - theirs) < dot(apart, apart)) {
            point = mine;
            apart = mine - theirs;
        }
    }
    const vec3 normal = safe_normalize(apart, best.xyz);
    const float gap = min(dot(a.from, normal), dot(a.to, normal)) - a.radius - furthest(b, normal);
    if (gap < best.w + slack) {
        if (a.from == a.to) {
            return one_point(best.xyz, a.from - best.xyz * a.radius, best.w);
        }
        vec3 nearest;
        const Manifold manifold = overlap(face_of(a, best.xyz), face_of(b, best.xyz), best.xyz, nearest);
        if (manifold.points[0].w < no_gap) {
            return manifold;
        }
    }
    return one_point(normal, point - normal * a.radius, max(gap, best.w));
}

// Only edges whose arcs cross on the Gauss map can part them (Gregorius, "The Separating Axis Test", GDC 2013).
void try_edges(inout vec4 best, Polytope a, Polytope b) {
    for (uint outer = 0; outer < HULL(a.hull).edge_count; ++outer) {
        const uint mine = HULL(a.hull).edges[outer];
        const vec3 left = -normal_of(a, mine >> 16), right = -normal_of(a, mine >> 24), arc = cross(right, left);
        const vec3 own_arc = arc * b.normals;
        for (uint inner = 0; inner < HULL(b.hull).edge_count; ++inner) {
            const uint theirs = HULL(b.hull).edges[inner];
            const vec3 c = HULL(b.hull).faces[theirs >> 16 & 63].xyz, d = HULL(b.hull).faces[theirs >> 24 & 63].xyz;
            if (dot(c, own_arc) * dot(d, own_arc) >= 0.0) {
                continue;
            }
            const vec3 other_arc = cross(b.normals * d, b.normals * c);
            const vec3 across = cross(normalize(arc), normalize(other_arc));
            if (dot(left, other_arc) * dot(right, other_arc) < 0.0 && dot(c, own_arc) * dot(right, other_arc) > 0.0 &&
                dot(across, across) > 1e-4) {
                const vec3 normal = normalize(dot(across, left + right) < 0.0 ? -across : across);
                prefer(best, normal, dot(vertex_of(a, mine) - vertex_of(b, theirs), normal), slack);
            }
        }
    }
}

Manifold between_polytopes(Polytope a, Polytope b, float margin) {
    vec4 best = vec4(0, 1, 0, -no_gap);
    for (uint face = 0; face < HULL(b.hull).face_count; ++face) {
        const vec3 normal = normal_of(b, face);
        prefer(best, normal, -furthest(a, -normal) - dot(corner_of(b, face), normal), 0.0);
    }
    for (uint face = 0; face < HULL(a.hull).face_count; ++face) {
        const vec3 normal = -normal_of(a, face);
        prefer(best, normal, dot(corner_of(a, face), normal) - furthest(b, normal), 0.5 * slack);
    }
    if (best.w > margin) {
        return Manifold(best.xyz, no_points);
    }
    try_edges(best, a, b);
    return between_faces(face_of(a, -best.xyz), face_of(b, best.xyz), best.xyz, best.w);
}

Manifold between_convex(Solid a, Solid b) {
    if (is_round(a) && is_round(b)) {
        return between_rounded(rounded_of(a, a.position), rounded_of(b, a.position));
    }
    if (is_round(a) || is_round(b)) {
        const Manifold manifold =
            between_mixed(rounded_of(is_round(a) ? a : b, a.position), polytope_of(is_round(a) ? b : a, a.position));
        return is_round(a) ? manifold : reversed(manifold);
    }
    return between_polytopes(polytope_of(a, a.position), polytope_of(b, a.position),
                             a.margin + b.margin + constants.seconds * (length(a.velocity) + length(b.velocity)));
}

#endif
