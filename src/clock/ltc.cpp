#include "clock/ltc.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace ghost::clock {

using enum TimecodeRate;

int LtcRuns::add(const LtcFrame& frame) {
    const bool joins = run_ != 0 && follows(frame);
    run_ = joins ? std::min(run_ + 1, 1 << 30) : 1;
    if (joins) {
        drop_ = frame.label.drop;
        highest_ = std::max(highest_, frame.label.frames);
        if (found_ != none &&
            (!exists(frame.label, found_) || (counted_ != 0 && counted_ != labels_per_second(found_)))) {
            found_ = none;
        }
        time_frames(frame.end - last_.end);
    } else if (frame.start - last_.end > 1) { // It may be another tape.
        counted_ = 0;
    }
    last_ = frame;
    return run_;
}

bool LtcRuns::follows(const LtcFrame& frame) {
    const double length = frame.end - frame.start;
    if (frame.reverse != last_.reverse || frame.label.drop != last_.label.drop ||
        std::abs(frame.end - last_.end - length) > length / 4) {
        return false;
    }
    const Timecode& earlier = frame.reverse ? frame.label : last_.label;
    const Timecode& later = frame.reverse ? last_.label : frame.label;
    const int labels = later.seconds == earlier.seconds ? 30 : earlier.frames + 1;
    const TimecodeRate rate = later.drop ? fps_29_97_drop : (labels == 24 ? fps_24 : (labels == 25 ? fps_25 : fps_30));
    if (!exists(earlier, rate) || label_of(frame_number(earlier, rate) + 1, rate) != later) {
        return false;
    }
    counted_ = later.seconds == earlier.seconds ? counted_ : labels;
    return true;
}

void LtcRuns::time_frames(double seconds) {
    constexpr double stretch = 0.25;       // Seconds. One part in a thousand is then 12 samples at 48 kHz.
    constexpr int stretches_to_change = 8; // So that varispeed can pass through the speed of another rate.
    shortest_ = timed_frames_ == 0 ? seconds : std::min(shortest_, seconds);
    longest_ = timed_frames_++ == 0 ? seconds : std::max(longest_, seconds);
    timed_seconds_ += seconds;
    // Noise moves the edges, and then it takes longer to be sure.
    if (timed_seconds_ < std::clamp((longest_ - shortest_) / 0.00025, stretch, 1.0)) {
        return;
    }
    const double measured = std::exchange(timed_frames_, 0) / std::exchange(timed_seconds_, 0);
    const int highest = std::exchange(highest_, 0);
    counted_ = highest < counted_ ? counted_ : 0;
    TimecodeRate match = none;
    for (const TimecodeRate rate : {fps_23_976, fps_24, fps_25, fps_29_97, fps_30}) {
        if (std::abs((measured / frames_per_second(rate)) - 1) < 0.0005 && highest < labels_per_second(rate) &&
            (counted_ == 0 || counted_ == labels_per_second(rate))) {
            match = rate;
        }
    }
    streak_ = std::exchange(timed_, match) == match ? std::min(streak_ + 1, stretches_to_change) : 1;
    if (match != none && (found_ == none || streak_ == stretches_to_change)) {
        found_ = match;
    } else if (found_ == none && counted_ != 0) {
        found_ = counted_ == 24 ? fps_24 : (counted_ == 25 ? fps_25 : fps_30);
    }
}

TimecodeRate LtcRuns::format() const { return drop_ ? fps_29_97_drop : (stated_ != none ? stated_ : found_); }

Fix fix_at_end(const LtcFrame& frame, TimecodeRate format) {
    const double length = 1 / frames_per_second(format);
    return {.seconds = seconds_of(frame.label, format) + (frame.reverse ? 0 : length),
            .time = frame.end,
            .format = format,
            .speed = (frame.reverse ? -length : length) / (frame.end - frame.start)};
}

void LtcFollower::hear(const LtcFrame& frame, double time, double now) {
    const int run = runs_.add(frame);
    trouble_ = (trouble_ * 0.97) + (run == 1 ? 1 : 0);
    broken_ |= run == 1;
    if (run == 1 || runs_.format() == none || !exists(frame.label, runs_.format())) {
        return;
    }
    Fix fix = fix_at_end(frame, runs_.format());
    fix.time = time;
    fix.arrived = now;
    fix.after_break = broken_;
    // In a bad signal two frames can go wrong in the same way.
    if (run >= 4 || trouble_ < 3.5 || lead_.expects(fix)) {
        lead_.follow(fix);
        broken_ = false;
    }
}

} // namespace ghost::clock
