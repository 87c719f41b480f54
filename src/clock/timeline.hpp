#pragma once

#include "graph/frame.hpp"

namespace ghost::show {
struct Settings;
}

namespace ghost::clock {

/// Turns a count of ticks, each 1/fps long, into frames. Positions are computed rather than summed, so they never
/// drift. It is plain bytes, which a new engine can carry on from.
class Timeline {
public:
    Timeline() = default;
    explicit Timeline(const show::Settings& settings, double start = 0);

    /// Takes a new rate and tempo from the last frame on, without a jump.
    void retime(const show::Settings& settings);

    /// The next frame that runs, `ticks` after the last one.
    const graph::Frame& advance(std::int64_t ticks = 1);

    /// The last frame that ran, or frame 0 if none has.
    const graph::Frame& frame() const { return frame_; }
    std::int64_t frames_run() const { return frames_run_; }
    double fps() const { return fps_; }

private:
    graph::Frame frame_;
    std::int64_t frames_run_ = 0;
    std::int64_t tick_ = 0;
    double fps_ = 60;
    double tick_origin_ = 0; ///< The position of tick 0, in seconds.
    double beat_origin_ = 0; ///< The beat that the present tempo gives at position 0.
};

} // namespace ghost::clock
