#pragma once

#include "shader/run/held.hpp"
#include "shader/run/runner.hpp"

namespace ghost::shader {

/// An effect's persistent targets and its storages. Each is kept twice: as the last frame that ran found it, and as
/// that frame left it. The passes never write the first, which is how a frame is drawn again and a cut is undone.
class State {
public:
    State(gpu::Gpu& gpu, const Effect& effect, gpu::Label label);

    bool ready();

    // A painting.

    /// With `advance`, what the last frame left becomes what this one starts from.
    void begin(bool advance);
    /// What a persistent target starts as. It must not be written.
    gpu::Image start(std::uint32_t target, const gpu::ImageSpec& spec);
    /// Where its last version goes. That holds rubbish.
    gpu::Image result(std::uint32_t target, const gpu::ImageSpec& spec);
    /// A copy of what a storage starts as, for the passes to work in.
    gpu::Buffer working(std::uint32_t storage, std::uint64_t bytes);
    /// If there is a `verdict`, it records the passes that undo the painting should that say that it was cut.
    void end(gpu::Buffer verdict);

    /// What is resized is also kept at its old size, until a painting is known to have been whole.
    void confirm();
    /// Goes back to those, so that trying lower resolutions in vain loses nothing.
    void fall_back();

    void take_over(State& old);
    void copy(const State& other);
    void list(bool held, const std::function<void(const StatePiece&)>& visit) const;
    void restore(std::uint32_t part, const gpu::ImageSpec& spec, std::span<const std::byte> bytes, bool same_frame);
    void reset();

private:
    template <typename Handle>
    struct Copy {
        Held<Handle> held;
        std::uint64_t bytes = 0;
        std::uint64_t version = 0;
    };
    template <typename Handle>
    struct Kept {
        std::uint32_t key = 0; ///< From its name and shape. Even, and 0 for a target that does not persist.
        Copy<Handle> before;
        Copy<Handle> after;
        Copy<Handle> unresized;
        bool advanced = false; ///< `after` holds what the last frame left.
        Handle written;        ///< By the painting that has begun.
    };

    void for_each(this auto& self, auto&& visit);
    void carry(gpu::Image from, gpu::Image to, gpu::Buffer verdict = {});
    void carry(const Copy<gpu::Buffer>& from, gpu::Buffer to, std::uint64_t bytes, gpu::Buffer verdict = {});

    gpu::Gpu& gpu_;
    gpu::Label label_;
    std::vector<Kept<gpu::Image>> targets_;
    std::vector<Kept<gpu::Buffer>> storages_;
    bool advance_ = false;
};

} // namespace ghost::shader
