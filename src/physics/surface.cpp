#include "physics/surface.hpp"

#include "scene/meshes.hpp"

namespace ghost::physics {

Surface surface_of(const scene::Meshes& meshes, scene::MeshHandle mesh) {
    const std::shared_ptr<const scene::Geometry> geometry = meshes.geometry(mesh);
    if (!geometry || geometry->bytes.empty()) {
        return {};
    }
    const std::byte* bytes = geometry->bytes.data();
    const scene::MeshRecord& record = geometry->record;
    const scene::Lod& finest = *reinterpret_cast<const scene::Lod*>(bytes + record.lods);
    const scene::Meshlet& last = reinterpret_cast<const scene::Meshlet*>(bytes + record.meshlets)[finest.meshlets - 1];
    return {geometry,
            {reinterpret_cast<const scene::Vertex*>(bytes + record.vertices), record.vertex_count},
            {reinterpret_cast<const std::uint32_t*>(bytes + record.triangles),
             std::size_t{3} * (last.first_triangle + last.triangles)}};
}

} // namespace ghost::physics
