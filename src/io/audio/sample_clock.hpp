#pragma once

#include "base/time.hpp"
#include "io/audio/samples.hpp"

#include <algorithm>
#include <cstdint>

namespace ghost::audio {

inline Clock::duration duration_of(std::int64_t samples) { return from_seconds(seconds_of(samples)); }

/// Ties a device's count of samples to the steady clock. A callback can be late but never early, so the earliest of the
/// last half second is taken as true. That leaves out the scheduler's jitter, and follows the card's drift.
class SampleClock {
public:
    /// The device had moved `count` samples in all by `now`. Returns the time of sample 0.
    Clock::time_point observe(std::int64_t count, Clock::time_point now) {
        if (count >= window_end_) {
            window_end_ = count + (sample_rate / 4);
            before_ = earliest_;
            earliest_ = Clock::time_point::max();
        }
        earliest_ = std::min(earliest_, now - duration_of(count));
        return std::min(earliest_, before_);
    }

private:
    std::int64_t window_end_ = 0;
    Clock::time_point earliest_ = Clock::time_point::max();
    Clock::time_point before_ = Clock::time_point::max();
};

} // namespace ghost::audio
