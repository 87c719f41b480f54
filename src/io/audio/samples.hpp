#pragma once

namespace ghost::audio {

/// Samples a second, of every device and of every sound on a wire.
constexpr int sample_rate = 48000;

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
