#pragma once

#include "clock/lead.hpp"

#include <span>

namespace ghost::clock {

/// Follows MIDI beat clock: 24 ticks a beat, Start, Stop, Continue and Song Position Pointer.
class BeatClockFollower {
public:
    /// Whether a whole MIDI message is one of those.
    static bool takes(std::span<const std::uint8_t> message);
    /// For such a message. `bar` is the beats within which to keep the phase, once the song's place is known.
    void hear(std::span<const std::uint8_t> message, double time, double bar);
    Lead& lead() { return lead_; }

private:
    void tick(double time);
    void track(double time);

    Lead lead_{.quantum = 1.0 / 24};
    double ticks_ = 0;     ///< The last one's number, counting those that were missed.
    double last_tick_ = 0; ///< Its time.
    int run_ = 0;          ///< Ticks since a silence.
    bool believed_ = false;
    std::optional<double> song_tick_; ///< The place in the song of the next tick that plays, if it is known.
    bool playing_ = true;             ///< As a clock is taken to be when we join it.
    bool cued_ = false;               ///< The next tick starts the song.
};

/// Follows the line that Link gives, and smooths the steps in it.
class LinkFollower {
public:
    /// For as long as there are peers. `beat` has the session's phase within `quantum`.
    void hear(double beat, double tempo, double quantum, double time);
    Lead& lead() { return lead_; }

private:
    Lead lead_;
};

} // namespace ghost::clock
