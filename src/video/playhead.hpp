#pragma once

#include "graph/frame.hpp"
#include "video/reel.hpp"

#include <optional>

namespace ghost::video {

/// What a clip's node is told on one frame. Its numbers are finite.
struct Controls {
    std::uint64_t file = 0; ///< A hash of its name.
    double speed = 1;
    double beats = 0;
    double at = 0;
    std::optional<double> scrub;
    bool play = true;
    bool restart = false;
    bool free = false;
};

/// Where a clip is on one frame.
struct Moment {
    double phase = 0; ///< As Reel counts it.
    double speed = 0; ///< Seconds of the clip in a second. 0 while it stands.
    double delay = 0; ///< Seconds until it starts.
    bool backward = false;
    bool reversed = false; ///< A restart would begin at the end.
    bool scrubbed = false;
    bool jumped = false;
    bool ended = false; ///< A pass has just ended.
};

/// A clip's phase as a line through the show's time, which bends where its speed changes. It is a node's state: zero at
/// first, and without padding.
class Playhead {
public:
    /// `reel` is null until the file has loaded.
    Moment advance(const graph::Frame& frame, const Controls& controls, const Reel* reel);
    /// Whether a frame has run with it.
    bool started() const { return started_ != 0; }

private:
    double follow(const graph::Frame& frame, const Controls& controls, const Reel* reel, Moment& moment);
    void anchor(double now, double phase, bool from_end = false);

    // Time is in beats and the line in passes, if the clip is stretched to beats. Otherwise both are in seconds.
    double since_;
    double base_;
    double rate_;
    double at_;
    double clock_; ///< Its own time, if it runs free.
    // As of the frame before, in seconds:
    double phase_;
    double place_;
    double start_;
    double span_; ///< 0 if there was no reel.
    double passes_;
    std::uint64_t file_;
    std::uint32_t locates_;
    std::uint32_t mode_;
    std::uint16_t started_;
    std::uint8_t in_beats_;
    std::uint8_t free_;
    std::uint8_t scrubbed_;
    std::uint8_t cued_;     ///< It has been restarted, so `at` no longer counts.
    std::uint8_t from_end_; ///< The line starts a span further on, which was not known when it was drawn.
    std::uint8_t backward_;
};

} // namespace ghost::video
