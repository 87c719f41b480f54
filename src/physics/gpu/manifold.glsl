// The points at which two faces touch. Positions are from the first body's centre.
#ifndef PHYSICS_GPU_MANIFOLD_GLSL
#define PHYSICS_GPU_MANIFOLD_GLSL

#include "physics/gpu/tick.glsl"

#ifdef ONLY_BOXES
#define SIDES 4
#define EACH [[unroll]] for // So that the arrays stay in registers.
#define CORNERS(face) 4
#else
#define SIDES 8
#define EACH for
#define CORNERS(face) face.count
#endif

struct Face {
    vec3 corners[SIDES]; // Anticlockwise.
    uint count;
    vec3 normal;
};

struct Manifold {
    vec3 normal; // It pushes the first body.
    mat4 points; // Each with its gap in w.
};

const mat4 no_points = mat4(vec4(0, 0, 0, no_gap), vec4(0, 0, 0, no_gap), vec4(0, 0, 0, no_gap), vec4(0, 0, 0, no_gap));

float slack; // The gap within which the pair touches.
float girth; // Half the first body's least width.

vec4 found[3 * SIDES];

Manifold one_point(vec3 normal, vec3 point, float gap) {
    const vec4 unused = vec4(point, no_gap);
    return Manifold(normal, mat4(vec4(point, gap), unused, unused, unused));
}

// The deepest of the first `count` found, and up to three more that span the most. Nearer ones count for more.
Manifold keep_four(vec3 normal, uint count) {
    const vec3 lean = 0.01 * normalize(cross(normal, abs(normal.y) < 0.7 ? vec3(0.3, 1, 0.1) : vec3(1, 0.1, 0.3)));
    vec4 a = vec4(0, 0, 0, no_gap);
    EACH(uint at = 0; at < count; ++at) {
        a = found[at].w + dot(found[at].xyz, lean) < a.w + dot(a.xyz, lean) ? found[at] : a;
    }
    vec4 b = vec4(a.xyz, no_gap), c = b, d = b;
#define WORTH(at) (found[at].w < no_gap ? 1.0 / (1.0 + 8.0 * max(found[at].w - a.w, 0.0) / girth) : 0.0)
    float best = slack;
    EACH(uint at = 0; at < count; ++at) {
        const float score = length(cross(found[at].xyz - a.xyz, normal)) * WORTH(at);
        b = score > best ? found[at] : b;
        best = max(best, score);
    }
    const vec3 aside = cross(normal, b.xyz - a.xyz);
    best = slack * girth;
    EACH(uint at = 0; at < count; ++at) {
        const float score = abs(dot(found[at].xyz - a.xyz, aside)) * WORTH(at);
        c = score > best ? found[at] : c;
        best = max(best, score);
    }
    const vec3 up = c.w < no_gap ? normal * sign(dot(c.xyz - a.xyz, aside)) : vec3(0);
    const vec3 past_ab = cross(b.xyz - a.xyz, up), past_bc = cross(c.xyz - b.xyz, up);
    const vec3 past_ca = cross(a.xyz - c.xyz, up);
    best = slack * girth;
    EACH(uint at = 0; at < count; ++at) {
        const vec3 p = found[at].xyz;
        const float score =
            most(vec3(dot(p - a.xyz, past_ab), dot(p - b.xyz, past_bc), dot(p - c.xyz, past_ca))) * WORTH(at);
        d = score > best ? found[at] : d;
        best = max(best, score);
    }
    return Manifold(normal, mat4(a, b, c, d));
}

// Where the faces overlap as seen along the normal, on the first, which may be a line. If they do not, there is no
// point, and `nearest` is the first's corner that comes closest to it.
Manifold overlap(Face mine, Face theirs, vec3 normal, out vec3 nearest) {
    vec4 sides[SIDES];
    EACH(uint side = 0; side < CORNERS(theirs); ++side) {
        const vec3 from = theirs.corners[side], to = theirs.corners[(side + 1) % CORNERS(theirs)];
        const vec3 outward = safe_normalize(cross(to - from, normal), vec3(0));
        sides[side] = vec4(outward, dot(outward, from) + slack);
    }
    const vec3 rise = theirs.normal / max(dot(theirs.normal, normal), 0.05);
    const vec3 fall = mine.normal / min(dot(mine.normal, normal), -0.05);
    float closest = no_gap;
    nearest = mine.corners[0];
    EACH(uint edge = 0; edge < CORNERS(mine); ++edge) {
        const vec3 from = mine.corners[edge], to = mine.corners[(edge + 1) % CORNERS(mine)];
        float enters = 0.0, leaves = 1.0, outside = 0.0;
        EACH(uint side = 0; side < CORNERS(theirs); ++side) {
            const float start = dot(sides[side].xyz, from) - sides[side].w;
            const float end = dot(sides[side].xyz, to) - sides[side].w;
            enters = start > 0.0 ? max(enters, end > 0.0 ? 2.0 : start / (start - end)) : enters;
            leaves = end > 0.0 && start <= 0.0 ? min(leaves, start / (start - end)) : leaves;
            outside += max(start, 0.0);
        }
        nearest = outside < closest ? from : nearest;
        closest = min(closest, outside);
        const vec3 first = mix(from, to, min(enters, 1.0)), last = mix(from, to, leaves);
        found[2 * edge] = vec4(first, enters <= leaves ? dot(first - theirs.corners[0], rise) : no_gap);
        found[2 * edge + 1] = vec4(last, enters <= leaves ? dot(last - theirs.corners[0], rise) : no_gap);
    }
    EACH(uint corner = 0; corner < CORNERS(theirs); ++corner) {
        const vec3 point = theirs.corners[corner];
        bool inside = CORNERS(mine) > 2;
        EACH(uint edge = 0; edge < CORNERS(mine); ++edge) {
            const vec3 from = mine.corners[edge], to = mine.corners[(edge + 1) % CORNERS(mine)];
            inside = inside && dot(point - from, cross(normal, to - from)) < 0.0;
        }
        const float gap = dot(mine.corners[0] - point, fall);
        found[2 * CORNERS(mine) + corner] = inside ? vec4(point + normal * gap, gap) : vec4(0, 0, 0, no_gap);
    }
    return keep_four(normal, 2 * CORNERS(mine) + CORNERS(theirs));
}

// For two shapes that are `gap` apart along the normal, and so may yet meet where their faces do not overlap.
Manifold between_faces(Face mine, Face theirs, vec3 normal, float gap) {
    vec3 nearest;
    const Manifold manifold = overlap(mine, theirs, normal, nearest);
    return manifold.points[0].w < no_gap || gap < 2.0 * slack ? manifold : one_point(normal, nearest, gap);
}

// The same, as the other body sees it.
Manifold reversed(Manifold manifold) {
    [[unroll]] for (uint at = 0; at < 4; ++at) {
        manifold.points[at].xyz -= manifold.points[at].w < no_gap ? manifold.normal * manifold.points[at].w : vec3(0);
    }
    return Manifold(-manifold.normal, manifold.points);
}

#endif
