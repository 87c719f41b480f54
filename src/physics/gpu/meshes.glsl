// Which parts of a mesh a body may meet in this tick.
#ifndef PHYSICS_GPU_MESHES_GLSL
#define PHYSICS_GPU_MESHES_GLSL

#include "physics/gpu/tick.glsl"

READ_BUFFER(Branches, Branch);

// The box that the body sweeps, in the mesh's own space.
void sweep_in_mesh(Solid body, Solid mesh, out vec3 low, out vec3 high) {
    const mat3 axes = turning(mesh.rotation), turned = transpose(axes) * turning(body.rotation);
    const vec3 center = (body.position - mesh.position) * axes;
    const vec3 way = (body.velocity - mesh.velocity) * axes * constants.seconds;
    const vec3 halves = min(mat3(abs(turned[0]), abs(turned[1]), abs(turned[2])) * body.halves, radius_of(body)) +
                        body.margin + mesh.margin;
    low = (center - halves + min(way, 0.0)) / mesh.halves;
    high = (center + halves + max(way, 0.0)) / mesh.halves;
}

bool reaches(Branch branch, vec2 rise, vec3 low, vec3 high) {
    return all(lessThanEqual(branch.low + vec3(0, rise.x, 0), high)) &&
           all(lessThanEqual(low, branch.high + vec3(0, rise.y, 0)));
}

#endif
