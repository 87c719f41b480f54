#pragma once

#include "scene/rays/builder.hpp"

namespace ghost::scene {

/// What rays are traced through: a tree for each mesh of a scene, in each of its poses, and one over the instances.
/// Each is built again when what it holds has changed.
class Trees {
public:
    /// A kernel that includes trace.glsl, in each form that it is compiled in.
    struct Kernel {
        const gpu::Shader* walked;
        const gpu::Shader* walked_masked;
        const gpu::Shader* queried;
    };

    explicit Trees(World& world);

    bool ready() const;
    const gpu::Shader& choose(const Kernel& kernel, const Scene& scene) const;
    /// Throws Error if the scene is past a limit.
    void update(Shoot& shoot);
    void read(gpu::Pass& pass, Shot& shot) const;

private:
    /// Where the trees of one mesh lie.
    struct Plot {
        TreeBuilder::Shape shape;
        std::uint32_t poses = 0; ///< 0 if it has none.
        std::uint64_t offset = 0;
        std::uint64_t stride = 0;
        std::uint32_t version = 0; ///< Of the mesh, when they were built.
    };

    /// Gives room to all that lacks it. Returns false if the buffer has too little left.
    bool plant(const Scene& scene);
    bool plant(Plot& plot, const TreeBuilder::Shape& shape, std::uint32_t poses);
    void replant(const Scene& scene);
    void build(Shoot& shoot);
    void find_radiators(Shoot& shoot);

    World& world_;
    std::unique_ptr<TreeBuilder> builder_;
    Storage forest_;
    Storage radiators_;
    Table<MeshTrees> meshes_;
    Table<Address> roots_;
    std::vector<Plot> plots_; ///< By mesh.
    Plot top_;
    Address top_root_ = 0;
    std::uint64_t end_ = 0; ///< Of the plots, even where that is past `room_`.
    std::uint64_t room_ = 0;
    std::vector<TreeBuilder::Job> jobs_;
    std::optional<std::uint64_t> epoch_; ///< The world's, while all is in order.
    std::uint32_t stamp_ = 0;
    std::uint64_t look_ = 0; ///< Of the scene, when the radiators were found.
};

} // namespace ghost::scene
