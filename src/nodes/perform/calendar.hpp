#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace ghost::nodes::perform {

constexpr std::int64_t day_seconds = 86'400;

/// "HH:MM" or "HH:MM:SS", up to 24:00, as seconds from midnight.
std::optional<std::int64_t> read_time(std::string_view text);
/// "YYYY-MM-DD" as the number YYYYMMDD, or "MM-DD" as MMDD.
std::optional<int> read_date(std::string_view text);

/// A day, counted from 1 January 1970.
struct Day {
    explicit Day(std::int64_t count);
    static std::int64_t count_of(int date);

    int date;    ///< YYYYMMDD.
    int weekday; ///< From Monday, 0.
};

/// The day of some seconds from the start of 1970.
constexpr std::int64_t day_of(std::int64_t seconds) {
    return (seconds / day_seconds) - (seconds % day_seconds < 0 ? 1 : 0);
}

} // namespace ghost::nodes::perform
