#pragma once

#include "clock/reading.hpp"
#include "clock/tracker.hpp"

namespace ghost::clock {

/// Tap tempo: the grid of beats that best fits the taps. It is plain bytes.
class Taps {
public:
    /// At a time of the steady clock, in seconds.
    void tap(double time);
    /// Nothing until two taps have given a tempo. After that the grid goes on for good.
    std::optional<Reading> read(double time) const;

private:
    Tracker tracker_{0.012}; ///< A hand's jitter.
    double last_ = 0;        ///< The last tap's time,
    double interval_ = 0;    ///< how long after the one before it came,
    double count_ = 0;       ///< and its beat.
};

} // namespace ghost::clock
