#include "io/audio/onsets.hpp"

namespace ghost::audio {

float OnsetDetector::take(const Hop& hop, const Options& options) {
    constexpr float silence = 1e-4F;
    constexpr std::int64_t run_up = 12; // Hops that it takes to learn the peaks.
    float rise = 0;
    float bands = 0;
    for (std::size_t band = 0; band < hop.size(); ++band) {
        const float level = 20 * std::log10(1 + (hop[band] / silence));
        // About how many decibels noise wanders by in this band. Within that a peak falls slowly, and after a hit fast.
        const float wander = 7 / std::sqrt(static_cast<float>(hop_edges[band + 1] - hop_edges[band]));
        const float left_behind = std::max(peaks_[band] - recent_[2][band] - 1 - (1.4F * wander), 0.0F);
        peaks_[band] = std::max(recent_[2][band], peaks_[band] - (0.15F * (1 + left_behind)));
        recent_[2][band] = recent_[1][band];
        recent_[1][band] = recent_[0][band];
        recent_[0][band] = level;
        if ((hop_edges[band + 1] - 0.5) * hop_bin_hertz > options.low &&
            (hop_edges[band] - 0.5) * hop_bin_hertz < options.high) {
            rise += std::max(level - peaks_[band] - wander, 0.0F);
            ++bands;
        }
    }
    return ++taken_ <= run_up || bands == 0 ? 0 : rise / std::sqrt(bands);
}

OnsetDetector::Result OnsetDetector::listen(Mix& mix, double delta, const Options& options) {
    const std::int64_t end = hop_at(mix.head()) + 1;
    std::int64_t first_to_fire = next_;
    if (taken_ == 0 || next_ > end || next_ < end - most_hops) {
        *this = {};
        next_ = end - most_hops;
        quiet_ = INT32_MAX;
        first_to_fire = hop_at(mix.head() - samples_in(delta)) + 1;
    }
    Result result;
    for (; next_ < end; ++next_) {
        const double rise = take(mix.hop(next_), options);
        const bool fires = rise > options.threshold && high_ == 0 && seconds_of(quiet_ * hop_length) >= options.gap;
        high_ = rise > options.threshold * (high_ == 0 ? 1 : 0.5) ? 1 : 0;
        quiet_ = fires ? 1 : quiet_ + 1;
        if (next_ >= first_to_fire) {
            result = {result.onset || fires, std::max(result.strength, rise)};
        }
    }
    return result;
}

} // namespace ghost::audio
