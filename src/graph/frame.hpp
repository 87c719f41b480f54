#pragma once

#include <cmath>
#include <cstdint>

namespace ghost {
enum class TimecodeRate : std::uint32_t;
}

namespace ghost::graph {

/// What the master clock follows. `midi` is MIDI beat clock.
enum class ClockSource : std::uint32_t { system, tap, link, mtc, ltc, midi };

/// The moment that is being evaluated.
struct Frame {
    std::int64_t index = 0;       ///< How many frames ran before this one.
    double seconds = 0;           ///< The show's position. It stands still in a hold, and jumps at a locate.
    double delta = 1.0 / 60;      ///< Seconds since the frame before, wherever the position went; always above 0.
    double beat = 0;              ///< Only a locate moves it backwards.
    double tempo = 120;           ///< Beats a minute.
    double beat_delta = 1.0 / 30; ///< Beats since the frame before, leaving out a locate; never below 0.
    ClockSource source = ClockSource::system;
    std::uint32_t locates = 0; ///< How many times the position has jumped.
    std::uint32_t beats_per_bar = 4;
    TimecodeRate timecode_rate{}; ///< Of the timecode that last set the position, if any has,
    double timecode_offset = 0;   ///< and its time at position 0, in seconds.

    /// How far into the beat it is, from 0 to 1.
    double phase() const { return beat - std::floor(beat); }
};

} // namespace ghost::graph
