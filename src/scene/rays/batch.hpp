#pragma once

#include "scene/rays/trees.hpp"

namespace ghost::scene {

/// Rays that one pass makes, and whose ends another reads. It lasts for a part of one frame.
class Batch {
public:
    static bool ready(gpu::Gpu& gpu, const Trees& trees, const Scene& scene, bool shaded);

    Batch(Shoot& shoot, gpu::Label label, std::uint32_t rays)
        : count(rays), shoot_(shoot), label_(label), buffer_(shoot.gpu, std::uint64_t{rays} * ray_bytes) {}

    /// Finds the light that comes along each. `surround` is what lights their ends, beside the lights.
    void follow(std::uint32_t surround);
    /// For rays to lights: adds the light that waits on each, if it meets nothing.
    void cast_shadows() { cast(true); }

    operator gpu::Buffer() const { return buffer_; }

    const std::uint32_t count;

private:
    void cast(bool shadows);

    Shoot& shoot_;
    gpu::Label label_;
    Transient buffer_;
};

} // namespace ghost::scene
