#include "base/error.hpp"
#include "nodes/audio/family.hpp"

namespace ghost::nodes::sound {
namespace {

constexpr Integer most_bands = 4096;

std::span<const float> spectrum_on(const Context& context, Wire wire, Integer size) {
    if (size < audio::Fft::smallest || size > audio::longest_window ||
        !std::has_single_bit(static_cast<std::size_t>(size))) {
        fail("size must be a power of two from {} to {}, not {}", audio::Fft::smallest, audio::longest_window, size);
    }
    return mix_on(context, wire).spectrum(size);
}

/// The RMS between two places, in bins. Bin k reaches from k - 0.5 to k + 0.5.
float level_between(std::span<const float> amplitudes, double low, double high) {
    double power = 0;
    for (auto bin = static_cast<std::size_t>(std::lround(low)); bin < amplitudes.size(); ++bin) {
        const auto middle = static_cast<double>(bin);
        const double share = std::min(high, middle + 0.5) - std::max(low, middle - 0.5);
        if (share <= 0) {
            break;
        }
        power += share * amplitudes[bin] * amplitudes[bin];
    }
    return std::sqrt(static_cast<float>(power) * audio::Fft::power_scale);
}

/// Gives out `target(0)` to `target(count - 1)`, smoothed.
void follow_all(const Context& context, Out<double> out, Integer count, double attack, double release, Scale scale,
                auto&& target) {
    const Follower follow(context, attack, release);
    const bool smooths = attack > 0 || release > 0;
    const std::span values = context.states<float>(smooths ? count : 0);
    out.fill(count,
             [&](std::size_t at) { return scaled(smooths ? follow(values[at], target(at)) : target(at), scale); });
}

} // namespace

void add_spectra(Registry& registry) {
    using pin::number;
    constexpr Pin size_pin = pin::integer("size", 2048)
                                 .limit(audio::Fft::smallest, audio::longest_window)
                                 .doc("Samples in the FFT: a power of two");
    registry.add(node("audio.spectrum", "The amplitude at each frequency. `audio.texture` gives it as an image.",
                      {sound_pin, size_pin, attack_pin(0), release_pin(0), scale_pin},
                      {number("out").doc("`size` / 2 bins; bin k is at k × 48,000 / `size` Hz")},
                      [](Context& context, Wire wire, Integer size, double attack, double release, Scale scale,
                         Out<double> out) {
                          const std::span amplitudes = spectrum_on(context, wire, size);
                          follow_all(context, out, std::ssize(amplitudes), attack, release, scale,
                                     [&](std::size_t bin) { return amplitudes[bin]; });
                      })
                     .every_frame());
    registry.add(
        node("audio.bands", "The RMS level in bands that each span as many octaves.",
             {sound_pin, pin::integer("count", 8).limit(0, most_bands), number("low", 40).range(20, 20000).doc("Hertz"),
              number("high", 16000).range(20, 20000), attack_pin(0.01), release_pin(0.15), scale_pin, size_pin},
             {number("out").doc("The lowest first")},
             [](Context& context, Wire wire, Integer count, double low, double high, double attack, double release,
                Scale scale, Integer size, Out<double> out) {
                 if (count > most_bands) {
                     fail("{} bands are over the limit of {}", count, most_bands);
                 }
                 const std::span amplitudes = spectrum_on(context, wire, size);
                 low = bounded(low, 1, audio::sample_rate);
                 const double ratio =
                     std::pow(bounded(high, low, audio::sample_rate) / low, 1 / static_cast<double>(count));
                 double edge = low * static_cast<double>(size) / audio::sample_rate;
                 follow_all(context, out, std::max<Integer>(count, 0), attack, release, scale, [&](std::size_t) {
                     const double from = std::exchange(edge, edge * ratio);
                     return level_between(amplitudes, from, edge);
                 });
             })
            .every_frame());
}

} // namespace ghost::nodes::sound
