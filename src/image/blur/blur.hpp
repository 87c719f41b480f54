#pragma once

#include "image/painter.hpp"

namespace ghost::image {

/// A Gaussian blur of its one input, with clamped edges.
///
/// A narrow one is taken directly. A wide one is taken over a grid of cells that is just fine enough for it, in two
/// dispatches: one filters the image down to the cells, and the other blurs them and interpolates the pixels.
class Blur : public Painter {
public:
    double sigma = 0; ///< In the show's pixels. NaN and negative numbers count as 0.

    bool ready(gpu::Gpu& gpu) override;
    void paint(gpu::Gpu& gpu, std::span<const Picture> inputs, const Picture& target) override;
};

} // namespace ghost::image
