#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace ghost::audio {

/// Samples a second, of every device and of every sound on a wire.
constexpr int sample_rate = 48000;

/// The nearest whole number of samples. NaN gives 0, and what is beyond 300 years gives that.
inline std::int64_t samples_in(double seconds) {
    return std::isnan(seconds) ? 0 : std::llround(std::clamp(seconds, -1e10, 1e10) * sample_rate);
}

inline double seconds_of(std::int64_t samples) { return static_cast<double>(samples) / sample_rate; }

/// How far back from a frame's time analysis may look, in samples.
constexpr std::int64_t longest_window = 16384;

/// One sample of each side, with full scale at 1; or a gain for each.
struct Stereo {
    float left = 0;
    float right = 0;

    bool operator==(const Stereo&) const = default;
    friend Stereo operator+(Stereo a, Stereo b) { return {a.left + b.left, a.right + b.right}; }
    friend Stereo operator-(Stereo a, Stereo b) { return {a.left - b.left, a.right - b.right}; }
    friend Stereo operator*(Stereo a, Stereo b) { return {a.left * b.left, a.right * b.right}; }
    friend Stereo operator*(Stereo a, float b) { return {a.left * b, a.right * b}; }
};

} // namespace ghost::audio
