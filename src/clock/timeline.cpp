#include "clock/timeline.hpp"

#include "base/hash.hpp"
#include "clock/tempo_map.hpp"
#include "show/document.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace ghost::clock {
namespace {

constexpr double most_slew = 0.04;  ///< How much faster or slower than its source a frame may go, to catch up.
constexpr double unseen = 0.002;    ///< Seconds. Being set this far forward is no locate.
constexpr double arrived = 1e-4;    ///< Seconds.
constexpr double far_seconds = 0.2; ///< Timecode that is further off than this is elsewhere, and is jumped to.
constexpr double far_beats = 4;

struct Course {
    double value;
    bool located;
};

/// Moves by `step`, and on towards `target`: as far as goes unnoticed, or with `snap` all the way. `rate` is the units
/// in a second.
Course steer(double from, double step, double target, bool snap, double rate) {
    const double error = target - (from + step);
    if (snap) {
        return {target, std::abs(error) > unseen * rate || (target < from && step >= 0)};
    }
    const double reach = most_slew * std::abs(step);
    return {std::abs(error) <= reach ? target : from + step + std::copysign(reach, error), false};
}

} // namespace

Timeline::Timeline(const show::Settings& settings, double start)
    : fps_(settings.fps), free_{start}, reel_{start}, tempo_(settings.tempo) {
    const show::ClockSettings& clock = show::clock_settings(settings);
    const TempoMap map(tempo_, clock.tempo_map);
    tempo_hash_ = hash(std::as_bytes(std::span(clock.tempo_map)), std::bit_cast<std::uint64_t>(tempo_));
    frame_ = {.seconds = start,
              .delta = 1 / fps_,
              .beat = map.beat_at(start),
              .tempo = map.tempo_at(start),
              .beat_delta = map.tempo_at(start) / 60 / fps_,
              .beats_per_bar = clock.beats_per_bar};
}

void Timeline::retime(const show::Settings& settings) {
    Timeline fresh(settings, reel_.origin);
    const bool new_tempo = fresh.tempo_hash_ != tempo_hash_;
    if (frames_run_ == 0) {
        fresh.goal_ = goal_;
        fresh.frame_.seconds = goal_ ? frame_.seconds : fresh.frame_.seconds; // What the goal is counted from.
        fresh.taps_ = new_tempo ? Taps() : taps_;
        *this = fresh;
        return;
    }
    if (settings.fps != fps_) {
        free_ = {frame_.seconds};
        reel_ = {seconds_of(reel_)};
        fps_ = settings.fps;
    }
    frame_.beats_per_bar = fresh.frame_.beats_per_bar;
    if (new_tempo) {
        tempo_ = fresh.tempo_;
        tempo_hash_ = fresh.tempo_hash_;
        const TempoMap map(tempo_, show::clock_settings(settings).tempo_map);
        beat_origin_ = frame_.beat - map.beat_at(frame_.seconds);
        forget_taps();
        if (sync_.beat_source != Source::link && sync_.beat_source != Source::midi) {
            frame_.tempo = map.tempo_at(frame_.seconds);
        }
    }
}

double Timeline::seconds_of(const Count& count, double speed) const {
    return count.origin + (static_cast<double>(count.ticks) / fps_ * speed);
}

double Timeline::reel_after(std::int64_t ticks) const {
    return goal_ ? seconds_of(reel_) + (*goal_ - frame_.seconds)
                 : seconds_of({reel_.origin, reel_.ticks + (frames_run_ == 0 ? 0 : ticks)});
}

double Timeline::tap(double time) {
    taps_.tap(time);
    const double tempo = taps_.read(time).value_or(Reading{}).rate * 60;
    if (tempo != 0 && (sync_.beat_source == Source::system || sync_.beat_source == Source::tap)) {
        frame_.tempo = tempo;
        frame_.source = is_timecode(frame_.source) ? frame_.source : Source::tap;
        sync_.beat_source = Source::tap;
    }
    return tempo;
}

void Timeline::forget_taps() {
    taps_ = {};
    left_tempo_ = 0;
}

void Timeline::foresee(const Readings& readings) {
    if (goal_) {
        return;
    }
    Timeline first = *this;
    frame_ = first.advance(1, readings);
    sync_ = first.sync_;
}

