#pragma once

#include "image/stage.hpp"

#include <vector>

namespace ghost::nodes::plugins {

/// An image whose pixels are written on the CPU: 8-bit sRGB with straight alpha, top row first.
class Canvas {
public:
    Canvas(image::Compositor& images, bool moving);
    ~Canvas();
    Canvas(const Canvas&) = delete;
    Canvas& operator=(const Canvas&) = delete;

    /// Transparent pixels to write to. Throws Error if there can be no image of that size.
    std::byte* draft(Size size);
    /// Shows the draft, and sends nothing to the GPU if it is what was shown before.
    image::Wire show();

private:
    /// Its pixels are also what refills its texture after a lost device.
    struct Side {
        Size size;
        std::shared_ptr<std::vector<std::byte>> pixels;
        gpu::Image texture;
    };

    image::Compositor& images_;
    image::Stage texels_;
    image::Stage converted_;
    Side shown_;
    Side draft_;
};

} // namespace ghost::nodes::plugins
