#pragma once

#include "physics/gpu/records.h"
#include "physics/surface.hpp"
#include "scene/table.hpp"

#include <optional>

namespace ghost::physics::device {

/// The hulls that are in use. Number 0 is a box.
class Hulls {
public:
    explicit Hulls(gpu::Gpu& gpu);

    /// Wraps up to `hull_vertices` of a mesh's outermost vertices. There is none if it has no shape yet, and an Error
    /// if it is flat.
    std::optional<std::uint32_t> find(const Surface& surface);

    scene::Table<Hull> table;

private:
    struct Source {
        std::weak_ptr<const scene::Geometry> geometry;
        std::string failure;
    };

    std::vector<Source> sources_; ///< By number.
};

} // namespace ghost::physics::device
