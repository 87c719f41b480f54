#include "scene/layout.hpp"

#include "scene/limits.hpp"
#include "scene/place.h"

namespace ghost::scene {

void Layout::build(const Objects& objects, std::span<const ObjectHandle> roots) {
    placements.clear();
    spans.clear();
    leaves.clear();
    users.clear();
    fixtures.clear();
    first_sun = absent;
    instances = lights = decals = forces = shadow_maps = shadowed_suns = shadowed_lights = 0;
    for (const ObjectHandle root : roots) {
        add(objects, root, absent, 1, 0);
    }
}

void Layout::add(const Objects& objects, ObjectHandle handle, std::uint32_t parent, std::uint64_t copies,
                 std::uint32_t depth) {
    const Objects::Object* object = objects.find(handle);
    if (object == nullptr) {
        return;
    }
    const auto index = static_cast<std::uint32_t>(placements.size());
    const ObjectRecord& record = objects.table.records[handle.index];
    const std::uint32_t capacity = (record.flags & is_posed) != 0 ? std::min(object->capacity, 1U) : object->capacity;
    placements.push_back({handle.index, parent, capacity, lights, absent});
    spans.push_back({instances, 0, handle});
    if (users.add(handle.index, index) && object->fixture) {
        fixtures.push_back(handle);
    }
    copies *= capacity;
    if (instances + copies > limits::instances || index >= limits::instances) {
        fail("the scene has more than {} instances; a spread in a group is repeated for each element of the group's",
             limits::instances);
    }
    if (depth > limits::group_depth) {
        fail("the scene's groups are nested more than {} deep", limits::group_depth);
    }
    if (copies == 0) {
        return;
    }
    if ((record.flags & (is_shape | is_light)) != 0) {
        leaves.push_back(index);
        instances += static_cast<std::uint32_t>(copies);
    }
    if ((record.flags & is_light) != 0) {
        add_lights(record, static_cast<std::uint32_t>(copies));
    }
    for (const ObjectHandle child : object->children) {
        add(objects, child, index, copies, depth + 1);
    }
    spans[index].count = instances - spans[index].first;
}

void Layout::add_lights(const ObjectRecord& record, std::uint32_t count) {
    first_sun = record.mesh == sun_light ? std::min(first_sun, lights) : first_sun;
    // A spread has up to twice the places that it uses.
    lights += count;
    decals += record.mesh == decal ? count : 0;
    forces += record.mesh > decal ? count : 0;
    if (lights > 2 * limits::lights) {
        fail("the scene has more than {} lights", limits::lights);
    }
    if ((record.flags & casts_shadow) == 0) {
        return;
    }
    shadowed_lights += count;
    if (shadowed_lights > 2 * limits::shadowed_lights) {
        fail("the scene has more than {} lights with shadows", limits::shadowed_lights);
    }
    placements.back().first_shadow_map = shadow_maps;
    shadow_maps += count * shadow_maps_of(record.mesh);
    shadowed_suns += record.mesh == sun_light ? count : 0;
}

} // namespace ghost::scene
