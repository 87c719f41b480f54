#pragma once

#include "image/painter.hpp"
#include "image/stage.hpp"

#include <vector>

namespace ghost::image {

/// Keeps the pipelines of images that are not shown built, so that showing one delays no frame. It draws nothing.
class Standby : public Painter {
public:
    explicit Standby(Compositor& compositor) : stage_(compositor, false) {}

    /// These images, in place of those before.
    void hold(std::span<const Wire> images);

    bool ready(gpu::Gpu& /*gpu*/) override { return true; }
    void paint(gpu::Gpu& /*gpu*/, std::span<const Picture> /*inputs*/, const Picture& /*target*/) override {}

private:
    std::vector<Wire> images_;
    Stage stage_;
};

/// The compositor's side of that.
class Preloader {
public:
    /// Starts the pipelines of all that any Standby holds. Call it on each frame, after the stages are resolved.
    void start(Stages& stages, bool rewired);
    bool done() const { return unbuilt_.empty(); }

private:
    std::vector<Wire> unbuilt_;
    std::vector<bool> seen_;
};

} // namespace ghost::image
