#pragma once

#include "clock/reading.hpp"
#include "clock/tracker.hpp"

namespace ghost::clock {

/// A moment of running timecode.
struct Fix {
    double seconds; ///< Since its midnight.
    double time;
    double arrived; ///< When we learned of it.
    TimecodeRate format;
    double speed;     ///< Roughly; below 0 in reverse.
    bool after_break; ///< Its label does not follow from that of the last fix.
};

/// What is known of a live source. It is plain bytes, which a follower writes on one thread and posts to the frame's.
/// Times are seconds of the steady clock.
struct Lead {
    Tracker tracker;
    double heard = 0;       ///< When it last said something that was believed; 0 if it never has.
    double stated_rate = 0; ///< In place of the tracker's, if not 0.
    double quantum = 0;
    double origin = 0;     ///< The tracker's value at the source's 0.
    double rest = 0;       ///< Where it stands, if it has stopped,
    double rests_from = 0; ///< and from when; otherwise 0.
    TimecodeRate format{};
    std::uint32_t jumps = 0;

    /// Where it will be at `time`, unless it has by `now` been silent for longer than `patience`.
    std::optional<Reading> read(double now, double time, double patience) const;

    /// Whether running timecode would by itself have come to that fix.
    bool expects(const Fix& fix) const;
    void follow(const Fix& fix);
    /// Its port has gone, so it no longer counts as standing still.
    void unplug() { rests_from = 0; }
};

/// The live sources.
struct Leads {
    Lead ltc;
    Lead mtc;
    Lead link;
    Lead midi;
};

/// Turns the leads into each playing frame's readings, telling of each jump once.
class LeadReader {
public:
    /// Fills in readings that have their settings and their time. `now` is when the leads were taken.
    void read(const Leads& leads, double now, Readings& readings);

private:
    std::uint32_t ltc_jumps_ = 0;
    std::uint32_t mtc_jumps_ = 0;
    std::uint32_t link_jumps_ = 0;
    std::uint32_t midi_jumps_ = 0;
    std::optional<double> first_;
};

} // namespace ghost::clock
