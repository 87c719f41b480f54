#pragma once

#include "scene/shoot.hpp"

namespace ghost::scene {

/// Which rasteriser takes which triangles. All give the same picture.
enum class Division : std::uint8_t {
    fastest,  ///< On this device.
    compute,  ///< All of them.
    hardware, ///< All of them.
    by_size,  ///< Compute takes the small ones.
};

/// Culls a scene and draws it into a target (raster/target.glsl), in three passes whatever its size.
class Rasterizer {
public:
    /// What ghostlight_raster_target has made. Of each pair, the second tests masks.
    struct Target {
        const gpu::Shader* instances;
        std::array<const gpu::Shader*, 2> meshlets;
        std::array<const gpu::Shader*, 2> blocks;
        std::array<const gpu::Shader*, 2> fragments{}; ///< Null if the hardware cannot draw into it.
    };

    /// Declares what the target's functions read and, if `draws`, what they write.
    using Declare = std::function<void(gpu::Pass& pass, bool draws)>;

    /// Each of its `rounds` may be drawn once after a `begin`. The labels are for culling and for drawing.
    Rasterizer(gpu::Gpu& gpu, const Target& target, std::uint32_t rounds, gpu::Label culling, gpu::Label drawing);

    bool ready(const Scene& scene, Division division) const;
    void begin(const Shoot& shoot);
    void draw(Shoot& shoot, std::uint32_t round, Division division, const Declare& declare);

private:
    bool uses_hardware(Division division) const;
    gpu::Pipeline hardware_pipeline(bool masked) const;

    gpu::Gpu& gpu_;
    Target target_;
    std::uint32_t rounds_;
    gpu::Label culling_;
    gpu::Label drawing_;
    Storage entry_queues_;
    Storage large_queues_;
    Storage entries_;
    Storage larges_;
    std::uint32_t large_capacity_ = 0;
};

} // namespace ghost::scene
