#pragma once

#include "scene/shoot.hpp"

namespace ghost::scene {

/// Culls a scene and draws it into a target (raster/target.glsl), in three or four passes whatever its size.
class Rasterizer {
public:
    /// What ghostlight_raster_target has made. Of each pair, the second tests masks.
    struct Target {
        const gpu::Shader* instances;
        std::array<const gpu::Shader*, 2> meshlets;
        std::array<const gpu::Shader*, 2> blocks;
        std::array<const gpu::Shader*, 2> tiles{};     ///< Null unless it is the camera's picture.
        std::array<const gpu::Shader*, 2> fragments{}; ///< Null if the hardware cannot draw into it.
        std::uint32_t small_area = 128;                ///< As in RasterConstants, unless the CPU or the hardware draws.
    };

    /// Declares what the target's functions read and, if `draws`, what they write.
    using Declare = std::function<void(gpu::Pass& pass, bool draws)>;

    /// Each of its `rounds` may be drawn once after a `begin`. The labels are for culling and for drawing.
    Rasterizer(gpu::Gpu& gpu, const Target& target, std::uint32_t rounds, gpu::Label culling, gpu::Label drawing);

    bool ready(const Scene& scene, Division division) const;
    void begin(const Shoot& shoot);
    void draw(Shoot& shoot, std::uint32_t round, const Declare& declare);

private:
    bool uses_hardware(Division division) const;
    bool uses_tiles(Division division) const;
    gpu::Pipeline hardware_pipeline(bool masked) const;

    gpu::Gpu& gpu_;
    Target target_;
    std::uint32_t rounds_;
    gpu::Label culling_;
    gpu::Label drawing_;
    bool hardware_is_slow_;
    Storage entry_queues_;
    Storage large_queues_;
    Storage bin_counts_;
    Storage bins_;
    Storage entries_;
    Storage larges_;
    std::uint32_t large_capacity_ = 0;
    std::uint64_t bin_bytes_ = 0; ///< Of one round's counts.
};

} // namespace ghost::scene
