#include "clock/tracker.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace ghost::clock {
namespace {

constexpr double wander = 1e-12; ///< The variance that a crystal's rate gains each second: 1 ppm for each root second.
constexpr double least_jitter = 5e-5;

constexpr double squared(double x) { return x * x; }

} // namespace

void Tracker::start(double value, double time, double rate, double doubt) {
    period_ = 1 / rate;
    period_variance_ = squared(doubt * period_);
    move_to(value, time);
}

void Tracker::move_to(double value, double time) {
    value_ = value;
    time_ = time;
    time_variance_ = noise_;
    covariance_ = lean_ = last_error_ = 0;
    strays_ = 0;
}

double Tracker::variance_at(double value) const {
    const double step = value - value_;
    const double span = std::abs(step * period_);
    return time_variance_ + (step * ((2 * covariance_) + (step * period_variance_))) +
           (wander * span * span * span / 3);
}

void Tracker::observe(double value, double time) {
    const double step = value - value_;
    const double span = std::abs(step * period_);
    const double error = time - time_of(value);
    double variance = variance_at(value);

    // Differences between errors measure the jitter even while the line is wrong.
    const double change = std::min(squared(error - std::exchange(last_error_, error)) / 2, 9 * noise_);
    noise_ = std::max(noise_ + ((change - noise_) / 64), squared(least_jitter));
    if (squared(error) > std::max(squared(6) * (variance + noise_), squared(0.008))) {
        stray({value, time, error});
        return;
    }
    strays_ = 0;
    covariance_ += step * period_variance_;
    period_variance_ += wander * span * squared(period_);

    lean_ += (error - lean_) / 8; // Of jitter alone, this has a fifteenth of the variance.
    if (squared(lean_) > squared(7) * ((noise_ / 15) + variance)) {
        variance += squared(2 * lean_);
        period_variance_ += squared(lean_ * period_ / std::max(0.25, 4 * span));
        lean_ = 0;
    }

    const double time_gain = variance / (variance + noise_);
    const double period_gain = covariance_ / (variance + noise_);
    time_ = time_of(value) + (time_gain * error);
    value_ = value;
    // Points that arrive in a bunch must not bring the period to 0.
    period_ *= std::max(1 + (period_gain * error / period_), 0.25);
    period_variance_ -= period_gain * covariance_;
    covariance_ *= 1 - time_gain;
    time_variance_ = variance * (1 - time_gain);
}

/// A few such points were only held up on the way. If they go on, they are the new line.
void Tracker::stray(const Point& point) {
    if (strays_++ == 0) {
        first_stray_ = point;
    }
    const double span = point.time - first_stray_.time;
    if (strays_ < 3 || span < 0.1) {
        return;
    }
    const double measured = (point.value - first_stray_.value) / span;
    const double blur = std::sqrt(2 * noise_);
    if (std::abs(point.error - first_stray_.error) > 3 * blur && measured * period_ > 0) {
        start(point.value, point.time, measured, 2 * blur / span);
    } else {
        start(point.value, point.time, rate(), 0.002);
    }
}

double Tracker::rate_doubt() const { return std::sqrt(period_variance_) / std::abs(period_); }

double Tracker::spread(double value) const { return std::sqrt(variance_at(value) + noise_); }

bool Tracker::settled() const { return strays_ == 0 && time_variance_ < std::max(squared(1.8e-4), noise_ / 48); }

} // namespace ghost::clock
