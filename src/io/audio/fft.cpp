#include "io/audio/fft.hpp"

#include <kissfft/kiss_fftr.h>

#include <numbers>

namespace ghost::audio {

void Fft::transform(std::span<const Stereo> samples, Stereo mix, std::span<float> amplitudes) {
    const std::size_t size = samples.size();
    Plan& plan = plans_[rank_of(size)];
    if (!plan.state) {
        plan.in.resize(size);
        plan.out.resize(size + 2);
        plan.window.resize(size);
        const auto length = static_cast<double>(size);
        for (double at = 0; float& weight : plan.window) {
            const double angle = 2 * std::numbers::pi * at++ / length;
            weight = static_cast<float>((0.42 - (0.5 * std::cos(angle)) + (0.08 * std::cos(2 * angle))) * 2 /
                                        (0.42 * length));
        }
        plan.state = {kiss_fftr_alloc(static_cast<int>(size), 0, nullptr, nullptr), std::free};
    }
    for (std::size_t at = 0; at < size; ++at) {
        plan.in[at] = ((samples[at].left * mix.left) + (samples[at].right * mix.right)) * plan.window[at];
    }
    kiss_fftr(plan.state.get(), plan.in.data(), reinterpret_cast<kiss_fft_cpx*>(plan.out.data()));
    for (const float* bin = plan.out.data(); float& amplitude : amplitudes) {
        amplitude = std::sqrt((bin[0] * bin[0]) + (bin[1] * bin[1]));
        bin += 2;
    }
    ++transforms_;
}

} // namespace ghost::audio
