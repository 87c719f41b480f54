#include "clock/timeline.hpp"

#include "show/document.hpp"

#include <algorithm>

namespace ghost::clock {

Timeline::Timeline(const show::Settings& settings, double start)
    : frame_{0, start, 1 / settings.fps, start * (settings.tempo / 60), settings.tempo}, fps_(settings.fps),
      tick_origin_(start) {}

void Timeline::retime(const show::Settings& settings) {
    if (frames_run_ == 0) {
        *this = Timeline(settings, tick_origin_);
    }
    if (settings.fps != fps_) {
        fps_ = settings.fps;
        tick_origin_ = frame_.seconds;
        tick_ = 0;
    }
    if (settings.tempo != frame_.tempo) {
        frame_.tempo = settings.tempo;
        beat_origin_ = frame_.beat - (frame_.seconds * (settings.tempo / 60));
    }
}

const graph::Frame& Timeline::advance(std::int64_t ticks) {
    constexpr double longest_step = 0.25; // Seconds. After a longer gap, simulations go on rather than catch up.
    if (frames_run_ != 0) {
        tick_ += ticks;
        frame_.seconds = tick_origin_ + (static_cast<double>(tick_) / fps_);
        frame_.delta = std::min(static_cast<double>(ticks) / fps_, std::max(longest_step, 1 / fps_));
        frame_.beat = beat_origin_ + (frame_.seconds * (frame_.tempo / 60));
    }
    frame_.index = frames_run_++;
    return frame_;
}

} // namespace ghost::clock
