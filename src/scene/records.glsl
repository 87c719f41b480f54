// Reaching the records, and the arithmetic that goes with them.
//
// lavapipe runs a loop's body once more with no lane active, and still makes the loads whose address is the same for
// all lanes. So an index that comes from a loop is clamped, even where it seems that it cannot be out of range.
#ifndef SCENE_RECORDS_GLSL
#define SCENE_RECORDS_GLSL

#extension GL_EXT_control_flow_attributes : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_vote : require

#include "gpu/bindless.glsl"
#include "scene/records.h"

BUFFER_(readonly, Words, uint, 4);
BUFFER_(, WordsOut, uint, 4);
BUFFER_(readonly, Triangles, uvec3, 4);
BUFFER_(readonly, AttributeList, Attributes, 8);
BUFFER_(readonly, Textures, TextureRecord, 8);
READ_BUFFER(Vertices, Vertex);
READ_BUFFER(Meshlets, Meshlet);
READ_BUFFER(Lods, Lod);
READ_BUFFER(Meshes, MeshRecord);
READ_BUFFER(Materials, MaterialRecord);
READ_BUFFER(Instances, Instance);
READ_BUFFER(Lights, Light);
READ_BUFFER(Locals, Local);

const float pi = 3.14159265359;

// The last of `count` rising starts that is not past the item.
uint find_start(Address starts, uint count, uint item) {
    uint found = 0;
    for (uint step = (1u << findMSB(count | 1)); step != 0; step >>= 1) {
        const uint next = min(found + step, count - 1);
        found = Words(starts).at[next] <= item ? next : found;
    }
    return found;
}

uint place_of(Ranges ranges, uint item) {
    const uint range = find_start(ranges.starts, ranges.count, item);
    return Words(ranges.firsts).at[range] + item - Words(ranges.starts).at[range];
}

// The thread's number in a dispatch that list_groups has shaped.
#define ITEM ((gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x) * gl_WorkGroupSize.x + gl_LocalInvocationIndex)

// The same bits wherever it is called, so that triangles which share a corner agree on it.
vec3 move_point(Affine m, vec3 p) {
    precise vec3 moved = fma(vec3(m.x.x, m.y.x, m.z.x), vec3(p.x),
                             fma(vec3(m.x.y, m.y.y, m.z.y), vec3(p.y),
                                 fma(vec3(m.x.z, m.y.z, m.z.z), vec3(p.z), vec3(m.x.w, m.y.w, m.z.w))));
    return moved;
}

vec3 move_vector(Affine m, vec3 v) { return vec3(dot(m.x.xyz, v), dot(m.y.xyz, v), dot(m.z.xyz, v)); }

// The inverse of move_vector, if `m` only turns.
vec3 turn_back(Affine m, vec3 v) { return m.x.xyz * v.x + m.y.xyz * v.y + m.z.xyz * v.z; }

// The inverse transpose, times the determinant.
Affine cofactors(Affine m) {
    return Affine(vec4(cross(m.y.xyz, m.z.xyz), 0), vec4(cross(m.z.xyz, m.x.xyz), 0), vec4(cross(m.x.xyz, m.y.xyz), 0));
}

vec4 row_times(vec4 row, Affine m) {
    precise vec4 product = fma(row.xxxx, m.x, fma(row.yyyy, m.y, fma(row.zzzz, m.z, vec4(0, 0, 0, row.w))));
    return product;
}

// First `inner`, then `outer`.
Affine compose(Affine outer, Affine inner) {
    return Affine(row_times(outer.x, inner), row_times(outer.y, inner), row_times(outer.z, inner));
}

vec3 safe_normalize(vec3 v, vec3 otherwise) {
    const float square = dot(v, v);
    return square > 1e-36 ? v * inversesqrt(square) : otherwise;
}

// From a point of the square from -1 to 1 to the octahedron that it folds into, and so to the sphere.
vec3 unfold(vec2 folded) {
    vec3 v = vec3(folded, 1.0 - abs(folded.x) - abs(folded.y));
    v.xy -= mix(vec2(-1), vec2(1), greaterThanEqual(v.xy, vec2(0))) * max(-v.z, 0.0);
    return normalize(v);
}

vec3 unpack_direction(uint bits) { return unfold(unpackSnorm2x16(bits)); }

uint pack_direction(vec3 v) {
    v /= abs(v.x) + abs(v.y) + abs(v.z);
    return packSnorm2x16(v.z >= 0.0 ? v.xy
                                    : (1.0 - abs(v.yx)) * mix(vec2(-1), vec2(1), greaterThanEqual(v.xy, vec2(0))));
}

vec3 origin_of(Affine m) { return vec3(m.x.w, m.y.w, m.z.w); }

Affine from_columns(vec3 x, vec3 y, vec3 z, vec3 origin) {
    const mat3x4 rows = transpose(mat4x3(x, y, z, origin));
    return Affine(rows[0], rows[1], rows[2]);
}

// The inverse of move_point. Not finite if `m` flattens.
vec3 move_back(Affine m, vec3 p) {
    const Affine inverse = cofactors(m);
    return turn_back(inverse, p - origin_of(m)) / dot(m.x.xyz, inverse.x.xyz);
}

#endif
