#include "io/audio/sinc.hpp"

#include <cstring>
#include <numbers>

namespace ghost::audio {

Sinc::Sinc(double step) : reach_(2 * static_cast<int>(std::ceil(12 * std::max(step, 1.0)))) {
    constexpr double beta = 8.8;
    const double cutoff = 1 / std::max(step, 1.0);
    const double scale = cutoff / std::cyl_bessel_i(0, beta);
    weights_.reserve(std::size_t{phases + 1} * 2 * reach_);
    for (int phase = 0; phase <= phases; ++phase) {
        for (int tap = 1 - reach_; tap <= reach_; ++tap) {
            const double distance = tap - (static_cast<double>(phase) / phases);
            const double angle = std::numbers::pi * cutoff * distance;
            const double window = std::cyl_bessel_i(0, beta * std::sqrt(1 - std::pow(distance / reach_, 2)));
            const auto weight = static_cast<float>(scale * window * (angle == 0 ? 1 : std::sin(angle) / angle));
            weights_.push_back({weight, weight});
        }
    }
}

Stereo Sinc::at(const Stereo* samples, double place) const {
    using Pair = float __attribute__((vector_size(2 * sizeof(Stereo))));
    const auto load = [](const Stereo* from) {
        Pair pair;
        std::memcpy(&pair, from, sizeof pair);
        return pair;
    };
    const auto fine = static_cast<std::int64_t>(place * phases);
    const std::ptrdiff_t taps = std::ptrdiff_t{2} * reach_;
    const Stereo* row = &weights_[(fine % phases) * taps];
    const Stereo* first = samples + (fine / phases) + 1 - reach_;
    Pair below{};
    Pair above{};
    for (std::ptrdiff_t tap = 0; tap < taps; tap += 2) {
        below += load(first + tap) * load(row + tap);
        above += load(first + tap) * load(row + taps + tap);
    }
    const Pair sum = below + ((above - below) * static_cast<float>((place * phases) - static_cast<double>(fine)));
    return {sum[0] + sum[2], sum[1] + sum[3]};
}

} // namespace ghost::audio
