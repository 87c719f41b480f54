#pragma once

#include "scene/raster/rasterizer.hpp"

namespace ghost::scene {

/// A camera's blended surfaces, sorted in each pixel (layers/constants.h).
class Layers {
public:
    /// Declares what a pass reads of the other parts of the picture.
    using Declare = std::function<void(gpu::Pass&)>;

    explicit Layers(gpu::Gpu& gpu);

    bool ready(const Scene& scene, Division division) const;

    // A picture calls these in turn.

    /// `declare` is for the visibility buffer and its pyramid. `epoch` is the world's.
    void draw(Shoot& shoot, std::uint64_t epoch, const Declare& declare);
    /// Asks for their shadow pages.
    void want(Shoot& shoot, const Declare& declare) const;
    /// The shoot declares all that shading reads.
    void blend(Shoot& shoot, gpu::Image behind, gpu::Image target);

    /// Gives back the memory of its pictures.
    void rest();

private:
    gpu::Gpu& gpu_;
    Rasterizer layer_rasterizer_;
    Rasterizer tail_rasterizer_;
    Storage layers_;
    Storage tails_;
    Storage overflow_;
    std::uint64_t epoch_ = 0;
    bool empty_ = true;
};

} // namespace ghost::scene
