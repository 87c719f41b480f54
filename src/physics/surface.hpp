#pragma once

#include "scene/geometry.hpp"
#include "scene/handles.hpp"

#include <memory>
#include <span>

namespace ghost::scene {
class Meshes;
} // namespace ghost::scene

namespace ghost::physics {

/// A view of a mesh's finest triangles, as they are before any deformation.
struct Surface {
    std::shared_ptr<const scene::Geometry> geometry; ///< Null while it has none. Another one is another shape.
    std::span<const scene::Vertex> vertices;
    std::span<const std::uint32_t> indices; ///< Anticlockwise from the front.
};

/// It copies nothing, so ask on every frame.
Surface surface_of(const scene::Meshes& meshes, scene::MeshHandle mesh);

} // namespace ghost::physics
