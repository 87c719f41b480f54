#pragma once

#include "clock/source.hpp"

#include <optional>

namespace ghost::show {
struct ClockSettings;
}

namespace ghost::clock {

/// Where a source that is alive says that it is, at a frame's time.
struct Reading {
    double value;        ///< Seconds since the timecode's midnight, or beats.
    double rate;         ///< Of those, each second that it runs.
    TimecodeRate format; ///< For timecode.
    double quantum = 0;  ///< For beats: only the phase within this many counts, unless it has jumped.
    bool stopped = false;
    bool jumped = false; ///< On purpose, since the last reading.
    bool settled = false;
};

/// One source, as a frame finds it.
struct Input {
    std::optional<Reading> reading;
    bool unheard = false; ///< The show asks for it, and it has said nothing to this engine yet.
};

/// All that a frame's time depends on, besides the frame before.
struct Readings {
    const show::ClockSettings* settings = nullptr; ///< Null for the defaults.
    /// When a playing frame will be seen, in seconds of the steady clock. A stepped or rendered one has no such time.
    std::optional<double> time;
    Input ltc;
    Input mtc;
    Input link;
    Input midi;
    bool attends_timecode = false; ///< So that having none is a dropout.
    bool starting = false;         ///< The engine is so new that it may not have found its sources.
    std::uint32_t link_peers = 0;
};

} // namespace ghost::clock
