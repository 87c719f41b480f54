#pragma once

#include "image/painter.hpp"

namespace ghost::image {

/// Passes its one input on, and keeps the GPU busy for a time that follows the pixels drawn. The first of them in a
/// process holds up one frame, by some tens of milliseconds, to measure the device.
class Load : public Painter {
public:
    /// For all loads in a frame together, so that none can make a driver reset its card.
    static constexpr double most_ms = 400;

    double ms = 0; ///< At full size. NaN and negative numbers count as 0.

    bool ready(gpu::Gpu& gpu) override;
    void paint(gpu::Gpu& gpu, std::span<const Picture> inputs, const Picture& target) override;
};

} // namespace ghost::image
