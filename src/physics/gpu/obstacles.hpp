#pragma once

#include "physics/gpu/hulls.hpp"
#include "physics/world.hpp"

namespace ghost::physics::device {

/// The world's colliders, as the kernels take them.
class Obstacles {
public:
    explicit Obstacles(gpu::Gpu& gpu) : table(gpu, gpu::Label("physics.colliders")) {}

    /// Has the table hold them as one of this frame's ticks begins. Only what differs is uploaded.
    void follow(const World& world, Hulls& hulls, std::uint32_t tick);

    scene::Table<Collider> table;
    std::uint32_t count = 0;
    std::uint32_t listed = 0; ///< As in Tick.
    std::uint32_t forms = 0;  ///< A bit for each that is among them.
    std::string trouble;

private:
    void add(const World& world, const ColliderSet& set, Hulls& hulls, std::uint32_t tick);
};

} // namespace ghost::physics::device
