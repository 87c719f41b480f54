#pragma once

#include "video/clip.hpp"

namespace ghost::video {

enum class Mode : std::uint8_t { loop, once, bounce };

/// The part of a clip that plays, and the way in which it repeats. A *phase* is how far it has been played: seconds
/// from that part's start, counting on through its passes.
class Reel {
public:
    /// `start` and `end` are seconds into the clip, widened to whole frames. `fps` counts only for a sequence.
    Reel(const Clip& clip, double start, double end, double fps, Mode mode);

    Mode mode() const { return mode_; }
    double start() const { return time(first_); }
    double span() const { return time(last_ + 1) - start(); }
    /// Of the whole clip.
    double length() const { return time(clip_->frames()); }
    /// The seconds of one pass. Those of a bounce share the frames at which it turns.
    double lap() const;
    /// The least time that a frame lasts.
    double shortest() const { return clip_->facts.shortest * unit_; }

    /// Seconds into the clip.
    double place(double phase) const;
    /// On the line between two frames, it is the one that is being entered.
    std::uint32_t frame(double phase, bool backward) const;
    /// How many passes have ended, which may be below 0.
    double passes(double phase, bool backward) const;

    /// Adds to `frames` the next `count` that are shown when the phase moves on by `step` at a time, unless it has
    /// them. Each is rounded down to a multiple of `stride`.
    void list(double phase, double step, std::size_t count, std::uint32_t stride,
              std::vector<std::uint32_t>& frames) const;

private:
    double time(std::uint32_t frame) const { return clip_->times[frame] * unit_; }
    std::uint32_t frame_at(double seconds) const;

    const Clip* clip_;
    double unit_;
    Mode mode_;
    std::uint32_t first_;
    std::uint32_t last_;
};

} // namespace ghost::video
