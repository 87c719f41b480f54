#include "clock/beat_followers.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace ghost::clock {
namespace {

constexpr std::uint8_t song_position = 0xf2;
constexpr std::uint8_t timing_clock = 0xf8;
constexpr std::uint8_t start = 0xfa;
constexpr std::uint8_t resume = 0xfb; ///< "Continue".
constexpr std::uint8_t stop = 0xfc;

constexpr double ticks_per_beat = 24;
constexpr double fastest = 2000 / 60.0; ///< Beats a second. Ticks that come faster were held up on the way.

} // namespace

bool BeatClockFollower::takes(std::span<const std::uint8_t> message) {
    return message.size() == 1 ? std::ranges::contains(std::array{timing_clock, start, resume, stop}, message[0])
                               : message.size() == 3 && message[0] == song_position && (message[1] | message[2]) < 0x80;
}

void BeatClockFollower::hear(std::span<const std::uint8_t> message, double time, double bar) {
    const std::uint8_t status = message[0];
    if (status == timing_clock) {
        tick(time);
    } else if (status == start || (status == resume && !playing_)) {
        song_tick_ = status == start ? 0 : song_tick_;
        cued_ = true;
    } else if (status == stop) {
        playing_ = cued_ = false;
        lead_.rest = song_tick_.value_or(0) / ticks_per_beat;
        lead_.heard = lead_.rests_from = time;
    } else if (status == song_position) {
        song_tick_ = 6 * (message[1] + (128 * message[2])); // It counts sixteenth notes.
        lead_.rest = *song_tick_ / ticks_per_beat;
        cued_ |= playing_;
        lead_.jumps += playing_ ? 0 : 1;
    }
    lead_.quantum = song_tick_ ? bar : 1 / ticks_per_beat;
}

void BeatClockFollower::tick(double time) {
    const double before = ticks_;
    track(time);
    const bool starts = std::exchange(cued_, false);
    playing_ |= starts;
    if (playing_ && song_tick_) {
        *song_tick_ += starts ? 0 : ticks_ - before - 1;
        lead_.origin = (ticks_ - (*song_tick_)++) / ticks_per_beat;
        lead_.jumps += starts ? 1 : 0;
    }
    if (lead_.tracker.started() && lead_.tracker.rate() > fastest) {
        lead_.tracker = {};
        believed_ = false;
    }
    // A song that starts is not kept waiting for a better tempo.
    believed_ |= lead_.tracker.started() && (lead_.tracker.rate_doubt() < 0.0025 || (song_tick_ && run_ > 12));
    if (believed_ && playing_) {
        lead_.heard = time;
        lead_.rests_from = 0;
    } else if (starts && song_tick_) {
        lead_.rest = (*song_tick_ - 1) / ticks_per_beat;
    }
}

void BeatClockFollower::track(double time) {
    constexpr double silence = 0.3; // Seconds: over a tick at 9 beats a minute.
    Tracker& tracker = lead_.tracker;
    const double gap = time - std::exchange(last_tick_, time);
    run_ = gap > silence ? 1 : run_ + 1;
    ++ticks_;
    if (!tracker.started()) {
        if (run_ > 1 && gap > 0.002) {
            tracker.start(ticks_ / ticks_per_beat, time, 1 / (gap * ticks_per_beat), 1);
        }
    } else if (run_ > 1) {
        tracker.observe(ticks_ / ticks_per_beat, time);
    } else if (playing_ && !cued_) { // The ticks went on unheard.
        ticks_ = std::round(tracker.value_at(time) * ticks_per_beat);
        tracker.observe(ticks_ / ticks_per_beat, time);
    } else {
        tracker.start(ticks_ / ticks_per_beat, time, tracker.rate(), 0.01);
    }
}

void LinkFollower::hear(double beat, double tempo, double quantum, double time) {
    Tracker& tracker = lead_.tracker;
    const double rate = tempo / 60;
    if (std::exchange(lead_.stated_rate, rate) != rate || std::abs(time - tracker.time_of(beat)) > 0.02) {
        tracker.start(beat, time, rate, 1e-4);
    } else {
        tracker.observe(beat, time);
    }
    lead_.quantum = quantum;
    lead_.heard = time;
}

} // namespace ghost::clock
