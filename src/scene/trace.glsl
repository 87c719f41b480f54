// Where a line meets a mesh, through the tree over its meshlets.
#ifndef SCENE_TRACE_GLSL
#define SCENE_TRACE_GLSL

#include "scene/records.glsl"

READ_BUFFER(Branches, Branch);

// Möller and Trumbore's test, a little wide so that no line slips between two triangles. Lowers `share` if it hits.
void trace_triangle(vec3 from, vec3 along, vec3 a, vec3 b, vec3 c, inout float share, inout vec3 normal) {
    const vec3 face = cross(b - a, c - a);
    const vec3 aside = cross(from - a, along);
    const vec3 solved = vec3(dot(c - a, aside), dot(a - b, aside), dot(from - a, face)) / -dot(along, face);
    if (min(solved.x, solved.y) >= -1e-4 && solved.x + solved.y <= 1.0001 && solved.z >= 0.0 && solved.z < share) {
        share = solved.z;
        normal = face;
    }
}

// Eight triangles at a time, so that their loads overlap.
void trace_meshlet(MeshRecord mesh, Vertices vertices, Meshlet meshlet, vec3 from, vec3 along, inout float share,
                   inout vec3 normal) {
    for (uint first = 0; first < meshlet.triangles; first += 8) {
        [[unroll]] for (uint more = 0; more < 8; ++more) {
            const uvec3 corners =
                Triangles(mesh.triangles).at[meshlet.first_triangle + min(first + more, meshlet.triangles - 1)];
            trace_triangle(from, along, vertices.at[corners.x].position, vertices.at[corners.y].position,
                           vertices.at[corners.z].position, share, normal);
        }
    }
}

// All in the mesh's own space. `share` is how much of `along` to search, and is lowered to the nearest hit. The normal
// may be on either side, and is not of unit length.
void trace_mesh(MeshRecord mesh, Vertices vertices, vec3 from, vec3 along, inout float share, inout vec3 normal) {
    const vec3 per_along = 1.0 / mix(along, vec3(1e-20), lessThan(abs(along), vec3(1e-20)));
    const float slack = 1e-5 * (mesh.sphere.w + length(mesh.sphere.xyz));
    const uint end = Branches(mesh.tree).at[0].after;
    for (uint next = 0; next < end;) {
        // Threads wait for each other to find a leaf, and then search their leaves together.
        uint leaf = absent;
        while (leaf == absent && next < end) {
            const Branch branch = Branches(mesh.tree).at[min(next, end - 1)];
            const vec3 to_low = (branch.low + vec3(0, mesh.rise.x, 0) - slack - from) * per_along;
            const vec3 to_high = (branch.high + vec3(0, mesh.rise.y, 0) + slack - from) * per_along;
            const vec3 enters = min(to_low, to_high), leaves = max(to_low, to_high);
            const bool meets =
                max(max(enters.x, enters.y), max(enters.z, 0.0)) <= min(min(leaves.x, leaves.y), min(leaves.z, share));
            next = meets ? next + 1 : branch.after;
            leaf = meets ? branch.meshlet : absent;
        }
        if (leaf != absent) {
            trace_meshlet(mesh, vertices, Meshlets(mesh.meshlets).at[leaf], from, along, share, normal);
        }
    }
}

#endif
