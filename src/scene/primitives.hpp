#pragma once

#include "scene/geometry.hpp"

#include <span>

/// Simple meshes, centred on the origin. Those that are round stand on the y axis.
namespace ghost::scene::primitives {

MeshData box(glm::vec3 size);
/// Level, and facing up.
MeshData plane(glm::vec2 size, std::uint32_t columns, std::uint32_t rows);
/// A plane whose vertices have these heights, row after row from -z.
MeshData heightfield(glm::vec2 size, std::uint32_t columns, std::span<const float> heights);
/// It has 2 × segments × (rings - 1) triangles.
MeshData sphere(float radius, std::uint32_t segments, std::uint32_t rings);
/// `height` is that of the straight part.
MeshData capsule(float radius, float height, std::uint32_t segments);
MeshData cylinder(float bottom_radius, float top_radius, float height, std::uint32_t segments, std::uint32_t rings);
MeshData torus(float radius, float tube_radius, std::uint32_t segments, std::uint32_t sides);
/// A square of one metre that faces +z.
MeshData sprite();

} // namespace ghost::scene::primitives
