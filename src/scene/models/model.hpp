#pragma once

#include "scene/models/model_file.hpp"
#include "scene/world.hpp"

#include <deque>

namespace ghost::scene {

/// A model's meshes and materials, which all that show it share. Any thread may make it; once uploaded, it belongs to
/// the frame thread.
class Model {
public:
    /// Decodes its pictures, across the cores. One that is broken is left out, with a complaint.
    Model(ModelFile read, const std::filesystem::path& path);

    /// Returns whether a frame can use it, as one that is not `hurried` always can.
    bool upload(World& world, bool hurried);

    const std::shared_ptr<Shape>& shape(std::uint32_t mesh) const { return shapes_[mesh]; }
    /// These two are numbers in the world's tables.
    std::uint32_t rigid_mesh(std::uint32_t mesh) const { return meshes_[mesh].handle.index; }
    std::uint32_t material(std::uint32_t mesh) const { return materials_[file.meshes[mesh].material].handle.index; }

    ModelFile file; ///< Without its geometries and pictures.

private:
    struct Pixels {
        gpu::ImageSpec spec;
        gpu::Contents contents; ///< Empty if it is broken.
        std::shared_ptr<Texture> texture;
    };

    std::vector<std::shared_ptr<Shape>> shapes_;
    std::vector<Pixels> pictures_;
    std::deque<Owned<Meshes>> meshes_;
    std::deque<Owned<Materials>> materials_;
};

} // namespace ghost::scene
