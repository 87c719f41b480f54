#pragma once

#include "physics/jolt/machine.hpp"

#include <future>
#include <map>

namespace ghost::physics::jolt {

/// Jolt's forms of the meshes that shapes are made of. A large one is made on a thread of its own.
class Solids {
public:
    Solids(const scene::Meshes& meshes, const Machine& machine) : meshes_(meshes), machine_(machine) {}

    struct Found {
        const void* solid = nullptr;
        bool pending = false; ///< Otherwise, without a solid, the mesh has nothing to collide with.
    };
    Found find(const Shape& shape, bool hurried);
    /// Follows the meshes that have been asked for. Returns whether any has another solid.
    bool refresh(bool hurried);

private:
    struct Entry {
        scene::MeshHandle mesh;
        std::shared_ptr<const scene::Geometry> geometry;
        std::future<Solid> coming;
        Solid solid;
    };

    bool follow(Form form, Entry& entry, bool hurried) const;

    const scene::Meshes& meshes_;
    const Machine& machine_;
    std::map<std::pair<std::uint32_t, Form>, Entry> entries_; ///< By the mesh's number.
};

} // namespace ghost::physics::jolt
