#pragma once

#include "scene/renderer.hpp"
#include "scene/shading/shading.hpp"

namespace ghost::scene {

/// Records a camera's pictures of a scene, and keeps what one leaves for the next.
class Shooter {
public:
    /// All that the pictures depend on, but for textures.
    struct Look {
        RenderSettings settings;
        Lens lens;
        Effects effects;
        Fixtures fixtures;
        std::uint64_t scene_version = 0;

        bool operator==(const Look&) const = default;
    };

    Shooter(World& world, std::shared_ptr<Scene> scene);

    /// Returns whether it differs from the last.
    bool set(const Look& look);
    const Look& look() const { return look_; }
    Scene& scene() const { return *scene_; }
    History& history() { return shading_.history; }

    // A `kernel` works its picture out from the visibility buffer. With none, the picture is the light.

    bool ready(const gpu::Shader* kernel) const;
    /// `detail` is the share of each side that is drawn, if anti-aliasing can upscale it, and `height` is as in a Take.
    void draw(const gpu::Shader* kernel, gpu::Image target, double detail, std::uint32_t height);

private:
    /// What the visibility buffer holds.
    struct Seen {
        View view;
        std::uint32_t stamp;
    };

    Shot shot_at(Size size) const;

    World& world_;
    std::shared_ptr<Scene> scene_;
    Look look_;
    std::uint64_t looks_ = 0; ///< How many it has had.
    std::optional<Seen> seen_;
    Visibility visibility_;
    Shading shading_;
};

} // namespace ghost::scene
