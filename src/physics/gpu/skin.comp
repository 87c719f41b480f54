// Writes the vertices of a flock of grains. Those of cloth and jelly follow the lattice, where their mesh at rest has
// them. The variant FLUID gives each grain near the surface a ball of its own, and draws that onto the surface.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "physics/gpu/common.glsl"

CONSTANTS(SkinConstants);
WRITE_BUFFER(VerticesOut, Vertex);

#define GRAIN_BODY(number) Bodies(constants.bodies).at[number]

vec3 spot_of(uint grain) {
    const vec3 position = GRAIN_BODY(grain).position;
    return position + (GRAIN_BODY(grain).position_before - position) * (1.0 - constants.share);
}

#ifdef FLUID
const float blob_reach = 1.6; // In spacings.
const float level = 0.7;      // Of the field, on the surface. A grain by itself gives it 1.
const uint buried = 66;       // With so many neighbours.

// Its gradient, and the field.
vec4 blob(vec3 offset) {
    const float left = max(1.0 - dot(offset, offset) / (blob_reach * blob_reach), 0.0);
    return left * left * vec4(offset * (-6.0 / (blob_reach * blob_reach)), left);
}

Vertex skin(Vertex rest, uint grain) {
    const uint count = constants.grains != 0 ? WordRows(constants.grains).at[grain_rows * grain + 3].x : 0;
    if (count >= buried) {
        return Vertex(vec3(0), rest.normal);
    }
    const vec3 center = spot_of(grain);
    const float spacing = GRAIN_BODY(grain).size.x;
    vec3 point = 0.8 * rest.position, normal = rest.position;
    for (uint round = 0; round < 3; ++round) {
        vec4 field = blob(point);
        ivec4 others = ivec4(0);
        UNORDERED for (uint next = 0; next < count; ++next) {
            const uint other = Words(constants.neighbours).at[min(next, count - 1) * constants.stride + grain];
            others += ivec4(blob(point - (spot_of(other - constants.first) - center) / spacing) * 65536.0);
        }
        field += vec4(others) / 65536.0;
        normal = safe_normalize(-field.xyz, normal);
        point = no_longer(point + normal * clamp((field.w - level) / max(length(field.xyz), 1e-3), -0.3, 0.5), 1.25);
    }
    return Vertex(point, pack_direction(normal));
}
#else
Vertex skin(Vertex rest, uint) {
    const ivec3 place = ivec3(round(rest.position));
    mat3 axes;
    [[unroll]] for (uint axis = 0; axis < 3; ++axis) {
        const ivec3 step = ivec3(axis == 0, axis == 1, axis == 2);
        axes[axis] = safe_normalize(spot_of(lattice_number(constants.lattice, place + step)) -
                                        spot_of(lattice_number(constants.lattice, place - step)),
                                    vec3(0));
    }
    const vec3 facing = round(unpack_direction(rest.normal));
    const vec3 normal = safe_normalize(
        mat3(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1])) * facing, facing);
    // Jelly reaches as far as its grains do, and cloth has a little thickness.
    const vec3 outward =
        constants.lattice.y == 1
            ? 0.02 * normal
            : 0.5 * axes * (vec3(equal(place, ivec3(constants.lattice) - 1)) - vec3(equal(place, ivec3(0))));
    const uint grain = lattice_number(constants.lattice, place);
    return Vertex(spot_of(grain) + outward * GRAIN_BODY(grain).size.x, pack_direction(normal));
}
#endif

void main() {
    const MeshRecord mesh = Meshes(constants.meshes).at[constants.mesh];
    if (ITEM < mesh.vertex_count * mesh.poses) {
        VerticesOut(constants.deformed).at[mesh.first_vertex + ITEM] =
            skin(Vertices(mesh.vertices).at[ITEM % mesh.vertex_count], ITEM / mesh.vertex_count);
    }
}
