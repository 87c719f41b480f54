#pragma once

#include "physics/gpu/records.h"
#include "physics/surface.hpp"
#include "scene/table.hpp"

#include <future>
#include <map>
#include <optional>

namespace ghost::physics::device {

/// The hulls that are in use. Number 0 is a box.
class Hulls {
public:
    struct Found {
        std::optional<std::uint32_t> number; ///< There is none while the mesh has no shape,
        bool pending = false;                ///< or its first hull is being made.
        std::uint64_t version = 0;           ///< Changes with the hull.
    };

    Hulls(gpu::Gpu& gpu, const scene::Meshes& meshes);

    /// Throws Error if the mesh is flat.
    Found find(scene::MeshHandle mesh);

    scene::Table<Hull> table;
    std::uint64_t version = 0; ///< Changes with the table.
    bool hurried = false;      ///< A hull is then made on a thread of its own, and the old one serves meanwhile.

private:
    struct Source {
        std::uint32_t number = 0;
        scene::MeshHandle mesh;
        std::weak_ptr<const scene::Geometry> geometry;
        std::future<Hull> coming;
        std::string failure;
        std::uint64_t version = 0; ///< 0 until one has been made.
    };

    void follow(Source& source);

    const scene::Meshes& meshes_;
    std::map<std::uint32_t, Source> sources_; ///< By their meshes' numbers.
};

} // namespace ghost::physics::device
