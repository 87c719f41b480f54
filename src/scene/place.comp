// Works out the instances that have moved, each from the transforms on its way up to the root.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "scene/place.h"
#include "scene/records.glsl"

layout(local_size_x = list_group) in;
CONSTANTS(PlaceConstants);

BUFFER_(readonly, Placements, Placement, 4);
READ_BUFFER(Objects, ObjectRecord);
WRITE_BUFFER(InstancesOut, Instance);
WRITE_BUFFER(LightsOut, Light);

// Which of its parent's elements an element of a placement is under.
uint parent_element(Placement placement, uint element) {
    return placement.parent == absent
               ? 0
               : element / placement.capacity % Placements(constants.placements).at[placement.parent].capacity;
}

// False if the element is past the end of a spread.
bool flatten(uint index, uint element, out Local result) {
    result = Local(Affine(vec4(1, 0, 0, 0), vec4(0, 1, 0, 0), vec4(0, 0, 1, 0)), vec4(1), vec4(0));
    bool present = true;
    for (bool leaf = true; index != absent; leaf = false) {
        const Placement placement = Placements(constants.placements).at[index];
        const ObjectRecord object = Objects(constants.objects).at[placement.object];
        const uint own = (object.flags & is_posed) != 0 ? parent_element(placement, element) % max(object.count, 1)
                                                        : element % placement.capacity;
        const Local local =
            Locals((object.flags & is_driven) != 0 ? constants.driven : constants.locals).at[object.first_local + own];
        present = present && own < object.count;
        result = Local(compose(local.transform, result.transform), result.color * local.color,
                       leaf ? local.traits : result.traits);
        element /= placement.capacity;
        index = placement.parent;
    }
    return present;
}

// Exact unless it shears, and never too small: the largest row sum of its Gram matrix bounds the eigenvalues.
float stretch(Affine m) {
    const mat3 transposed = mat3(m.x.xyz, m.y.xyz, m.z.xyz);
    const mat3 gram = transposed * transpose(transposed);
    const vec3 sums = abs(gram[0]) + abs(gram[1]) + abs(gram[2]);
    return sqrt(max(sums.x, max(sums.y, sums.z)));
}

void place_light(Placement placement, ObjectRecord object, uint element, Local local, bool present) {
    const Affine m = local.transform;
    const vec3 direction = safe_normalize(-vec3(m.x.z, m.y.z, m.z.z), vec3(0, -1, 0));
    const vec3 across = vec3(m.x.x, m.y.x, m.z.x);
    const vec3 any_right = normalize(cross(direction, abs(direction.y) < 0.9 ? vec3(0, 1, 0) : vec3(0, 0, -1)));
    const vec3 halves = 0.5 * sqrt(m.x.xyz * m.x.xyz + m.y.xyz * m.y.xyz + m.z.xyz * m.z.xyz);
    const vec4 traits = object.mesh == decal ? vec4(length(halves), halves.zxy) : local.traits;
    const uint first_map = placement.first_shadow_map;
    LightsOut(constants.lights).at[placement.first_light + element] = Light(
        origin_of(m), present ? traits.x : 0.0, min(local.color.rgb, 1e18), object.mesh, direction, traits.y,
        safe_normalize(across - direction * dot(across, direction), any_right), traits.w, traits.z, object.material,
        first_map == absent ? absent : first_map + element * shadow_maps_of(object.mesh), local.color.a);
}

void main() {
    if (ITEM >= constants.moved.items) {
        return;
    }
    const uint slot = place_of(constants.moved, ITEM);
    const uint leaf = find_start(constants.leaf_starts, constants.leaf_count, slot);
    const uint element = slot - Words(constants.leaf_starts).at[leaf];
    const uint index = Words(constants.leaves).at[leaf];
    const Placement placement = Placements(constants.placements).at[index];
    const ObjectRecord object = Objects(constants.objects).at[placement.object];
    Local local;
    const bool present = flatten(index, element, local);

    const Affine world = local.transform;
    Instance next = Instance(vec4(0), 0, 0, 0, stretch(world), world, local.color, world, vec4(0), 0, 0, 0, 0,
                             element % placement.capacity, uvec3(0));
    if ((object.flags & is_light) != 0) {
        place_light(placement, object, element, local, present);
    } else if (present && next.scale > 0.0 && next.scale < 1e18 &&
               Meshes(constants.meshes).at[object.mesh].lod_count != 0) {
        const MeshRecord mesh = Meshes(constants.meshes).at[object.mesh];
        const bool sprite = (object.flags & is_sprite) != 0;
        next.sphere = vec4(move_point(world, mesh.sphere.xyz), mesh.sphere.w * next.scale * (sprite ? 1.6 : 1.0));
        next.flags = object.flags | Materials(constants.materials).at[object.material].flags |
                     (dot(world.x.xyz, cross(world.y.xyz, world.z.xyz)) < 0.0 && !sprite ? is_mirrored : 0) |
                     ((mesh.flags & mesh_closed) != 0 ? is_closed : 0) | (mesh.poses != 0 ? is_deformed : 0);
        next.first_vertex =
            mesh.first_vertex + parent_element(placement, element) % max(mesh.poses, 1) * mesh.vertex_count;
        next.mesh = object.mesh;
        next.material = object.material;
        next.version = mesh.version + Materials(constants.materials).at[object.material].version;
    }

    if (constants.afresh == 0) {
        const Instance last = InstancesOut(constants.instances).at[slot];
        if (last.world == world && last.mesh == next.mesh && last.version == next.version &&
            (last.flags & ~(has_moved | was_reshaped)) == next.flags &&
            ((next.flags & is_masked) == 0 || (last.color.a == next.color.a && last.material == next.material))) {
            InstancesOut(constants.instances).at[slot].color = next.color;
            InstancesOut(constants.instances).at[slot].material = next.material;
            return;
        }
        next.world_before = last.flags != 0 ? last.world : world;
        next.sphere_before = last.sphere;
        next.flags_before = last.flags;
        next.flags |= last.flags != 0 && next.flags != 0 ? has_moved : 0;
        if ((last.flags & next.flags & is_deformed) != 0 && last.version != next.version) {
            next.flags |= was_reshaped;
        }
        next.stamp = constants.stamp;
    }
    InstancesOut(constants.instances).at[slot] = next;
}
