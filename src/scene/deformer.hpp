#pragma once

#include "scene/deform.h"
#include "scene/geometry.hpp"
#include "scene/shot.h"
#include "scene/textures.hpp"

#include <functional>

namespace ghost::scene {

/// How the GPU moves a mesh's vertices. An instance has the pose that its parent's element picks.
struct Deformation {
    std::uint32_t poses = 1;
    std::vector<Affine> joints; ///< Pose after pose.
    std::vector<float> weights; ///< Of the morph targets, likewise.
    vec4 sphere{};              ///< Around every pose, unless it is only raised.

    /// Its grey raises a level grid by up to `height`.
    std::shared_ptr<Texture> heights;
    float height = 0;
    vec2 cell{}; ///< These two as in DeformJob.
    vec2 size{};
};

/// Keeps the deformed vertices of all meshes in one buffer, and works out those that are due in one pass. Meshes go by
/// their numbers.
class Deformer {
public:
    explicit Deformer(gpu::Gpu& gpu) : gpu_(gpu), vertices_(gpu), before_(gpu) {}

    Deformation& edit(std::uint32_t mesh) { return places_[mesh].how; }
    const Deformation* find(std::uint32_t mesh) const;
    void remove(std::uint32_t mesh);
    /// Before an edit that will have so many vertices in all. Throws Error if the show has no room for them.
    void reserve(std::uint32_t mesh, std::uint64_t vertices);

    /// Gives each mesh its place, and calls `displaced` for those that get a new one.
    void lay_out(const std::function<std::uint32_t(std::uint32_t mesh)>& vertex_count,
                 const std::function<void(std::uint32_t mesh)>& displaced);

    bool ready() const;
    /// Returns true if every mesh must be queued.
    bool begin();
    /// If the mesh is deformed, tells its record so. Its geometry is at `base`.
    void queue(std::uint32_t mesh, const Geometry& geometry, Address base, MeshRecord& record);
    void send();
    void read(gpu::Pass& pass, Shot& shot) const;
    Address write(gpu::Pass& pass) const { return pass.write(vertices_); }

private:
    struct Place {
        Deformation how;
        std::uint64_t first = 0;
        std::uint64_t reserved = 0;
    };
    struct Queued {
        const Deformation* how;
        DeformJob job;
    };

    gpu::Gpu& gpu_;
    std::map<std::uint32_t, Place> places_;
    std::uint64_t reserved_ = 0;
    std::uint64_t end_ = 0;
    std::vector<Queued> queued_;
    Storage vertices_;
    Storage before_;
};

} // namespace ghost::scene
