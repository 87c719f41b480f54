#include "base/timecode.hpp"

#include <fmt/format.h>

#include <cmath>

namespace ghost {
namespace {

using enum TimecodeRate;

// Drop-frame leaves out the labels 00 and 01 at the start of each minute but every tenth.
constexpr std::int64_t drop_minute = (60 * 30) - 2;
constexpr std::int64_t drop_ten_minutes = (10 * drop_minute) + 2;

} // namespace

std::string Timecode::text() const {
    return fmt::format("{:02}:{:02}:{:02}{}{:02}", hours, minutes, seconds, drop ? ';' : ':', frames);
}

std::optional<Timecode> Timecode::parse(std::string_view text) {
    const bool drop = text.contains(';');
    std::array<int, 4> fields{};
    std::size_t field = 0;
    int digits = 0;
    for (const char letter : text) {
        if (letter >= '0' && letter <= '9' && digits++ < 2) {
            fields[field] = (fields[field] * 10) + (letter - '0');
        } else if ((letter == ':' || letter == ';') && digits != 0 && ++field < fields.size()) {
            digits = 0;
        } else {
            return std::nullopt;
        }
    }
    const Timecode label{fields[0], fields[1], fields[2], fields[3], drop};
    return field == 3 && digits != 0 && exists(label, fps_30) ? std::optional(label) : std::nullopt;
}

int labels_per_second(TimecodeRate rate) { return rate <= fps_24 ? 24 : (rate == fps_25 ? 25 : 30); }

double frames_per_second(TimecodeRate rate) {
    const bool pulled_down = rate == fps_23_976 || rate == fps_29_97 || rate == fps_29_97_drop;
    return labels_per_second(rate) * 1000.0 / (pulled_down ? 1001 : 1000);
}

std::int64_t frames_per_day(TimecodeRate rate) { return frame_number({.hours = 24}, rate); }

double seconds_per_day(TimecodeRate rate) { return seconds_of({.hours = 24}, rate); }

bool exists(const Timecode& label, TimecodeRate rate) {
    const bool dropped = rate == fps_29_97_drop && label.frames < 2 && label.seconds == 0 && label.minutes % 10 != 0;
    return label.hours < 24 && label.minutes < 60 && label.seconds < 60 && label.frames < labels_per_second(rate) &&
           !dropped;
}

std::int64_t frame_number(const Timecode& label, TimecodeRate rate) {
    const std::int64_t minutes = (label.hours * 60) + label.minutes;
    const std::int64_t dropped = rate == fps_29_97_drop ? 2 * (minutes - (minutes / 10)) : 0;
    return (((minutes * 60) + label.seconds) * labels_per_second(rate)) + label.frames - dropped;
}

double seconds_of(const Timecode& label, TimecodeRate rate) {
    return static_cast<double>(frame_number(label, rate)) / frames_per_second(rate);
}

Timecode label_of(std::int64_t frame, TimecodeRate rate) {
    const std::int64_t day = frames_per_day(rate);
    frame = ((frame % day) + day) % day;
    if (rate == fps_29_97_drop) {
        frame += (18 * (frame / drop_ten_minutes)) + (2 * (((frame % drop_ten_minutes) - 2) / drop_minute));
    }
    const int seconds = static_cast<int>(frame / labels_per_second(rate));
    return {seconds / 3600, seconds / 60 % 60, seconds % 60, static_cast<int>(frame % labels_per_second(rate)),
            rate == fps_29_97_drop};
}

Timecode label_at(double seconds, TimecodeRate rate) {
    constexpr double slack = 1e-4; // Seconds. An edge in a signal is found to within a few samples.
    return label_of(static_cast<std::int64_t>(std::floor((seconds + slack) * frames_per_second(rate))), rate);
}

} // namespace ghost
