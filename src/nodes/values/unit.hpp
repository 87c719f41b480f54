#pragma once

#include "nodes/values/family.hpp"

/// Whatever runs in time can do so in seconds or in beats.
namespace ghost::nodes::values {

enum class Unit : std::uint8_t { second, beat };
constexpr auto units = std::to_array<std::string_view>({"second", "beat"});

constexpr Pin unit_pin =
    choice("unit", units)
        .doc("With beat, its seconds are beats: it follows the tempo, and waits while the beat stands.");

inline double now(const Frame& frame, Unit unit) { return unit == Unit::beat ? frame.beat : frame.seconds; }
inline double elapsed(Delta delta, Unit unit) { return unit == Unit::beat ? delta.beats : delta.seconds; }

/// Where a node that fires at places in time last looked.
struct Lookout {
    double before;
    std::uint32_t locates;
    std::uint16_t in_beats;
    std::uint16_t started;

    /// Whether the show has come here from `before` without a jump.
    bool joined(const Frame& frame, Unit unit) const {
        return started != 0 && locates == frame.locates && (in_beats != 0) == (unit == Unit::beat);
    }

    /// Returns the time after which places count as passed on this frame. A locate passes only those that it lands on,
    /// which is some way back, since it takes a moment to hear of one.
    double look(const Frame& frame, Unit unit) {
        constexpr double landing = 0.08; // Seconds.
        const double here = now(frame, unit);
        const bool located = started != 0 && locates != frame.locates;
        const double reach = std::max(frame.delta, located ? landing : 0) * (unit == Unit::beat ? frame.tempo / 60 : 1);
        const bool nudged = located && before < here && before > here - reach;
        const double from = joined(frame, unit) || nudged ? before : here - reach;
        *this = {here, frame.locates, static_cast<std::uint16_t>(unit == Unit::beat), 1};
        return from;
    }
};

} // namespace ghost::nodes::values
