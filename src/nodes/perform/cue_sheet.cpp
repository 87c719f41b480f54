#include "nodes/perform/cue_sheet.hpp"

#include "base/error.hpp"

#include <algorithm>
#include <utility>

namespace ghost::nodes::perform {
namespace {

Cue read_cue(std::string_view row, const Origin& origin) {
    Words words(row);
    const double number = words.take_amount("its number first, as in \"12 go Storm\"");
    const std::string_view when = words.take();
    if (when == "go" || when == "GO" || when.empty()) {
        return {number, Cue::When::go, 0, words.rest()};
    }
    if (when.starts_with('+')) {
        return {number, Cue::When::follow, Words(when.substr(1)).take_amount("seconds after the +"), words.rest()};
    }
    if (when.contains(':')) { // As in the clock, a label more than 12 hours before the start is the next day's.
        const double day = seconds_per_day(origin.rate);
        const double position = time_of(when, origin.rate) - origin.offset;
        return {number, Cue::When::timed, position + (position < -day / 2 ? day : 0), words.rest()};
    }
    return {number, Cue::When::timed, Words(when).take_amount("go, +SECONDS, a timecode or seconds after the number"),
            words.rest()};
}

} // namespace

double time_of(std::string_view label, TimecodeRate rate) {
    std::optional<Timecode> timecode = Timecode::parse(label);
    if (!timecode) {
        fail("\"{:.40}\" is no timecode; write HH:MM:SS:FF", label);
    }
    timecode->drop = rate == TimecodeRate::fps_29_97_drop;
    if (!exists(*timecode, rate)) {
        fail("there is no frame {} at a rate of {}", label, timecode_rate_names[std::to_underlying(rate)]);
    }
    return seconds_of(*timecode, rate);
}

void CueSheet::follow(const graph::View& rows, const Origin& origin) {
    const bool edited = rows_.follow(rows);
    if (std::exchange(origin_, origin) == origin && !edited) {
        return;
    }
    cues.clear();
    timed.clear();
    rows_.parse("cues", [&](std::size_t, std::string_view row) {
        const Cue cue = read_cue(row, origin);
        if (const double before = cues.empty() ? 0 : cues.back().number; cue.number <= before) {
            fail("its number must be above {}", before);
        }
        if (cue.when == Cue::When::timed) {
            if (!timed.empty() && cue.seconds < cues[timed.back()].seconds) {
                fail("its time is before that of cue {}", cues[timed.back()].number);
            }
            timed.push_back(std::ssize(cues));
        }
        cues.push_back(cue);
    });
}

std::int64_t CueSheet::find(double number) const {
    return std::ranges::upper_bound(cues, number, {}, &Cue::number) - cues.begin() - 1;
}

std::size_t CueSheet::after(double position) const {
    return std::ranges::upper_bound(timed, position, {}, [this](std::int64_t cue) { return cues[cue].seconds; }) -
           timed.begin();
}

} // namespace ghost::nodes::perform
