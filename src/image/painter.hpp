#pragma once

#include "gpu/resources.hpp"

#include <span>

namespace ghost::gpu {
class Gpu;
} // namespace ghost::gpu

namespace ghost::image {

struct Extent {
    Size size;
    /// Multiplies a length in pixels that a show gives: the actual height over the show's, or 1 for a file.
    double scale = 1;

    bool operator==(const Extent&) const = default;
};

/// Linear, premultiplied colour in memory, top row first.
struct Picture : Extent {
    gpu::Image image;
    double share = 1;          ///< Its pixels, over those that it has at full size. `size` and `scale` allow for it.
    bool data = false;         ///< It holds numbers, and not colour.
    std::uint64_t version = 0; ///< Of an input: equal versions are equal pixels.
    double detail = 1;         ///< Of a target that is upscaled to: the share of each side that is to be drawn.
};

/// Draws a stage that takes passes of its own.
class Painter {
public:
    virtual ~Painter() = default;

    /// Starts the pipelines that `paint` will use, and says whether they are built. A live frame never waits for one.
    virtual bool ready(gpu::Gpu& gpu) = 0;

    /// Records passes that write every pixel of `target`, which holds rubbish and is RGBA16F unless it is data.
    /// Each input has its own size; one that is not wired is a single transparent pixel. It is called any number of
    /// times a frame, or never. An Error that it throws becomes the stage's, and leaves it transparent.
    virtual void paint(gpu::Gpu& gpu, std::span<const Picture> inputs, const Picture& target) = 0;
};

} // namespace ghost::image
