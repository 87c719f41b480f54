#pragma once

#include "physics/convex.hpp"
#include "scene/geometry.hpp"

namespace ghost::physics::jolt {

struct Shard {
    scene::MeshData mesh;
    glm::vec3 center; ///< From the whole's centre of mass.
    float share;      ///< Of the whole's volume.
};

/// Cuts a convex mesh into the Voronoi cells of so many points, two or more. The mesh must hold a ball of 1 m across.
std::vector<Shard> shatter(const scene::MeshData& whole, std::uint32_t pieces);
/// The same for a hull of any size.
std::vector<Shard> shatter(const Convex& whole, std::uint32_t pieces);

} // namespace ghost::physics::jolt
