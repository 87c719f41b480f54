// A convex body and a mesh. Triangles that push the same way share one manifold.
#ifndef PHYSICS_GPU_TRIANGLES_GLSL
#define PHYSICS_GPU_TRIANGLES_GLSL

#include "physics/gpu/convex.glsl"
#include "physics/gpu/meshes.glsl"

Manifold patches[mesh_contacts];
uint patch_count;

// A round body first surveys the mesh for its nearest point. No edge behind the plane through that can reach the body.
bool surveying;
float nearest_gap;
vec4 shield;

// `above` says that it stays clear of the triangle's plane, so that an edge is only a seam that it passes over.
Manifold rounded_on_triangle(Rounded body, Face triangle, bool above) {
    vec3 point = body.from, apart = vec3(no_gap), nearest;
    const Manifold manifold = overlap(face_of(body, triangle.normal), triangle, triangle.normal, nearest);
    if (above || (manifold.points[0].w < no_gap && manifold.points[0].w > -body.radius)) {
        return manifold;
    }
    for (uint edge = 0; edge < 3; ++edge) {
        vec3 mine, theirs;
        nearest_between(body, triangle.corners[edge], triangle.corners[(edge + 1) % 3], mine, theirs);
        if (dot(mine - theirs, mine - theirs) < dot(apart, apart)) {
            point = mine;
            apart = mine - theirs;
        }
    }
    const vec3 normal = safe_normalize(apart, triangle.normal);
    return one_point(normal, point - normal * body.radius, length(apart) - body.radius);
}

// Only a body that is well through the triangle's plane is pushed along one of its own faces, so no seam trips it.
Manifold polytope_on_triangle(Polytope body, Face triangle, float height) {
    vec4 best = vec4(triangle.normal, height);
    for (uint face = 0; height < -0.1 * girth && face < HULL(body.hull).face_count; ++face) {
        const vec3 normal = -normal_of(body, face);
        const vec3 reach = normal * mat3(triangle.corners[0], triangle.corners[1], triangle.corners[2]);
        prefer(best, normal, dot(corner_of(body, face), normal) - most(reach), slack);
    }
    const bool own_face = best.xyz != triangle.normal;
    const Face face = face_of(body, -best.xyz);
    vec3 nearest;
    const Manifold manifold =
        overlap(own_face ? triangle : face, own_face ? face : triangle, own_face ? -best.xyz : best.xyz, nearest);
    return own_face ? reversed(manifold) : manifold;
}

void add_to_patches(Manifold manifold, bool single) {
    uint shallowest = 0;
    for (uint at = 0; at < patch_count; ++at) {
        if (dot(patches[at].normal, manifold.normal) > 0.985) {
            [[unroll]] for (uint point = 0; point < 4; ++point) {
                found[point] = patches[at].points[point];
                found[point + 4] = manifold.points[point];
            }
            const Manifold deeper = manifold.points[0].w < found[0].w ? manifold : patches[at];
            patches[at] = single ? deeper : keep_four(deeper.normal, 8);
            return;
        }
        shallowest = patches[at].points[0].w > patches[shallowest].points[0].w ? at : shallowest;
    }
    if (patch_count < mesh_contacts) {
        patches[patch_count++] = manifold;
    } else if (manifold.points[0].w < patches[shallowest].points[0].w) {
        patches[shallowest] = manifold;
    }
}

