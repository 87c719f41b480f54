#pragma once

#include "base/time.hpp"

#include <cmath>

namespace ghost::shader {

/// Chooses the resolution of a live shader from how its paintings went. It holds no clock and knows no GPU.
class Pace {
public:
    /// Each step halves the pixels, and the last has a sixteenth of each side.
    static constexpr int last_step = 8;

    /// With `forgiving`, a first cut is put down to something else, as on a CPU that has other work.
    explicit Pace(bool forgiving) : forgiving_(forgiving) {}

    /// A painting at this step was cut.
    void cut(Clock::time_point now);
    /// One was whole, and took this share of the time that is allowed.
    void whole(double load, Clock::time_point now);
    /// Goes up as far as the last whole painting says is safe, unless it has only just come down.
    void rise(Clock::time_point now);

    /// Whether it is time for a frozen shader to be tried again.
    bool retry_due(Clock::time_point now) const { return frozen_ && now >= retry_at_; }
    void retried(Clock::time_point now);

    int step() const { return step_; }
    double scale() const { return std::exp2(-0.5 * step_); }
    bool frozen() const { return frozen_; }

private:
    void descend(int steps, Clock::time_point now);

    bool forgiving_;
    bool forgiven_ = false;
    bool frozen_ = false;
    int step_ = 0;
    double load_ = INFINITY; ///< At this step.
    Clock::duration hold_{};
    Clock::duration retry_wait_{};
    Clock::time_point rise_at_;
    Clock::time_point probation_ends_; ///< A cut before this means that the last rise was a mistake.
    Clock::time_point retry_at_;
};

} // namespace ghost::shader
