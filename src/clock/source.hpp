#pragma once

#include "base/time.hpp"
#include "graph/frame.hpp"

#include <array>
#include <string_view>
#include <utility>

namespace ghost::graph {

/// As `status`, events and nodes name them.
constexpr auto clock_source_names = std::to_array<std::string_view>({"system", "tap", "link", "mtc", "ltc", "midi"});

constexpr std::string_view name_of(ClockSource source) { return clock_source_names[std::to_underlying(source)]; }

} // namespace ghost::graph

namespace ghost::clock {

using Source = graph::ClockSource;

constexpr bool is_timecode(Source source) { return source == Source::ltc || source == Source::mtc; }

/// The form in which this library takes times.
inline double steady_seconds(Clock::time_point time) {
    return std::chrono::duration<double>(time.time_since_epoch()).count();
}

} // namespace ghost::clock
