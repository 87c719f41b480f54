#include "video/reel.hpp"

#include <algorithm>
#include <cmath>

namespace ghost::video {
namespace {

/// Seconds. More than any rounding of a time, and far less than a frame.
constexpr double nudge = 1e-4;

double nudged(double phase, bool backward) { return phase + (backward ? -nudge : nudge); }

/// What is a hair short of a whole period counts as that period.
double wrap(double value, double period) {
    return period > 0 ? std::clamp(value - (std::floor((value / period) + 1e-9) * period), 0.0, period) : 0;
}

} // namespace

Reel::Reel(const Clip& clip, double start, double end, double fps, Mode mode)
    : clip_(&clip), unit_(clip.files.empty() ? 1 : 1 / fps), mode_(mode), first_(frame_at(start + nudge)),
      last_(end > std::max(start, 0.0) ? std::max(frame_at(end - nudge), first_) : clip.frames() - 1) {}

std::uint32_t Reel::frame_at(double seconds) const {
    const auto later = std::upper_bound(clip_->times.begin() + 1, clip_->times.end() - 1, seconds / unit_);
    return static_cast<std::uint32_t>(later - clip_->times.begin() - 1);
}

double Reel::lap() const {
    const double ends = (time(first_ + 1) - time(first_)) + (time(last_ + 1) - time(last_));
    return mode_ == Mode::bounce && first_ != last_ ? span() - (ends / 2) : span();
}

double Reel::place(double phase) const {
    if (mode_ != Mode::bounce) {
        return start() + (mode_ == Mode::loop ? wrap(phase, span()) : std::clamp(phase, 0.0, span()));
    }
    const double along = wrap(phase, 2 * lap());
    return along < span() ? start() + along : std::max(time(last_) - (along - span()), start());
}

std::uint32_t Reel::frame(double phase, bool backward) const {
    return std::clamp(frame_at(place(nudged(phase, backward))), first_, last_);
}

double Reel::passes(double phase, bool backward) const {
    const double count = std::floor(nudged(phase, backward) / lap());
    return mode_ == Mode::once ? std::clamp(count, -1.0, 1.0) : count;
}

void Reel::list(double phase, double step, std::size_t count, std::uint32_t stride,
                std::vector<std::uint32_t>& frames) const {
    const std::size_t end = frames.size() + std::min<std::size_t>(count, last_ - first_ + 1);
    const double most_steps = 4.0 * static_cast<double>(count); // Some frames may last far longer than others.
    for (int steps = 0; steps < most_steps && frames.size() < end; ++steps) {
        std::uint32_t index = frame(phase + (steps * step), std::signbit(step));
        index -= index == last_ ? 0 : (index - first_) % stride;
        if (!std::ranges::contains(frames, index)) {
            frames.push_back(index);
        }
    }
}

} // namespace ghost::video
