#include "keeper/watchdog.hpp"

#include <algorithm>
#include <utility>

namespace ghost::keeper {

using namespace std::chrono_literals;

std::optional<std::string> Watchdog::check(const Signs& signs, Clock::time_point now) {
    // Time in which the keeper did not run either, as when the machine slept, is not held against the engine.
    const Clock::duration elapsed = std::min(now - std::exchange(checked_, now), 2 * interval);
    const bool patient = signs.patient && !signs.stopped && !signs.in_node;
    const bool moved = std::exchange(progress_, signs.progress) != signs.progress;
    const bool same_wait = std::exchange(patient_, patient) == patient;
    const bool was_suspicious = std::exchange(suspicious_, signs.in_node || signs.stopped || signs.owing);
    stalled_ = suspicious_ && was_suspicious && !moved && same_wait ? stalled_ + elapsed : Clock::duration{};

    const bool plain = signs.in_node || signs.stopped || !signs.on_cpu;
    if (stalled_ < (patient ? 90s : (plain ? 750ms : 10s))) {
        return std::nullopt;
    }
    return signs.stopped ? "was stopped" : "hung";
}

} // namespace ghost::keeper
