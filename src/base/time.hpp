#pragma once

#include <chrono>

namespace ghost {

using Clock = std::chrono::steady_clock;

inline double milliseconds(Clock::duration duration) {
    return std::chrono::duration<double, std::milli>(duration).count();
}

inline Clock::duration from_seconds(double seconds) {
    return std::chrono::round<Clock::duration>(std::chrono::duration<double>(seconds));
}

} // namespace ghost
