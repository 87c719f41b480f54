#pragma once

#include "scene/effects.hpp"
#include "scene/fixtures.hpp"
#include "scene/shoot.hpp"

namespace ghost::scene {

/// Clouds and haze.
class Air {
public:
    static const gpu::Label clouds_label;

    explicit Air(gpu::Gpu& gpu) : gpu_(gpu) {}
    ~Air() { gpu_.destroy(noise_); }
    Air(const Air&) = delete;
    Air& operator=(const Air&) = delete;

    static bool is_used(const Fixtures& fixtures) {
        return fixtures.clouds.thickness != 0 || fixtures.haze.density != 0;
    }
    /// Whether things cast shadows in the haze, which takes rays.
    static bool traces(const Scene& scene, const Effects& effects, const Fixtures& fixtures) {
        return fixtures.haze.density != 0 && effects.antialiasing && scene.layout().shadow_maps != 0;
    }

    bool ready(const Fixtures& fixtures) const;
    /// Draws what lighting a surface needs of them, once the lights are known.
    void begin(Shoot& shoot, const Take& take, const Fixtures& fixtures, bool for_rays);
    void read(gpu::Pass& pass, Shot& shot) const;
    /// Each lays its part over a picture.
    void draw_clouds(Shoot& shoot, const Effects& effects, gpu::Image behind, gpu::Image target) const;
    void draw_haze(Shoot& shoot, bool shadows, gpu::Image behind, gpu::Image target) const;

private:
    gpu::Image march(Shoot& shoot, std::uint32_t purpose, const gpu::ImageSpec& spec, int cell = 0) const;

    gpu::Gpu& gpu_;
    gpu::Image noise_;
    std::optional<std::uint64_t> noise_epoch_;
    gpu::Image shadow_; ///< This and the next are transients.
    gpu::Image dome_;
};

} // namespace ghost::scene
