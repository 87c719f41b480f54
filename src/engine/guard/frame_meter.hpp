#pragma once

#include "engine/engine.hpp"
#include "engine/owners.hpp"
#include "guard/hitch.hpp"
#include "guard/policy.hpp"

namespace ghost::engine {

/// Times the frames of a playing show on both processors, finds the nodes that the time went to, and keeps hitches.
class FrameMeter {
public:
    /// A frame that has been sent.
    struct Frame {
        guard::Hitch figures;      ///< Filled in as they become known, whether or not it turns out to be one.
        std::uint32_t version = 0; ///< Of the GPU's policy when it was drawn.
        std::uint64_t serial = 0;  ///< Among the GPU's frames; 0 if it gave the GPU nothing to do.
    };

    FrameMeter(Engine& engine, guard::HitchRing& hitches) : engine_(engine), hitches_(hitches) {}

    // In a turn of the frame thread, in this order. A turn that runs no frame leaves out `start` and `finish`.

    void begin_turn();
    /// The commands are done. The caller fills in the frame's number, budget, steps and version.
    Frame& start();
    /// Whether this turn has started a frame.
    bool running() const { return running_; }
    void before_submit();
    /// Returns the frame, with its CPU times.
    const Frame& finish();

    /// The oldest frame whose GPU time has become known since, or null.
    const Frame* collect();

    /// Of that frame.
    double rehearsal_ms() const;
    /// Those scenes', likewise.
    double scenes_ms() const;

    // These are good until the next call.

    /// For the frame that was last collected, without any rehearsal; and if asked, without the passes of the scenes
    /// that one stands for.
    std::span<const guard::Load> gpu_loads(bool without_scenes = false);
    /// For the frame that has just finished. Only nodes that may be slowed have keys.
    std::span<const guard::Load> cpu_loads(const Frame& frame);
    std::span<const Owned> owners();

    void new_program() { owners_of_.reset(); }

private:
    struct Mark {
        Clock::time_point time;
        double wait_ms = 0;
    };

    /// Starts the next span of time, and returns how long the last one was without its waits.
    float lap();
    Frame& current() { return frames_[next_ % frames_.size()]; }
    /// Adds up its passes, and keeps it if it was a hitch.
    void settle(Frame& frame);
    bool is_rehearsed(const gpu::PassTime& pass) const;
    void split_by_node(bool without_scenes = false);
    void name_gpu_costs(Frame& frame);

    Engine& engine_;
    guard::HitchRing& hitches_;
    std::array<Frame, 5> frames_; ///< Those from `oldest_` up to `next_` wait for the GPU.
    std::uint64_t oldest_ = 0;
    std::uint64_t next_ = 0;
    Clock::time_point turn_start_;
    Mark mark_;
    Phases phases_;                         ///< The engine's, at `start`.
    std::span<const gpu::PassTime> passes_; ///< Of the frame that was last collected.
    bool running_ = false;
    std::vector<Owned> owners_;
    std::optional<std::uint64_t> owners_of_; ///< The compositor's plan.
    std::vector<guard::Load> parts_; ///< Two for each owner and then for no node: what is still, and what moves.
    std::vector<guard::Load> loads_;
};

} // namespace ghost::engine
