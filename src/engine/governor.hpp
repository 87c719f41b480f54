#pragma once

#include "engine/guard/frame_meter.hpp"
#include "engine/guard/herald.hpp"
#include "engine/guard/rehearser.hpp"

namespace ghost::engine {

/// Runs PerfGuard on the frame thread: it times the frames that play, has the policies judge them, and makes the
/// engine do as they decide. It carries on from what the board holds.
class Governor {
public:
    enum class Draw : std::uint8_t {
        played,  ///< A frame that runs in real time.
        redrawn, ///< Between two of those: it has their quality, and is not judged.
        full,    ///< Held or stepped: at full quality, and not judged.
    };

    /// `send` takes packed messages for the keeper.
    Governor(Engine& engine, Board& board, std::function<void(std::string)> send);

    // In each turn, in this order. The engine must have a program for all but the first.

    void begin_turn() { meter_.begin_turn(); }
    /// If the turn draws. `frame` is how many will then have run.
    void before_draw(Draw draw, std::int64_t frame);
    void before_submit() { meter_.before_submit(); }
    void end_turn();

    /// When the engine has swapped one in.
    void new_program();
    /// Forgets all that was decided, for another show.
    void reset();

    /// If set, it is told of each frame that played, once its times are known.
    std::function<void(const guard::Hitch& figures)> on_timed;

private:
    void follow_settings();
    void collect();
    void judge_cpu(const FrameMeter::Frame& frame);
    void judge_preset(const FrameMeter::Frame& frame);
    void judge_gpu(const FrameMeter::Frame& frame);
    void choose_quality();
    void slow_nodes(bool slow);

    Engine& engine_;
    FrameMeter meter_;
    Herald herald_;
    guard::Policy gpu_;
    guard::Policy cpu_;
    guard::PresetGate presets_;
    std::optional<Rehearser> rehearser_; ///< Once a preset that is pending has met a 3D scene.
    std::uint64_t missed_ = 0;           ///< The rehearsals that had been, when last seen.
    std::optional<show::Settings::Guard> settings_;
    guard::Rules gpu_rules_;
    image::Quality quality_;
    std::optional<std::uint64_t> quality_of_; ///< The compositor's plan that it was chosen for, unless it is stale.
    std::vector<std::uint32_t> slowed_;       ///< Nodes of the engine's program.
    std::int64_t frame_ = 0;
    bool news_ = true;
};

} // namespace ghost::engine
