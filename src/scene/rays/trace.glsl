// The one way to trace a ray through a scene. With RAY_QUERIES the driver walks its trees, and otherwise this walks
// the engine's.
#ifndef SCENE_RAYS_TRACE_GLSL
#define SCENE_RAYS_TRACE_GLSL

#include "scene/rays/cells.glsl"
#include "scene/rays/ray.glsl"
#include "scene/shading/surface.glsl"

#ifdef RAY_QUERIES

Strike walk(vec3 from, vec3 way, float reach, uint meets, bool any_will_do) {
    rayQueryEXT query;
    rayQueryInitializeEXT(query, accelerationStructureEXT(SHOT.rays.top),
                          gl_RayFlagsOpaqueEXT | (any_will_do ? gl_RayFlagsTerminateOnFirstHitEXT : 0), meets, from,
                          0.0, way, reach);
    while (rayQueryProceedEXT(query)) {
    }
    if (rayQueryGetIntersectionTypeEXT(query, true) == gl_RayQueryCommittedIntersectionNoneEXT) {
        return Strike(reach, absent, 0, 0);
    }
    return Strike(rayQueryGetIntersectionTEXT(query, true), rayQueryGetIntersectionInstanceCustomIndexEXT(query, true),
                  rayQueryGetIntersectionPrimitiveIndexEXT(query, true), 0);
}

#else

vec3 per(vec3 way) { return 1.0 / mix(way, vec3(1e-20), lessThan(abs(way), vec3(1e-20))); }

// How far along it enters the box, or a negative number if it does not.
float entering(vec3 low, vec3 high, vec3 from, vec3 per_way, float reach) {
    const bvec3 backwards = lessThan(per_way, vec3(0));
    const vec3 enters = (mix(low, high, backwards) - from) * per_way;
    const vec3 leaves = (mix(high, low, backwards) - from) * per_way;
    const float near = max(max(enters.x, enters.y), max(enters.z, 0.0));
    return near <= min(min(leaves.x, leaves.y), min(leaves.z, reach)) * 1.000001 ? near : -1.0;
}

// Möller and Trumbore's test, a little wide so that no ray slips between two triangles.
void meet(Address tree, uint cell, vec3 from, vec3 way, uint instance, inout Strike strike) {
    const uvec4 corner = Cells(tree).at[cell].a;
    const vec3 u = xyz(Cells(tree).at[cell].b), v = xyz(Cells(tree).at[cell].c);
    const vec3 offset = from - xyz(corner), face = cross(u, v), aside = cross(offset, way);
    const vec3 solved = vec3(dot(v, aside), -dot(u, aside), dot(offset, face)) / -dot(way, face);
    if (min(solved.x, solved.y) >= -2e-6 && solved.x + solved.y <= 1.000002 && solved.z > 0.0 &&
        solved.z < strike.distance) {
        strike = Strike(solved.z, instance, corner.w, 0);
    }
}

// One loop serves both levels (after Aila and Laine, "Understanding the Efficiency of Ray Traversal on GPUs"). A path
// has at most one fork for each bit of a key, and so the stack holds all but the most contrived.
Strike walk(vec3 world_from, vec3 world_way, float reach, uint meets, bool any_will_do) {
    const uint done = ~0u, leaving = ~1u, deepest = 63;
    uint stack[deepest + 1];
    stack[0] = done;
    uint depth = 0, at = 0, instance = absent;
    Address tree = SHOT.rays.top;
    vec3 from = world_from, way = world_way, per_way = per(way);
    Strike strike = Strike(reach, absent, 0, 0);
#define PUSH(name) stack[depth = min(depth + 1, deepest)] = name
#define POP() stack[depth-- & deepest]
    while (at != done) {
        while (at < leaf_bit) {
            const Cell fork = Cells(tree).at[at];
            const float one = entering(xyz(fork.a), xyz(fork.b), from, per_way, strike.distance);
            const float other = entering(xyz(fork.c), xyz(fork.d), from, per_way, strike.distance);
            const bool second = other >= 0.0 && (one < 0.0 || other < one);
            at = second ? fork.c.w : fork.a.w;
            if (min(one, other) >= 0.0) {
                PUSH(second ? fork.a.w : fork.c.w);
            } else if (max(one, other) < 0.0) {
                at = POP();
            }
        }
        if (at < leaving && instance != absent) {
            meet(tree, at % pair_bit, from, way, instance, strike);
            if ((at & pair_bit) != 0) {
                meet(tree, at % pair_bit + 1, from, way, instance, strike);
            }
            at = any_will_do && strike.instance != absent ? done : POP();
        }
        if (at == leaving) {
            from = world_from;
            way = world_way;
            per_way = per(way);
            tree = SHOT.rays.top;
            instance = absent;
            at = POP();
        }
        if (at >= leaf_bit && at != done && instance == absent) {
            const Cell leaf = Cells(tree).at[at % pair_bit];
            if ((leaf.d.w & meets) != 0) {
                const Affine own = Affine(uintBitsToFloat(leaf.a), uintBitsToFloat(leaf.b), uintBitsToFloat(leaf.c));
                from = move_point(own, from);
                way = move_vector(own, way);
                per_way = per(way);
                tree = packUint2x32(leaf.d.xy);
                instance = leaf.d.z;
                PUSH(leaving);
                at = 0;
            } else {
                at = POP();
            }
        }
    }
    return strike;
}

#endif

// The nearest surface within reach, or any if that will do. `way` is of unit length. Rays go through the holes of
// masks, and stop at the eighth.
Strike trace(vec3 from, vec3 way, float reach, uint meets, bool any_will_do) {
    Strike strike = Strike(reach, absent, 0, 0);
    float passed = 0.0;
    const bool sound = dot(abs(from), vec3(1)) < 1e18 && abs(dot(way, way) - 1.0) < 0.1;
    for (uint holes = 0; holes < 8 && passed < reach && sound; ++holes) {
        strike = walk(from + way * passed, way, reach - passed, meets, any_will_do);
        strike.distance += passed;
        if (strike.instance == absent) {
            break;
        }
        strike.triangle += MESH_TREES(strike.instance).first_triangle;
#ifdef MASKS
        if ((INSTANCE(strike.instance).flags & is_masked) != 0 &&
            is_cut_out(view_along(from + way * strike.distance, way, 0.0), vec2(0),
                       id_of(strike.instance, strike.triangle))) {
            passed = any_will_do ? passed : strike.distance + 1e-4 * (1.0 + strike.distance);
            any_will_do = false;
            continue;
        }
#endif
        break;
    }
    return strike;
}

#endif
