#pragma once

#include "gpu/gpu.hpp"
#include "output/passes.h"

#include <glm/vec2.hpp>

#include <utility>

namespace ghost::output {

/// A picture as an output or a fixture is fed it. Two that are equal have equal pixels.
struct Feed {
    gpu::Image image;
    std::uint32_t kind = passes::signal_black;
    Size canvas;
    glm::vec2 zoom{1};
    std::uint64_t version = 0;

    passes::Signal read(gpu::Pass& pass) const {
        return {image ? pass.read(image) : gpu::ReadImage{},
                kind,
                {static_cast<float>(canvas.width), static_cast<float>(canvas.height)},
                {zoom.x, zoom.y}};
    }
    bool operator==(const Feed&) const = default;
};

/// Gives `image` this spec, making it anew if it must. Returns whether it did.
inline bool fit_image(gpu::Gpu& gpu, gpu::Image& image, const gpu::ImageSpec& spec) {
    if (gpu.exists(image) && gpu.spec(image) == spec) {
        return false;
    }
    gpu.destroy(std::exchange(image, {}));
    image = gpu.create_image(spec);
    return true;
}

} // namespace ghost::output
