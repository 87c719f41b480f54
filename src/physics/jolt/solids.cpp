#include "physics/jolt/solids.hpp"

#include "scene/meshes.hpp"

namespace ghost::physics::jolt {

bool Solids::follow(Form form, Entry& entry, bool hurried) const {
    constexpr std::size_t most_at_once = 1000; // Vertices: about a millisecond.
    if (const Surface surface = surface_of(meshes_, entry.mesh);
        surface.geometry != entry.geometry && !entry.coming.valid()) {
        entry.geometry = surface.geometry;
        entry.coming =
            std::async(surface.vertices.size() > most_at_once ? std::launch::async : std::launch::deferred,
                       [this, form, surface] { return surface.geometry ? machine_.solidify(form, surface) : nullptr; });
    }
    if (!entry.coming.valid() ||
        (hurried && entry.coming.wait_for(std::chrono::seconds(0)) == std::future_status::timeout)) {
        return false;
    }
    entry.solid = entry.coming.get();
    return true;
}

Solids::Found Solids::find(const Shape& shape, bool hurried) {
    if (!shape.has_mesh()) {
        return {};
    }
    Entry& entry = entries_[{shape.mesh.index, shape.form}];
    if (entry.mesh != shape.mesh) {
        entry = {shape.mesh};
        follow(shape.form, entry, hurried);
    }
    return {entry.solid.get(), !entry.solid && (entry.coming.valid() || meshes_.awaited(shape.mesh))};
}

bool Solids::refresh(bool hurried) {
    bool changed = false;
    for (auto& [key, entry] : entries_) {
        changed |= follow(key.second, entry, hurried);
    }
    std::erase_if(entries_, [this](const auto& known) {
        return meshes_.number(known.second.mesh) == 0 && !known.second.coming.valid();
    });
    return changed;
}

} // namespace ghost::physics::jolt
