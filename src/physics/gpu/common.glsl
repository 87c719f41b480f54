// What all of the solver's kernels share.
#ifndef PHYSICS_GPU_COMMON_GLSL
#define PHYSICS_GPU_COMMON_GLSL

#include "physics/gpu/records.h"
#include "scene/records.glsl"

layout(local_size_x = list_group) in;

WRITE_BUFFER(Bodies, Body);
WRITE_BUFFER(Rows, vec4);
WRITE_BUFFER(WordRows, uvec4);
WRITE_BUFFER(CountersOut, Counters);
BUFFER_(, Couples, uvec2, 8);

// For a loop whose items come in no set order. Two copies of its body might be compiled to round differently,
// so its kernel is also among those that shaders.cmake unfuses.
#define UNORDERED [[dont_unroll]]

mat3 turning(vec4 q) {
    const vec3 twice = 2.0 * q.xyz, squares = twice * q.xyz, mixed = twice.yzx * q.zxy, turned = twice * q.w;
    return mat3(1.0 - squares.y - squares.z, mixed.z + turned.z, mixed.y - turned.y, mixed.z - turned.z,
                1.0 - squares.x - squares.z, mixed.x + turned.x, mixed.y + turned.y, mixed.x - turned.x,
                1.0 - squares.x - squares.y);
}

float most(vec3 v) { return max(v.x, max(v.y, v.z)); }
float most(vec4 v) { return max(max(v.x, v.y), max(v.z, v.w)); }
float least(vec3 v) { return -most(-v); }
float sum(vec4 v) { return (v.x + v.y) + (v.z + v.w); }
vec3 no_longer(vec3 v, float limit) { return v * min(1.0, limit * inversesqrt(max(dot(v, v), 1e-30))); }

// Between a grain's number in its flock and its place in the lattice.
ivec3 lattice_place(uvec3 lattice, uint own) {
    return ivec3(own % lattice.x, own / lattice.x % lattice.y, own / (lattice.x * lattice.y));
}
uint lattice_number(uvec3 lattice, ivec3 place) {
    const uvec3 inside = uvec3(clamp(place, ivec3(0), ivec3(lattice) - 1));
    return inside.x + lattice.x * (inside.y + lattice.y * inside.z);
}

#endif
