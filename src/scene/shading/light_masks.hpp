#pragma once

#include "scene/shoot.hpp"

namespace ghost::scene {

/// Which lights reach each cell of a camera's view (shading/light_masks.glsl). There is no limit to a cell's lights.
class LightMasks {
public:
    explicit LightMasks(gpu::Gpu& gpu) : gpu_(gpu), masks_(gpu) {}

    bool ready() const;
    void draw(Shoot& shoot);
    void read(gpu::Pass& pass, Shot& shot) const { shot.light_masks = pass.read(masks_); }

private:
    gpu::Gpu& gpu_;
    Storage masks_;
};

} // namespace ghost::scene
