#pragma once

#include "base/timecode.hpp"

#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace ghost::show {

class Source;
struct Head;
struct Settings;

/// A point of the tempo map, which holds until the next.
struct TempoPoint {
    double seconds;
    double beat;
    double tempo;     ///< Beats a minute,
    double slope = 0; ///< and how many it gains each second.
};

/// Of LTC and of MTC.
struct TimecodeSettings {
    std::string name; ///< Of the device or the port.
    std::string file; ///< As written, if LTC comes from one.
    std::uint32_t channel = 0;
    TimecodeRate rate = TimecodeRate::none;
    std::variant<double, Timecode> offset; ///< The timecode at position 0, in seconds or as a label.

    double offset_seconds(TimecodeRate found) const;
};

/// A show's "clock". docs/clock.md describes it.
struct ClockSettings {
    enum class Beat : std::uint8_t { automatic, link, midi, tap };

    std::vector<TempoPoint> tempo_map; ///< Empty, or starting at 0 with the show's tempo.
    std::uint32_t beats_per_bar = 4;
    Beat beat = Beat::automatic;
    std::optional<TimecodeSettings> ltc;
    std::optional<TimecodeSettings> mtc;
    std::optional<std::string> midi; ///< The port of MIDI beat clock.
    bool link = false;
    double quantum = 4;     ///< Beats within which to keep the phase of Link or a MIDI song.
    bool hold = false;      ///< When timecode drops out.
    double patience = 0.25; ///< Seconds of silence after which a source is lost.
    double latency = 0;     ///< Seconds from a frame's time until it is seen.
};

/// The show's, or the defaults.
const ClockSettings& clock_settings(const Settings& settings);
/// The path of the show's LTC file as it is written, or empty.
std::string_view ltc_file(const Settings& settings);

/// Reads the object "clock" into the head's settings and problems.
void read_clock(Source& source, Head& head, std::string_view clock);

} // namespace ghost::show
