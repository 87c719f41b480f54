#pragma once

#include "scene/shoot.hpp"

namespace ghost::scene {

/// The light that each surface in the picture gathers from all round, by one ray for each cell of it and by reuse.
class Gatherer {
public:
    static const gpu::Label label;

    /// Transients, with a pixel for each cell.
    struct Result {
        gpu::Image light;
        gpu::Image guide;
    };

    explicit Gatherer(gpu::Gpu& gpu) : stores_{Storage(gpu), Storage(gpu)} {}

    static bool ready(gpu::Gpu& gpu);
    /// Whether it already holds what `trace` would give.
    bool holds(const Shoot& shoot, const Take& take, int cell) const;
    /// Adds a ray to each reservoir. `again` is for a further round in the same picture.
    void trace(Shoot& shoot, const Take& take, int cell, gpu::Image normals, std::uint32_t surround, bool again);
    /// `occlusion` may be null.
    Result filter(Shoot& shoot, gpu::Image occlusion) const;

private:
    struct Kept {
        Take take;
        Size size;
        int cell = 0; ///< 0 if there is nothing.
    };

    GatherConstants constants() const;

    std::array<Storage, 2> stores_;
    std::uint32_t latest_ = 0;
    Kept now_;
    Kept past_;
    std::uint32_t rounds_ = 0;
    std::uint32_t memory_ = 1; ///< The most frames in a reservoir.
};

} // namespace ghost::scene
