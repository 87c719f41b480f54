#pragma once

#include "io/audio/mix.hpp"

namespace ghost::audio {

/// Estimates the tempo from a running autocorrelation of how much the bands rise, which forgets over about five
/// seconds. It is plain bytes, zero at first, to serve as a node's state.
class TempoTracker {
public:
    static constexpr double slowest = 50; ///< Beats a minute.
    static constexpr double fastest = 300;

    struct Result {
        double tempo;      ///< The last that was found, or 0.
        double confidence; ///< From 0 to 1: how much of the sound repeats at that tempo.
    };

    /// Takes in what the sound has had since the last call, and looks between two tempos within the limits.
    Result listen(Mix& mix, double low, double high);

private:
    static constexpr int hops_a_step = 2;
    static constexpr double steps_a_minute = 60.0 * sample_rate / (hop_length * hops_a_step);
    static constexpr int beats_compared = 4;
    static constexpr int lags = 456; ///< Those beats at the slowest tempo, and room to interpolate.

    void take(const Hop& hop);
    void estimate(double low, double high);
    double correlation_at(double lag) const;
    /// The mean correlation at whole numbers of a period.
    double score(double period) const;

    std::int64_t next_; ///< The hop that is due.
    Result result_;
    double baseline_;               ///< The correlation at every lag alike, as a swell in the level gives.
    Hop roots_;                     ///< Of the last step's amplitudes.
    float mean_;                    ///< Of the rise.
    float recent_;                  ///< As `correlation_[0]`, over a shorter time.
    std::array<float, lags> rises_; ///< Less their mean, the latest first.
    std::array<float, lags> correlation_;
};

} // namespace ghost::audio
