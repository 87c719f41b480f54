#pragma once

#include "cli/bench/clock_signals.hpp"
#include "clock/lead.hpp"
#include "clock/timeline.hpp"
#include "show/clock_settings.hpp"
#include "show/document.hpp"

#include <functional>

namespace ghost::test {

using cli::bench::LtcSignal;
using clock::Source;
using enum TimecodeRate;

/// A show whose "clock" is that JSON, and whose "nodes" have that inside.
std::string clocked_show(std::string_view clock, std::string_view nodes = "");

/// A timeline that plays at 60 frames a second on simulated time.
struct Desk {
    explicit Desk(std::string_view clock);

    /// Plays on, first calling `feed` with each frame's time for it to bring `leads` up to date.
    void play(double seconds);
    /// As a new engine does, it keeps only the timeline.
    void restart();
    void edit(std::string_view clock);

    const graph::Frame& frame() const { return timeline.frame(); }
    std::string label() const;
    /// That of "ltc", or else of "mtc".
    TimecodeRate stated_rate() const;

    show::Settings settings;
    clock::Timeline timeline;
    clock::LeadReader reader;
    clock::Leads leads;
    std::function<void(double)> feed = [](double) {};
    double now = 100; ///< The steady clock.
    /// Of frames that were not locates: the most that the beat's step was off its tempo, and the least step.
    double worst_advance = 0;
    double least_step = 1;
};

} // namespace ghost::test
