#pragma once

#include "scene/shoot.hpp"

namespace ghost::scene {

/// Keeps the light that arrives at the surfaces which the camera and its rays see, so that a ray's end is lit by all
/// further bounces.
class Surfels {
public:
    static const gpu::Label label;

    explicit Surfels(gpu::Gpu& gpu) : table_(gpu) {}

    static bool ready(gpu::Gpu& gpu);
    /// Makes room for those of a picture this high. Unless it `follows` the last, there are none at first.
    void begin(Shoot& shoot, std::uint32_t height, bool follows);
    /// For every pass that follows rays from then on.
    void declare(gpu::Pass& pass, Shot& shot) const { shot.surfels = {pass.write(table_), slots_, fineness_}; }
    /// Gives them one more bounce.
    void advance(Shoot& shoot);

private:
    Storage table_;
    std::uint32_t slots_ = 0;
    float fineness_ = 0;
    vec3 eye_{};
    std::uint32_t frames_ = 0;
};

} // namespace ghost::scene
