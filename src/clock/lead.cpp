#include "clock/lead.hpp"

#include "show/clock_settings.hpp"

#include <cmath>
#include <utility>

namespace ghost::clock {
namespace {

/// The fix's seconds on the day that the tracker has come to.
double unwrapped(const Tracker& tracker, const Fix& fix) {
    const double day = seconds_per_day(fix.format);
    return fix.seconds + (day * std::round((tracker.value_at(fix.time) - fix.seconds) / day));
}

} // namespace

std::optional<Reading> Lead::read(double now, double time, double patience) const {
    const bool stopped = rests_from != 0 && now >= rests_from;
    if (!stopped && (heard == 0 || !tracker.started() || now - heard > patience)) {
        return std::nullopt;
    }
    return Reading{.value = stopped ? rest : tracker.value_at(time) - origin,
                   .rate = stated_rate != 0 || !tracker.started() ? stated_rate : tracker.rate(),
                   .format = format,
                   .quantum = quantum,
                   .stopped = stopped,
                   .settled = stopped || tracker.settled()};
}

bool Lead::expects(const Fix& fix) const {
    return tracker.started() && fix.format == format && fix.speed * tracker.rate() > 0 &&
           std::abs(unwrapped(tracker, fix) - tracker.value_at(fix.time)) * frames_per_second(format) < 0.75;
}

void Lead::follow(const Fix& fix) {
    constexpr double longest_splice = 0.3; // Seconds. After a longer silence it has come back, rather than jumped.
    const bool same_way = tracker.started() && fix.format == format && fix.speed * tracker.rate() > 0;
    if (expects(fix) || (same_way && !fix.after_break)) {
        tracker.observe(unwrapped(tracker, fix), fix.time);
    } else {
        jumps += heard != 0 && rests_from == 0 && fix.arrived - heard < longest_splice ? 1 : 0;
        if (same_way && std::abs((fix.speed / tracker.rate()) - 1) < 0.005) {
            tracker.move_to(fix.seconds, fix.time);
        } else {
            tracker.start(fix.seconds, fix.time, fix.speed, 0.002);
        }
    }
    heard = fix.arrived;
    format = fix.format;
    rests_from = 0;
}

void LeadReader::read(const Leads& leads, double now, Readings& readings) {
    constexpr double starting_seconds = 3;
    first_ = first_.value_or(now);
    const show::ClockSettings& settings = *readings.settings;
    const double time = readings.time.value_or(now);
    const auto input = [&](bool asked, const Lead& lead, std::uint32_t& jumps) {
        Input made{asked ? lead.read(now, time, settings.patience) : std::nullopt, asked && lead.heard == 0};
        if (made.reading) {
            made.reading->jumped = std::exchange(jumps, lead.jumps) != lead.jumps;
        }
        return made;
    };
    const bool live_ltc = settings.ltc && settings.ltc->file.empty();
    readings.ltc = input(live_ltc, leads.ltc, ltc_jumps_);
    readings.mtc = input(settings.mtc.has_value(), leads.mtc, mtc_jumps_);
    readings.link = input(settings.link, leads.link, link_jumps_);
    readings.midi = input(settings.midi.has_value(), leads.midi, midi_jumps_);
    readings.attends_timecode = live_ltc || settings.mtc;
    readings.starting = now - *first_ < starting_seconds;
}

} // namespace ghost::clock
