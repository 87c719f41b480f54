// Two boxes, by their fifteen separating axes.
#ifndef PHYSICS_GPU_BOXES_GLSL
#define PHYSICS_GPU_BOXES_GLSL

#include "physics/gpu/manifold.glsl"

// The one that looks most along `way`.
Face box_face(vec3 center, mat3 axes, vec3 halves, vec3 way) {
    const vec3 along = abs(way * axes);
    if (along.y > along.x && along.y >= along.z) {
        axes = mat3(axes[1], axes[2], axes[0]);
        halves = halves.yzx;
    } else if (along.z > along.x) {
        axes = mat3(axes[2], axes[0], axes[1]);
        halves = halves.zxy;
    }
    const float side = dot(way, axes[0]) < 0.0 ? -1.0 : 1.0;
    const vec3 middle = center + axes[0] * (halves.x * side), u = axes[1] * (halves.y * side), v = axes[2] * halves.z;
    Face face;
    face.corners[0] = middle + u + v;
    face.corners[1] = middle - u + v;
    face.corners[2] = middle - u - v;
    face.corners[3] = middle + u - v;
    face.count = 4;
    face.normal = axes[0] * side;
    return face;
}

// Keeps the axis if it parts them by `bias` more than the best so far. `best` is a normal and its gap.
void prefer(inout vec4 best, vec3 normal, float gap, float bias) {
    best = gap > best.w + bias ? vec4(normal, gap) : best;
}

Manifold between_boxes(Solid a, Solid b) {
    const mat3 mine = turning(a.rotation), theirs = turning(b.rotation);
    const vec3 offset = a.position - b.position;
    vec4 best = vec4(0, 1, 0, -no_gap);
#define TRY_AXIS(axis, bias)                                                                                           \
    prefer(best, dot(axis, offset) < 0.0 ? -axis : axis,                                                               \
           abs(dot(axis, offset)) - reach_along(mine, a.halves, axis) - reach_along(theirs, b.halves, axis), bias)
    [[unroll]] for (uint axis = 0; axis < 3; ++axis) { TRY_AXIS(theirs[axis], 0.0); }
    [[unroll]] for (uint axis = 0; axis < 3; ++axis) { TRY_AXIS(mine[axis], 0.5 * slack); }
    [[unroll]] for (uint pair = 0; pair < 9; ++pair) {
        const vec3 across = cross(mine[pair / 3], theirs[pair % 3]);
        if (dot(across, across) > 1e-4) {
            const vec3 axis = normalize(across);
            TRY_AXIS(axis, slack);
        }
    }
    if (best.w > closing(a, b, best.xyz)) {
        return Manifold(best.xyz, no_points);
    }
    return between_faces(box_face(vec3(0), mine, a.halves, -best.xyz), box_face(-offset, theirs, b.halves, best.xyz),
                         best.xyz, best.w);
}

#endif
