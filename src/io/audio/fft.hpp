#pragma once

#include "io/audio/samples.hpp"

#include <array>
#include <bit>
#include <memory>
#include <span>
#include <vector>

struct kiss_fftr_state;

namespace ghost::audio {

/// Spectra through a Blackman window, as in WebAudio's analyser. It allocates only for a size that is new.
class Fft {
public:
    static constexpr int smallest = 256;
    static constexpr int sizes = 7; ///< Each twice the one before.
    /// The squares of a spectrum's amplitudes, summed and times this, are the mean square of the sound.
    static constexpr float power_scale = 0.42F * 0.42F / (2 * 0.3046F);

    /// The place of a size among them.
    static int rank_of(std::size_t size) { return std::countr_zero(size / smallest); }

    /// Fills `amplitudes`, which is half as long as `samples` at most, for the sides weighted by `mix`. A sine at the
    /// middle of a bin reads as its own amplitude.
    void transform(std::span<const Stereo> samples, Stereo mix, std::span<float> amplitudes);

    /// How many there have been.
    std::uint64_t transforms() const { return transforms_; }

private:
    struct Plan {
        std::unique_ptr<kiss_fftr_state, void (*)(void*)> state{nullptr, nullptr};
        std::vector<float> window;
        std::vector<float> in;
        std::vector<float> out;
    };

    std::array<Plan, sizes> plans_;
    std::uint64_t transforms_ = 0;
};

} // namespace ghost::audio
