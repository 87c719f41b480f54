#pragma once

#include "physics/gpu/hulls.hpp"
#include "physics/world.hpp"

namespace ghost::physics::device {

constexpr std::uint32_t bit(Form form) { return 1U << std::to_underlying(form); }

/// That of the first of a node's colliders, or of the bodies in one of its batches. The others count on from it.
constexpr std::uint32_t first_name(std::uint64_t key, std::uint64_t batch = 0) {
    return static_cast<std::uint32_t>(((key + batch) * 0x9e3779b97f4a7c15) >> 32);
}

/// A bit for the form of each set's first collider.
std::uint32_t forms_among(const Colliders& colliders);

/// The world's colliders, as the kernels take them.
class Obstacles {
public:
    explicit Obstacles(gpu::Gpu& gpu) : table(gpu, gpu::Label("physics.colliders")) {}

    /// Has the table hold them as one of this frame's ticks begins. Only what differs is uploaded. Returns whether
    /// they are as they were in the tick before.
    bool follow(World& world, Hulls& hulls, std::uint32_t tick);

    scene::Table<Collider> table;
    std::uint32_t count = 0;
    std::uint32_t listed = 0; ///< As in Tick.
    std::uint32_t forms = 0;  ///< A bit for each that is among them.
    bool waiting = false;     ///< For a hull, through which bodies would fall.

private:
    struct Known {
        Collider collider{};
        std::uint64_t shape = 0; ///< The version of its mesh or its hull.
    };

    /// A set, as the table has it.
    struct Entry {
        std::uint64_t version = 0;
        std::uint32_t first = 0;
        std::uint32_t forms = 0;
        bool stirs = false; ///< One of them has just changed.
        std::vector<Known> known;
    };

    Known describe(const World& world, ColliderSet& set, Hulls& hulls, std::uint32_t tick, std::size_t index);
    void add(const World& world, std::uint64_t key, ColliderSet& set, Hulls& hulls, std::uint32_t tick);

    std::map<std::uint64_t, Entry> entries_; ///< By their nodes' keys.
    bool changed_ = false;
};

} // namespace ghost::physics::device
