#include "physics/step.hpp"

#include <algorithm>

namespace ghost::physics {

Step Ticker::advance(const graph::Frame& frame, const Settings& settings) {
    constexpr double slack = 1e-4; // Of a tick: rounding must not start one.
    const auto tick_at = [&](double seconds) {
        return static_cast<std::int64_t>(std::ceil(std::clamp(seconds * settings.rate, -1e15, 1e15) - slack));
    };
    const bool follows =
        last_ && last_->frame + 1 == frame.index && last_->locates == frame.locates && last_->rate == settings.rate;
    const std::int64_t now = tick_at(frame.seconds);
    // Nothing leads up to the first frame.
    const std::int64_t before = frame.index == 0 ? now : follows ? last_->tick : tick_at(frame.seconds - frame.delta);
    const std::int64_t due = std::clamp<std::int64_t>(now - before, 0, INT32_MAX);
    last_ = {now, frame.index, frame.locates, settings.rate};
    const auto ticks = static_cast<std::uint32_t>(std::min<std::int64_t>(due, most_ticks));
    const double lead = static_cast<double>(now) - (frame.seconds * settings.rate);
    return {.first = now + 1 - ticks,
            .ticks = ticks,
            .dropped = static_cast<std::uint32_t>(due - ticks),
            .seconds = static_cast<float>(1 / settings.rate),
            .share = lead > slack ? static_cast<float>(1 - std::min(lead, 1.0)) : 1,
            .gravity = settings.gravity};
}

} // namespace ghost::physics
