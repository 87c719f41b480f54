#pragma once

#include "gpu/gpu.hpp"
#include "image/compositor.hpp"
#include "image/painter.hpp"
#include "image/stage.hpp"
#include "shader/compiler.hpp"

#include <gmock/gmock.h>

#include <atomic>
#include <deque>

namespace ghost::test {

using image::Wire;
using Bytes4 = std::array<int, 4>;

/// Passes its input on, counts how often it is drawn, and can read the input back.
struct Probe : image::Painter {
    bool ready(gpu::Gpu&) override { return built; }
    void paint(gpu::Gpu& gpu, std::span<const image::Picture> inputs, const image::Picture& target) override;
    /// The channels of the input when it was last drawn.
    std::vector<float> seen() const;

    bool built = true;
    bool reads = false;
    bool throws = false;
    int paints = 0;
    image::Extent extent;
    gpu::Readback readback;
};

/// A compositor on a small show, and the engine's side of a frame.
struct Studio {
    static constexpr Size size{41, 23};

    explicit Studio(shader::CompilerOptions options = {});

    image::Stage& stage(bool moving = false) { return stages.emplace_back(images, moving); }
    Wire apply(std::string_view op, std::initializer_list<image::Argument> arguments, bool moving = false);
    Wire probe(Probe& probe, Wire input, bool moving = false);
    /// Opaque, of one encoded value, and drawn rather than passed on as a constant.
    static Wire grey(image::Stage& stage, double value);
    /// Seeded linear colours, with every alpha from 0 to 1.
    gpu::Image texture(unsigned seed, Size extent = size);
    Wire speckles(unsigned seed, Size extent = size) { return stage().show(texture(seed, extent)); }

    /// Draws as `render` does, and returns how many dispatches that took.
    std::uint64_t frame(bool runs = true);
    /// The top left pixel of the picture, or of another image like it.
    Bytes4 corner(gpu::Image of = {});

    gpu::Gpu gpu;
    shader::Compiler compiler;
    std::atomic<int> arrivals = 0;
    image::Compositor images;
    std::deque<image::Stage> stages;
};

} // namespace ghost::test
