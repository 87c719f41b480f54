#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace ghost {

// NOLINTNEXTLINE(performance-enum-size): a graph::Frame holds one, and has no padding.
enum class TimecodeRate : std::uint32_t { none, fps_23_976, fps_24, fps_25, fps_29_97, fps_29_97_drop, fps_30 };

constexpr auto timecode_rate_names =
    std::to_array<std::string_view>({"none", "23.976", "24", "25", "29.97", "29.97df", "30"});

/// The label of a frame (SMPTE ST 12). Only at 24, 25 and 30 a second does it tell the time.
struct Timecode {
    int hours = 0;
    int minutes = 0;
    int seconds = 0;
    int frames = 0;
    bool drop = false;

    /// "HH:MM:SS:FF", with `;` before the frames for drop-frame.
    std::string text() const;
    static std::optional<Timecode> parse(std::string_view text);

    bool operator==(const Timecode&) const = default;
};

// These take any rate but `none`.

/// 24, 25 or 30.
int labels_per_second(TimecodeRate rate);
double frames_per_second(TimecodeRate rate);
std::int64_t frames_per_day(TimecodeRate rate);
double seconds_per_day(TimecodeRate rate);

/// Whether any frame has that label.
bool exists(const Timecode& label, TimecodeRate rate);
/// Frames since midnight.
std::int64_t frame_number(const Timecode& label, TimecodeRate rate);
/// Seconds from midnight to the start of the frame.
double seconds_of(const Timecode& label, TimecodeRate rate);
/// Of any day.
Timecode label_of(std::int64_t frame, TimecodeRate rate);
Timecode label_at(double seconds, TimecodeRate rate);

} // namespace ghost
