#include "scene/particles/flow.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace ghost::scene {

Step Flow::advance(double seconds, const Demand& demand) {
    burst += demand.burst;
    if (!is_busy() && burst == 0 && demand.rate == 0) {
        return {}; // It stands still, so that its node can sleep.
    }
    const double tick = 1.0 / ticks_a_second;
    constexpr std::uint64_t ticks_a_day = 86400ULL * 60;
    const double behind = std::min<double>((seconds / tick) - lead, most_ticks);
    const double due = std::max(std::ceil(behind - 1e-6), 0.0);
    lead = due - behind > 1e-6 ? due - behind : 0;
    Step step{.ticks = static_cast<uint>(due),
              .first_place = static_cast<uint>(births % demand.count),
              .first_number = static_cast<uint>(births),
              .lead = static_cast<float>(lead * tick),
              .time = static_cast<float>(static_cast<double>(ticks % ticks_a_day) * tick)};
    if (step.ticks != 0) {
        const double gathered = owed + (demand.rate * due * tick);
        step.burst = static_cast<uint>(std::min<std::uint64_t>(std::exchange(burst, 0), demand.count));
        step.flow = static_cast<uint>(std::min<double>(gathered + 1e-6, demand.count - step.burst));
        if (step.flow != 0) {
            step.first_birth = static_cast<float>((1 - owed) / demand.rate);
            step.interval = static_cast<float>(1 / demand.rate);
        }
        owed = std::max(gathered - std::floor(gathered + 1e-6), 0.0);
    }
    ticks += step.ticks;
    births += step.burst + step.flow;
    left = std::max({left - (due * tick), step.burst + step.flow != 0 ? demand.life + tick : 0, 0.0});
    return step;
}

} // namespace ghost::scene
