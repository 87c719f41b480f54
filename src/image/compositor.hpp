#pragma once

#include "gpu/resources.hpp"
#include "image/quality.hpp"

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>

namespace ghost::gpu {
class Gpu;
} // namespace ghost::gpu

namespace ghost::shader {
class Compiler;
} // namespace ghost::shader

namespace ghost::image {

class Stages;

enum class Alpha : std::uint8_t { over_black, straight };

struct StageError {
    Wire stage;
    std::string message;
};

/// Draws a retained graph of stages (image/stage.hpp) by pulling from the output. It belongs to the frame thread.
///
///     evaluate the nodes, which describe their stages;
///     compositor.set_output(wire);
///     compositor.begin_frame(runs);
///     if (offline) compositor.wait();
///     if (compositor.draw()) present or read back compositor.picture();
///     gpu.submit();
class Compositor {
public:
    /// `on_ready` is called on another thread when a pipeline that a frame wanted has arrived.
    Compositor(gpu::Gpu& gpu, shader::Compiler& compiler, std::function<void()> on_ready = {});
    /// Waits for its compiles, so call Compiler::stop first when quitting.
    ~Compositor();
    Compositor(const Compositor&) = delete;
    Compositor& operator=(const Compositor&) = delete;

    gpu::Gpu& gpu() const;

    // These cost nothing when they change nothing.

    /// Generators and the picture have the `actual` size. Lengths in pixels are given at the size of the `show`.
    void set_size(Size show, Size actual);
    void set_output(Wire output, Alpha alpha = Alpha::over_black);
    /// On at first. Off, every stage is a dispatch of its own.
    void set_fusion(bool fuse);
    /// Whether fused kernels draw four pixels a thread. At first they do unless the device is a CPU.
    void set_wide_kernels(bool wide);

    void set_quality(const Quality& quality);
    const Quality& quality() const;
    /// Lets the stage be shed (see Quality).
    void mark_post_effect(Wire stage);
    /// Starts what a lower quality will need, so that taking it later waits for nothing.
    void prepare_scaling();

    /// Takes in what has been described, and works out what this frame must draw. Describe nothing between this and
    /// `draw`. Feedback steps forward on a frame that `runs`; any other shows edits and leaves no trace.
    void begin_frame(bool runs);
    /// Whether a pipeline that this frame wants is still being built.
    bool building();
    /// Whether the next frames can be drawn too, with the feedback that only they write, so that none is skipped.
    bool warm();
    /// Until none is, so that the frame gives the same bytes on every run.
    void wait();
    /// Records the frame's passes, and returns whether the picture changed. It never waits: it draws the unfused form
    /// of what is not yet fused, and if even that is not built it draws nothing and leaves the work for a later frame.
    bool draw();

    /// The output as last drawn: Format::rgba8, sRGB-encoded, of the actual size. Null until something has been drawn.
    gpu::Image picture() const;
    /// After `draw`: records any stage as a side branch, and returns a transient like `picture`. It changes nothing
    /// that later frames draw, and waits for its pipelines.
    gpu::Image draw_aside(Wire stage, Alpha alpha = Alpha::over_black);

    /// For the passes that `draw` recorded for the stage of this index, as the graph is now.
    Work work(std::uint32_t stage_index);
    /// Whether any post effect is being shed.
    bool sheds() const;
    /// Whether the stage, as last described, holds numbers and not colour.
    bool is_data(Wire stage) const;
    /// Changes whenever stages may have been made, removed or rewired.
    std::uint64_t plans() const;

    /// Call this when Gpu::submit throws OutOfMemory. The largest stage of that frame takes the error and is left out
    /// until the graph or a size changes, and the next frame draws everything again. No stage is left out for a frame
    /// that the driver skipped.
    void out_of_memory(const gpu::OutOfMemory& error);
    /// Whether `picture` holds a whole frame. It does not from a loss or a lack of memory until the next is drawn.
    bool whole() const;
    /// Whether a stage is failing for lack of memory.
    bool starved() const;
    /// Gives those stages another try.
    void retry();
    /// The stages that cannot be drawn, and are transparent instead. Good until the next call of any kind.
    std::span<const StageError> errors();

private:
    friend class Feedback;
    friend class Stage;
    Stages& stages();

    struct State;
    std::unique_ptr<State> state_;
};

} // namespace ghost::image
