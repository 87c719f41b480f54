#pragma once

#include "gpu/label.hpp"
#include "shader/effect.hpp"
#include "shader/run/job.hpp"

#include <functional>
#include <variant>

namespace ghost::gpu {
class Gpu;
} // namespace ghost::gpu

namespace ghost::shader {

class Supplies;

/// What all the runners on one device share, such as the frame's time. It costs nothing until one of them is made, and
/// must outlive them.
class Workshop {
public:
    explicit Workshop(gpu::Gpu& gpu);
    ~Workshop();

private:
    friend class Runner;
    std::unique_ptr<Supplies> supplies_;
};

struct RunnerOptions {
    gpu::Label label{"shader"}; ///< Of its passes.
    /// Gives a texture whose source (or `unwired`) is audio or the keyboard. It is bound as it is, so its first row is
    /// where v is 0. A null image is transparent black. It is called while painting, between passes.
    std::function<gpu::Image(const Texture&)> data;
    bool miniature = false; ///< For a trial: no target is larger than the picture.
};

/// A persistent target or storage, for the checkpoint.
struct StatePiece {
    std::uint32_t part; ///< From its name, and from whether the last frame started from it or left it.
    std::variant<gpu::Image, gpu::Buffer> source;
    gpu::ImageSpec spec; ///< For an image.
    std::uint64_t bytes;
    std::uint64_t version; ///< In one process, equal versions of a part are equal bytes.
};

/// Draws a hardened effect, keeps its state, and answers its runaway passes. It belongs to the frame thread, and
/// follows a rebuilt device by itself, with its state at zero. A steady frame allocates nothing.
class Runner {
public:
    /// Starts to build the pipelines. Throws Error for a size expression that makes no sense.
    Runner(Workshop& workshop, std::shared_ptr<const Effect> effect, RunnerOptions options = {});
    ~Runner();

    const Effect& effect() const;

    /// Whether the pipelines are built. Painting sooner is correct, but waits. Throws Error if one could not be.
    bool ready();

    /// Takes the last whole picture of the runner that this one replaces, and the state whose name and shape fit.
    void take_over(Runner& old);
    /// Starts from a copy of what the last frame left in a runner of the same effect. It records passes.
    void copy_state(const Runner& other);

    /// Records passes that write every pixel of `target`, an RGBA16F image, as a picture of the show. If a pass is cut,
    /// that is the last whole picture, or transparent.
    void paint(const Job& job, gpu::Image target);

    /// Takes in how the paintings that the GPU has finished went, without waiting. Returns whether to paint again even
    /// if nothing has changed, because there is another resolution to try. Call it on every frame, and after
    /// Gpu::finish to learn of the last.
    bool poll();
    /// Whether a later `poll` may have news although nothing more is painted.
    bool unsettled() const;
    /// For the node's error, as of the last `poll` or `paint`: that it is softened or frozen, or that an exact frame
    /// reached the limit. Empty if all is well.
    const std::string& trouble() const;
    /// The share of its resolution, a side, at which it is drawn. 0 while it is frozen.
    double scale() const;

    /// Visits what the last frame started from and, if `held`, what it left for the next.
    void list_state(bool held, const std::function<void(const StatePiece&)>& visit) const;
    /// Puts back a piece that was listed, in the order listed; one that no longer fits is ignored. `same_frame` says
    /// that no frame has run since.
    void restore(std::uint32_t part, const gpu::ImageSpec& spec, std::span<const std::byte> bytes, bool same_frame);
    /// Sets the state to zero.
    void reset();

private:
    class Painting;
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

} // namespace ghost::shader
