#pragma once

#include <cstdint>

/// What a 3D scene is refused beyond. docs/3d.md states these.
namespace ghost::scene::limits {

constexpr std::uint32_t mesh_triangles = 1U << 25;
constexpr std::uint32_t instances = 1U << 24;
constexpr std::uint32_t group_depth = 128;
constexpr std::uint32_t lights = 65536;
constexpr std::uint32_t shadowed_lights = 256;

} // namespace ghost::scene::limits
