#pragma once

#include "scene/air/air.hpp"
#include "scene/indirect/indirect.hpp"
#include "scene/layers/layers.hpp"
#include "scene/post/history.hpp"
#include "scene/raster/visibility.hpp"
#include "scene/shading/light_masks.hpp"
#include "scene/shadows/shadows.hpp"

namespace ghost::scene {

/// Takes a visibility buffer to a picture. A part that the scene or the effects do not call for records nothing.
class Shading {
public:
    static const gpu::Label label; ///< Of the pass that lights each pixel.
    static const gpu::Label traced_occlusion_label;

    Shading(gpu::Gpu& gpu, const Visibility& visibility);

    /// Says what the next pictures are to have.
    void set(Scene& scene, const Effects& effects, const Fixtures& fixtures);
    /// It includes all that PerfGuard's steps would need, so that taking one waits for nothing.
    bool ready(const Scene& scene, Division division) const;
    /// Without anti-aliasing, the target has the shoot's size.
    void draw(Shoot& shoot, const Take& take, gpu::Image target);

    Shadows shadows;
    History history;

private:
    void prepare_lights(Shoot& shoot, std::uint64_t epoch);
    /// Declares all that lighting a surface reads.
    void read(gpu::Pass& pass, Shoot& shoot) const;
    gpu::Image draw_occlusion(Shoot& shoot) const;
    void draw_opaque(Shoot& shoot, const Take& take, gpu::Image target);

    gpu::Gpu& gpu_;
    const Visibility& visibility_;
    Effects effects_;
    Fixtures fixtures_;
    LightMasks light_masks_;
    Layers layers_;
    Air air_;
    Indirect indirect_;
    std::shared_ptr<Trees> trees_; ///< While anything traces rays.
};

} // namespace ghost::scene
