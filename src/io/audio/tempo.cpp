#include "io/audio/tempo.hpp"

#include <numeric>
#include <utility>

namespace ghost::audio {

void TempoTracker::take(const Hop& hop) {
    constexpr float step = 60 / static_cast<float>(steps_a_minute); // Seconds.
    constexpr float nothing = 1e-12F; // What is smaller would decay into denormal numbers, which are slow.
    float rise = 0;
    for (std::size_t band = 0; band < hop.size(); ++band) {
        const float root = std::sqrt(hop[band]); // Between loudness, which hears only the bass, and decibels.
        rise += std::max(root - std::exchange(roots_[band], root), 0.0F);
    }
    mean_ = mean_ + rise < nothing ? 0 : mean_ + ((rise - mean_) * step);
    std::ranges::copy_backward(std::span(rises_).first(lags - 1), rises_.end());
    const float latest = rises_[0] = ((rise - mean_) * 0.6F) + (std::abs(rises_[1]) < nothing ? 0 : rises_[1] * 0.4F);
    for (int lag = 0; lag < lags; ++lag) {
        correlation_[lag] += ((latest * rises_[lag]) - correlation_[lag]) * (step / 5);
    }
    recent_ =
        recent_ + correlation_[0] < nothing ? 0 : std::max(recent_ + (((latest * latest) - recent_) * step), nothing);
    if (correlation_[0] < nothing) {
        correlation_ = {};
    }
}

double TempoTracker::correlation_at(double lag) const {
    const auto whole = static_cast<int>(lag);
    const double part = lag - whole;
    const double a = correlation_[whole - 1];
    const double b = correlation_[whole];
    const double c = correlation_[whole + 1];
    const double d = correlation_[whole + 2];
    // Catmull-Rom, so that a peak can lie between two lags.
    return b - baseline_ +
           (0.5 * part * (c - a + (part * ((2 * a) - (5 * b) + (4 * c) - d + (part * ((3 * (b - c)) + d - a))))));
}

double TempoTracker::score(double period) const {
    double sum = 0;
    for (int beat = 1; beat <= beats_compared; ++beat) {
        sum += correlation_at(beat * period);
    }
    return sum / beats_compared;
}

void TempoTracker::estimate(double low, double high) {
    baseline_ = std::reduce(correlation_.begin(), correlation_.end(), 0.0) / lags;
    const double shortest = steps_a_minute / high;
    const double longest = steps_a_minute / low;
    const auto best_of = [&](double from, double to, double spacing) {
        std::pair best{-1e300, 0.0};
        from = std::max(from, shortest);
        for (int index = 0; from + (index * spacing) <= std::min(to, longest); ++index) {
            best = std::max(best, {score(from + (index * spacing)), from + (index * spacing)});
        }
        return best.second;
    };
    double period = best_of(shortest, longest, 0.25);
    // What repeats on every beat also repeats on every second and third. It is the faster tempo if the beats between
    // are nearly as strong.
    for (const int times : {2, 3, 2}) {
        const double shorter = period / times;
        if (shorter >= shortest - 0.25 && correlation_at(shorter) + correlation_at(period + shorter) >
                                              0.65 * (correlation_at(period) + correlation_at(2 * period))) {
            period = shorter;
        }
    }
    period = best_of(period - 0.5, period + 0.5, 0.02);
    const double energy = correlation_[0];
    result_.confidence =
        energy == 0 ? 0 : std::clamp(score(period) / energy, 0.0, 1.0) * std::min(2.5 * recent_ / energy, 1.0);
    if (result_.confidence > 0.15) {
        result_.tempo = steps_a_minute / period;
    }
}

TempoTracker::Result TempoTracker::listen(Mix& mix, double low, double high) {
    constexpr std::int64_t steps_between_estimates = 16;
    const std::int64_t end = hop_at(mix.head()) + 1;
    // After a jump the tempo is most likely the same, so all that has been learnt stays.
    next_ = next_ > end ? end : std::max(next_, end - most_hops);
    for (; next_ < end; ++next_) {
        if (next_ % hops_a_step == 0) {
            take(mix.hop(next_));
        }
        if (next_ % (hops_a_step * steps_between_estimates) == 0) {
            estimate(low, high);
        }
    }
    return result_;
}

} // namespace ghost::audio