const graph::Frame& Timeline::advance(std::int64_t ticks, const Readings& readings) {
    constexpr double longest_step = 0.25; // Seconds. After a longer gap, simulations go on rather than catch up.
    static const show::ClockSettings defaults;
    const show::ClockSettings& settings = readings.settings != nullptr ? *readings.settings : defaults;
    const TempoMap map(tempo_, settings.tempo_map);
    const bool first = frames_run_ == 0;
    ticks = first ? 0 : ticks;
    const bool resumed = std::exchange(interrupted_, !readings.time) && readings.time;
    Move move{readings, settings, map, frame_, ticks, static_cast<double>(ticks) / fps_, first || resumed};
    reel_ = goal_ ? Count{reel_after(ticks)} : Count{reel_.origin, reel_.ticks + ticks};
    free_.ticks += ticks;

    move_position(move);
    move_beat(move);

    frame_.source = move.timecode ? frame_.source : sync_.beat_source;
    sync_.locked = move.locked && frame_.source != Source::system;
    sync_.link_peers = readings.link_peers;
    if (first) {
        frame_.beat_delta = frame_.tempo / 60 / fps_;
    } else {
        frame_.delta = std::min(move.seconds, std::max(longest_step, 1 / fps_));
        frame_.locates += move.located ? 1 : 0;
    }
    frame_.index = frames_run_++;
    return frame_;
}

bool Timeline::awaits(const Move& move, const Input& input, bool stood) const {
    return input.unheard && (move.readings.starting || stood) && frames_run_ != 0;
}

void Timeline::move_position(Move& move) {
    const Readings& readings = move.readings;
    if (goal_ || (!readings.attends_timecode && free_speed_ != 1)) {
        free_ = goal_ ? Count{*goal_} : Count{frame_.seconds, move.ticks};
        free_speed_ = 1;
        move.snapped = move.located = std::exchange(goal_, std::nullopt).has_value();
    }
    const Source led = frame_.source;
    const bool awaited =
        is_timecode(led) && awaits(move, led == Source::ltc ? readings.ltc : readings.mtc, sync_.speed == 0);
    if (readings.ltc.reading) {
        follow_timecode(move, Source::ltc, *readings.ltc.reading);
    } else if (readings.mtc.reading && (!awaited || led != Source::ltc)) {
        follow_timecode(move, Source::mtc, *readings.mtc.reading);
    } else {
        const bool holds = awaited ? sync_.speed == 0 : readings.attends_timecode && move.settings.hold;
        if (holds) {
            free_ = {move.snapped || frames_run_ == 0 ? free_.origin : frame_.seconds};
        }
        frame_.seconds = seconds_of(free_, free_speed_);
        sync_.speed = holds ? 0 : free_speed_;
        if (!move.settings.ltc && !move.settings.mtc) {
            frame_.timecode_rate = {};
            frame_.timecode_offset = 0;
        }
        move.timecode = awaited;
        move.locked = !awaited;
    }
}

void Timeline::follow_timecode(Move& move, Source source, const Reading& reading) {
    const auto& settings = source == Source::ltc ? move.settings.ltc : move.settings.mtc;
    frame_.timecode_offset = settings ? settings->offset_seconds(reading.format) : 0;
    const double day = seconds_per_day(reading.format);
    const double speed = reading.stopped ? 0 : reading.rate;
    const double expected = move.before.seconds + (speed * move.seconds);
    // Running through midnight is no jump. Otherwise the day is the one that puts it at most 12 hours before the start.
    double target = reading.value - frame_.timecode_offset;
    const double nearest = target + (day * std::round((expected - target) / day));
    const bool far = std::abs(nearest - expected) > far_seconds;
    if (far) {
        target = reading.value - (day * std::floor((reading.value + unseen) / day)) - frame_.timecode_offset;
        target += target < -day / 2 ? day : 0;
    } else {
        target = nearest;
    }
    move.snapped |= far || move.cut || reading.jumped || speed == 0 || sync_.speed == 0;
    const Course course = steer(move.before.seconds, speed * move.seconds, target, move.snapped, 1);
    frame_.seconds = course.value;
    frame_.source = source;
    frame_.timecode_rate = reading.format;
    sync_.speed = speed;
    free_ = {frame_.seconds};
    free_speed_ = speed > 0.8 && speed < 1.25 ? speed : 1; // A shuttle is not kept up.
    move.timecode = true;
    move.located |= course.located;
    move.locked = reading.settled && std::abs(target - course.value) < arrived;
}

