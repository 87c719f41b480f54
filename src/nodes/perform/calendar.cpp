#include "nodes/perform/calendar.hpp"

#include <charconv>
#include <chrono>
#include <ranges>
#include <vector>

namespace ghost::nodes::perform {
namespace {

/// Empty unless each field is one to four digits.
std::vector<int> fields(std::string_view text, char separator) {
    std::vector<int> numbers;
    for (const auto field : std::views::split(text, separator)) {
        std::uint16_t number = 0;
        const auto [end, error] = std::from_chars(field.data(), field.data() + field.size(), number);
        if (error != std::errc() || end != field.data() + field.size() || field.size() > 4) {
            return {};
        }
        numbers.push_back(number);
    }
    return numbers;
}

std::chrono::year_month_day parts_of(int date) {
    return std::chrono::year(date / 10'000) / (date / 100 % 100) / (date % 100);
}

} // namespace

std::optional<std::int64_t> read_time(std::string_view text) {
    std::vector<int> parts = fields(text, ':');
    if (parts.size() != 2 && parts.size() != 3) {
        return std::nullopt;
    }
    parts.resize(3);
    const std::int64_t seconds = (((parts[0] * 60) + parts[1]) * 60) + parts[2];
    return parts[1] < 60 && parts[2] < 60 && seconds <= day_seconds ? std::optional(seconds) : std::nullopt;
}

std::optional<int> read_date(std::string_view text) {
    constexpr int leap_year = 2000;
    const std::vector<int> parts = fields(text, '-');
    if (parts.size() != 2 && (parts.size() != 3 || parts[0] < 1970)) {
        return std::nullopt;
    }
    const int month = parts[parts.size() - 2];
    const int date = (month * 100) + parts.back();
    const int year = parts.size() == 3 ? parts[0] : leap_year;
    if (month > 12 || parts.back() > 31 || !parts_of((year * 10'000) + date).ok()) {
        return std::nullopt;
    }
    return parts.size() == 3 ? (year * 10'000) + date : date;
}

Day::Day(std::int64_t count) {
    const std::chrono::sys_days days{std::chrono::days(count)};
    const std::chrono::year_month_day parts(days);
    date = (int{parts.year()} * 10'000) + static_cast<int>((unsigned{parts.month()} * 100) + unsigned{parts.day()});
    weekday = static_cast<int>(std::chrono::weekday(days).iso_encoding()) - 1;
}

std::int64_t Day::count_of(int date) { return std::chrono::sys_days(parts_of(date)).time_since_epoch().count(); }

} // namespace ghost::nodes::perform
