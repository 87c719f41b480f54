#pragma once

#include "base/posted.hpp"
#include "base/time.hpp"

#include <string_view>

namespace ghost::output {

/// What a test card shows, in the order of card.glsl.
constexpr auto patterns = std::to_array<std::string_view>({"grid", "white", "grey", "black", "red", "green", "blue"});

/// What is done to every output and fixture at once.
struct Master {
    double fader = 1; ///< It multiplies encoded values, so that it looks even.
    bool blackout = false;
    bool freeze = false;
    bool safe = false;
    bool test_card = false;
    std::uint32_t pattern = 0;

    double level() const { return blackout ? 0 : fader; }
    /// Faders multiply, and a switch is on if it is on either side.
    Master with(const Master& other) const;
    bool operator==(const Master&) const = default;
};

/// What commands and keys have set.
struct Manual {
    Master master; ///< With the fader where it is going.
    double from = 1;
    Clock::time_point start;
    Clock::time_point end;

    Master at(Clock::time_point now) const;
};

/// The master as the keeper and its engine share it. Any thread may read it.
struct MasterBoard {
    Posted<Manual> manual; ///< The keeper writes this,
    Posted<Master> graph;  ///< and the engine this, while there is one.

    Master at(Clock::time_point now) const { return manual.read().at(now).with(graph.read()); }
    /// Where a fade will leave it.
    Master target() const { return at(Clock::time_point::max()); }
    bool fading(Clock::time_point now) const { return now < manual.read().end; }
};

} // namespace ghost::output