// Either side of it stops a body.
void meet_triangle(Solid a, Solid b, mat3 corners) {
    const vec3 up = safe_normalize(cross(corners[1] - corners[0], corners[2] - corners[0]), vec3(0));
    const bool behind = dot(up, corners[0]) > 0.0;
    Face triangle;
    triangle.corners[0] = corners[0];
    triangle.corners[1] = behind ? corners[2] : corners[1];
    triangle.corners[2] = behind ? corners[1] : corners[2];
    triangle.count = 3;
    triangle.normal = behind ? -up : up;
    const Rounded rounded = rounded_of(a, a.position);
    const float reach = is_round(a) ? abs(dot(rounded.to, up)) + rounded.radius
                                    : furthest(polytope_of(a, a.position), -triangle.normal);
    const float height = abs(dot(corners[0], up)) - reach;
    if (up == vec3(0) || height > closing(a, b, triangle.normal)) {
        return;
    }
    Manifold manifold;
    if (is_round(a)) {
        const float sinking = max(dot(b.velocity - a.velocity, triangle.normal), 0.0) * constants.seconds;
        manifold = rounded_on_triangle(rounded, triangle, height - sinking > -0.05 * girth);
    } else {
        manifold = polytope_on_triangle(polytope_of(a, a.position), triangle, height);
    }
    const vec4 deepest = manifold.points[0];
    if (surveying) {
        if (deepest.w < nearest_gap) {
            nearest_gap = deepest.w;
            shield = vec4(manifold.normal, dot(deepest.xyz, manifold.normal) - deepest.w);
        }
        return;
    }
    const bool shielded = nearest_gap < no_gap && manifold.normal != triangle.normal &&
                          dot(manifold.normal, shield.xyz) < 0.99999 &&
                          dot(deepest.xyz - manifold.normal * deepest.w, shield.xyz) < shield.w + slack;
    if (!shielded && deepest.w < closing(a, b, manifold.normal)) {
        add_to_patches(manifold, form_of(a) == sphere_form);
    }
}

void meet_triangles(Solid a, Solid b) {
    const MeshRecord mesh = Meshes(TICK.meshes).at[number_of(b)];
    if (mesh.lod_count == 0) {
        return;
    }
    const bool raised = mesh.poses != 0 && (mesh.flags & mesh_raised) != 0;
    Vertices vertices = Vertices(raised ? TICK.deformed + 16ul * mesh.first_vertex : mesh.vertices);
    const mat3 axes = turning(b.rotation);
    const vec3 center = (a.position - b.position) * axes;
    vec3 low, high;
    sweep_in_mesh(a, b, low, high);
    const uint end = Branches(mesh.tree).at[0].after;
    uint met = 0, steps = 0;
    for (uint next = 0; next < end; ++steps) {
        if (met > most_triangles || steps > most_triangles) {
            atomicOr(COUNTERS.troubles, too_fine);
            break;
        }
        const Branch branch = Branches(mesh.tree).at[min(next, end - 1)];
        const bool meets = reaches(branch, mesh.rise, low, high);
        next = meets ? next + 1 : branch.after;
        if (!meets || branch.meshlet == absent) {
            continue;
        }
        const Meshlet meshlet = Meshlets(mesh.meshlets).at[branch.meshlet];
        // Threads first find their triangles, and then meet them together.
        uvec2 near = uvec2(0);
        for (uint triangle = 0; triangle < meshlet.triangles; ++triangle) {
            const uvec3 at =
                Triangles(mesh.triangles).at[meshlet.first_triangle + min(triangle, meshlet.triangles - 1)];
            const vec3 p = vertices.at[at.x].position, q = vertices.at[at.y].position, r = vertices.at[at.z].position;
            if (all(lessThanEqual(min(p, min(q, r)), high)) && all(lessThanEqual(low, max(p, max(q, r))))) {
                near[triangle / 32 & 1] |= 1u << triangle % 32;
            }
        }
        for (; near != uvec2(0); ++met) {
            const uint triangle = near.x != 0 ? findLSB(near.x) : 32 + findLSB(near.y);
            near &= near.x != 0 ? uvec2(near.x - 1, absent) : uvec2(0, near.y - 1);
            const uvec3 at =
                Triangles(mesh.triangles).at[meshlet.first_triangle + min(triangle, meshlet.triangles - 1)];
            meet_triangle(a, b,
                          axes * mat3(vertices.at[at.x].position * b.halves - center,
                                      vertices.at[at.y].position * b.halves - center,
                                      vertices.at[at.z].position * b.halves - center));
        }
    }
}

// Fills the patches.
void meet_mesh(Solid a, Solid b) {
    patch_count = 0;
    nearest_gap = no_gap;
    for (uint pass = is_round(a) ? 0 : 1; pass < 2; ++pass) {
        surveying = pass == 0;
        meet_triangles(a, b);
    }
}

#endif
