#include "nodes/shaders/time_wrap.hpp"

#include <algorithm>
#include <cmath>

namespace ghost::nodes {
namespace {

/// The whole units that the counter had reached so many seconds ago.
double units_reached(const TimeWrap::Counter& counter, double ago) {
    const double whole = std::floor(((counter.value - (ago * counter.rate)) / counter.unit) + 1e-9) * counter.unit;
    return std::isfinite(whole) ? std::max(whole, 0.0) : 0;
}

} // namespace

TimeWrap::Wrapped TimeWrap::wrap(const Counters& counters, double position, double period, double fade) {
    period = std::isfinite(period) ? std::max(period, 0.0) : 0;
    const double cycle = period > 0 ? std::floor(std::max(position, 0.0) / period) : 0;
    const double into = std::max(position - (cycle * period), 0.0);
    const double share = fade > 0 ? std::min(into / std::min(fade, period / 2), 1.0) : 1;
    Wrapped wrapped{.progress = share * share * (3 - (2 * share))};
    for (std::size_t index = 0; index < counters.size(); ++index) {
        const Counter& counter = counters[index];
        double& taken = taken_[index];
        double& before = taken_before_[index];
        const bool follows = period == period_ && counter.value + (1e-9 * counter.unit) >= taken;
        if (period == 0 || counter.unit == 0) {
            taken = before = 0;
        } else if (!follows || cycle != cycle_) {
            // In the first cycle there is nothing to fade from.
            before = follows && cycle == cycle_ + 1 ? taken : units_reached(counter, cycle == 0 ? into : into + period);
            taken = units_reached(counter, into);
        }
        wrapped.now[index] = counter.value - taken;
        wrapped.before[index] = counter.value - (share < 1 ? before : taken);
    }
    period_ = period;
    cycle_ = cycle;
    return wrapped;
}

} // namespace ghost::nodes
