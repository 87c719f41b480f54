#include "engine/guard/rehearser.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace ghost::engine {
namespace {

/// The first are still of the last size, or have caches to fill.
constexpr std::uint32_t ignored_frames = 4;
constexpr std::uint32_t timed_frames = 3;

} // namespace

void Rehearser::observe(double ms, double room_ms, double least_pixels_ms) {
    if (++frames_ <= ignored_frames) {
        return;
    }
    least_ms_ = frames_ == ignored_frames + 1 ? ms : std::min(least_ms_, ms); // Spikes only add.
    if (frames_ < ignored_frames + timed_frames) {
        return;
    }
    frames_ = 0;
    const Point now{share_ * share_, least_ms_};
    const std::optional<Point> before = std::exchange(last_, now);
    const double mean_slope = now.ms / now.pixels;
    const double measured =
        before ? std::min((now.ms - before->ms) / (now.pixels - before->pixels), mean_slope) : mean_slope;
    // A small picture leaves a large GPU partly idle, which hides what more pixels cost.
    const double slope = std::max({measured, least_pixels_ms, 0.0});
    const double affordable = now.pixels + ((room_ms - now.ms) / std::max(1.5 * slope, 1e-9));
    if (now.ms > 0 && now.pixels < 1 && affordable > 1.5 * now.pixels && (!before || before->pixels < now.pixels)) {
        share_ = static_cast<float>(std::sqrt(std::min(affordable, 1.0)));
    } else if (now.ms > 0 && !before) {
        share_ /= 2;
    } else {
        const Point larger = before && before->pixels > now.pixels ? *before : now;
        predicted_ms_ = larger.ms + (slope * (1 - larger.pixels));
    }
}

} // namespace ghost::engine
