#include "clock/taps.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace ghost::clock {

void Taps::tap(double time) {
    constexpr double bounce = 0.1; // Seconds between taps: 600 beats a minute,
    constexpr double pause = 2.5;  // and 24.
    const double interval = time - last_;
    if (interval < bounce) {
        return;
    }
    const double before = std::exchange(interval_, interval);
    const bool in_series = std::exchange(last_, time) != 0 && interval <= pause;
    if (tracker_.started()) {
        // Taps that were left out are no new tempo, unless as many are left out again.
        const double count = std::max(std::round(tracker_.value_at(time)), count_ + 1);
        const bool slower = in_series && count > count_ + 1 && std::abs(interval - before) < 0.5 / tracker_.rate();
        const double reach = std::min(std::max(4 * tracker_.spread(count), 0.02), 0.2 / tracker_.rate());
        if (!slower && std::abs(time - tracker_.time_of(count)) < reach) {
            tracker_.observe(count_ = count, time);
            return;
        }
    }
    if (in_series) {
        tracker_.start(0, time - interval, 1 / interval, 1);
        tracker_.observe(count_ = 1, time);
    } else if (tracker_.started()) { // One tap only moves the grid. The next may bring any tempo.
        tracker_.start(count_ = 0, time, tracker_.rate(), 1);
    }
}

std::optional<Reading> Taps::read(double time) const {
    if (!tracker_.started()) {
        return std::nullopt;
    }
    return Reading{.value = tracker_.value_at(time), .rate = tracker_.rate(), .quantum = 1, .settled = true};
}

} // namespace ghost::clock
