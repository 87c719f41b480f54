#pragma once

#include "physics/gpu/hulls.hpp"
#include "physics/world.hpp"

namespace ghost::physics::device {

constexpr std::uint32_t bit(Form form) { return 1U << std::to_underlying(form); }

/// A bit for the form of each set's first collider.
std::uint32_t forms_among(const Colliders& colliders);

/// The world's colliders, as the kernels take them.
class Obstacles {
public:
    explicit Obstacles(gpu::Gpu& gpu) : table(gpu, gpu::Label("physics.colliders")) {}

    /// Has the table hold them as one of this frame's ticks begins. Only what differs is uploaded.
    void follow(World& world, Hulls& hulls, std::uint32_t tick);

    scene::Table<Collider> table;
    std::uint32_t count = 0;
    std::uint32_t listed = 0; ///< As in Tick.
    std::uint32_t forms = 0;  ///< A bit for each that is among them.

private:
    /// A set, as the table has it.
    struct Entry {
        std::uint64_t version = 0;
        std::uint32_t first = 0;
        std::uint32_t forms = 0;
    };

    Entry add(const World& world, ColliderSet& set, Hulls& hulls, std::uint32_t tick);

    std::vector<Entry> entries_;
};

} // namespace ghost::physics::device
