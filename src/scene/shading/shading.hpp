#pragma once

#include "scene/layers/layers.hpp"
#include "scene/post/history.hpp"
#include "scene/raster/visibility.hpp"
#include "scene/shading/light_masks.hpp"
#include "scene/shadows/shadows.hpp"

namespace ghost::scene {

/// What a preset turns on.
struct Effects {
    bool antialiasing = false;
    bool occlusion = false;
    bool reflections = false;
    bool soft_shadows = false;

    bool operator==(const Effects&) const = default;
};

/// Takes a visibility buffer to a picture. A part that the scene or the effects do not call for records nothing.
class Shading {
public:
    Shading(gpu::Gpu& gpu, const Visibility& visibility);

    bool ready(const Scene& scene, const Effects& effects, Division division) const;
    /// Without anti-aliasing, the target has the shoot's size. `epoch` is the world's.
    void draw(Shoot& shoot, const Effects& effects, std::uint64_t epoch, gpu::Image target);

    Shadows shadows;
    History history;

private:
    void prepare_lights(Shoot& shoot, std::uint64_t epoch);
    /// Declares all that lighting a surface reads.
    void read(gpu::Pass& pass, Shoot& shoot) const;
    gpu::Image draw_occlusion(Shoot& shoot) const;
    void draw_opaque(Shoot& shoot, const Effects& effects, gpu::Image target) const;

    gpu::Gpu& gpu_;
    const Visibility& visibility_;
    LightMasks light_masks_;
    Layers layers_;
};

} // namespace ghost::scene
