#pragma once

#include <cstdint>

/// What a 3D scene is refused beyond. docs/3d.md states these.
namespace ghost::scene::limits {

constexpr std::uint32_t mesh_triangles = 1U << 25;
constexpr std::uint32_t instances = 1U << 24;
constexpr std::uint32_t group_depth = 128;
constexpr std::uint32_t lights = 65536;
constexpr std::uint32_t shadowed_lights = 256;
constexpr std::uint32_t probe_grids = 16;
constexpr std::uint32_t probes = 16384;
constexpr std::uint32_t traced_triangles = 1U << 24;      ///< In all poses of a scene's meshes.
constexpr std::uint32_t traced_mesh_triangles = 1U << 21; ///< Past this, rays meet a coarser level of detail.
constexpr std::uint32_t deformed_vertices = 1U << 26;     ///< In all poses of all models.
constexpr std::uint32_t particles = 1U << 22;             ///< Of one emitter.
constexpr std::uint32_t influences = 4096;                ///< The blockers and forces of one.
constexpr std::uint32_t model_triangles = 1U << 26;
constexpr std::uint64_t model_file_bytes = std::uint64_t{2} << 30;
constexpr std::uint64_t model_memory_bytes = std::uint64_t{12} << 30; ///< To read one,
constexpr std::uint32_t model_seconds = 300;                          ///< and the time that it may take.
constexpr std::uint64_t model_texels = std::uint64_t{1} << 30;

} // namespace ghost::scene::limits