void Timeline::move_beat(Move& move) {
    using Beat = show::ClockSettings::Beat;
    const Readings& readings = move.readings;
    const Beat pinned = move.settings.beat;
    if (pinned == Beat::automatic && move.timecode) {
        follow_map(move);
        return;
    }
    for (const auto& [source, pin, input] :
         {std::tuple(Source::link, Beat::link, &readings.link), std::tuple(Source::midi, Beat::midi, &readings.midi)}) {
        const bool stood = frame_.beat_delta == 0;
        if (input->reading && (pinned == Beat::automatic || pinned == pin)) {
            follow_beat(move, source, *input->reading);
            return;
        }
        if (sync_.beat_source == source && awaits(move, *input, stood)) {
            follow_beat(move, source, {.rate = frame_.tempo / 60, .stopped = stood});
            return;
        }
    }
    if (auto tapped = taps_.read(readings.time.value_or(0))) {
        tapped->quantum = readings.time ? tapped->quantum : 0;
        follow_beat(move, Source::tap, *tapped);
    } else if (left_tempo_ != 0 && (move.settings.link || move.settings.midi) && (move.timecode || !move.located)) {
        follow_beat(move, Source::system, {.rate = left_tempo_ / 60, .settled = true});
    } else {
        follow_map(move);
    }
}

/// A reading with no quantum gives only a tempo.
void Timeline::follow_beat(Move& move, Source source, const Reading& reading) {
    const double rate = reading.rate != 0 ? reading.rate : frame_.tempo / 60;
    const double step = reading.stopped ? 0 : rate * move.seconds;
    const double expected = move.before.beat + step;
    double target = reading.jumped ? reading.value : expected;
    if (!reading.jumped && !reading.stopped && reading.quantum != 0) {
        const double behind = (expected - reading.value) / reading.quantum;
        target = reading.value + (reading.quantum * (move.cut ? std::ceil(behind) : std::round(behind)));
    }
    const Course course = steer(move.before.beat, step, target, reading.jumped || move.cut, rate);
    frame_.beat = course.value;
    frame_.beat_delta = course.located ? step : course.value - move.before.beat;
    left_tempo_ = frame_.tempo = source == Source::system ? left_tempo_ : rate * 60;
    beat_origin_ = frame_.beat - move.map.beat_at(frame_.seconds);
    sync_.beat_source = source;
    move.located |= course.located;
    move.locked &= reading.settled && std::abs(target - course.value) < arrived * rate;
}

void Timeline::follow_map(Move& move) {
    const double from = move.before.beat;
    const double mapped = move.map.beat_at(frame_.seconds);
    const double ran = sync_.speed * move.seconds;
    const double step = std::max(mapped - move.map.beat_at(frame_.seconds - ran), 0.0);
    frame_.tempo = move.map.tempo_at(frame_.seconds);
    if (move.timecode) {
        const bool backwards = sync_.speed < 0;
        const bool turned = std::exchange(reversed_, backwards) && !backwards;
        const bool snap = backwards ? move.cut : move.snapped || turned || std::abs(mapped - from - step) > far_beats;
        const Course course = steer(from, step, mapped, snap, frame_.tempo / 60);
        frame_.beat = course.value;
        beat_origin_ = frame_.beat - mapped;
        move.located |= course.located;
        move.locked &= backwards || std::abs(beat_origin_) < arrived * frame_.tempo / 60;
    } else {
        beat_origin_ = move.snapped ? 0 : beat_origin_;
        frame_.beat = move.snapped || frames_run_ == 0 ? mapped : std::max(beat_origin_ + mapped, from);
    }
    frame_.beat_delta = move.located ? step : frame_.beat - from;
    left_tempo_ = 0;
    sync_.beat_source = move.timecode ? frame_.source : Source::system;
}

} // namespace ghost::clock
