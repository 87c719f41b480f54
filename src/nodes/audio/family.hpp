#pragma once

#include "graph/declare.hpp"
#include "io/audio/sounds.hpp"
#include "nodes/services.hpp"

/// What the audio nodes share.
namespace ghost::nodes::sound {

using namespace graph;
using audio::Stereo;
using audio::Wire;

void add_sources(Registry& registry);
void add_buses(Registry& registry);
void add_levels(Registry& registry);
void add_spectra(Registry& registry);
void add_texture(Registry& registry);
void add_rhythm(Registry& registry);

inline audio::Sounds& sounds_of(const Context& context) { return *context.services->sounds; }
inline audio::Mix& mix_on(const Context& context, Wire wire) { return sounds_of(context).find(wire); }

/// NaN gives `low`.
inline double bounded(double value, double low, double high) { return value > low ? std::min(value, high) : low; }

constexpr double silence_db = -120;

inline double decibels(double amplitude) { return std::max(20 * std::log10(amplitude), silence_db); }

enum class Scale : std::uint8_t { linear, decibels, meter };
inline constexpr std::array<std::string_view, 3> scale_names{"linear", "decibels", "meter"};

inline double scaled(double amplitude, Scale scale) {
    return scale == Scale::linear     ? amplitude
           : scale == Scale::decibels ? decibels(amplitude)
                                      : std::clamp(1 + (decibels(amplitude) / 60), 0.0, 1.0);
}

/// Moves values towards their targets, with one time constant for rising and one for falling.
class Follower {
public:
    /// A node without state starts at its targets, so make this before asking for any.
    Follower(const Context& context, double attack, double release)
        : rise_(share(context, attack)), fall_(share(context, release)) {}

    float operator()(float& value, float target) const {
        value = target + ((value - target) * (target > value ? rise_ : fall_));
        return value = value < 1e-20F ? 0 : value; // Denormal numbers are slow.
    }

private:
    /// How much of the gap is left after this frame.
    static float share(const Context& context, double seconds) {
        return seconds > 0 && !context.state_bytes->empty()
                   ? static_cast<float>(std::exp(-context.frame->delta / seconds))
                   : 0;
    }

    float rise_;
    float fall_;
};

constexpr Pin sound_pin = pin::sound("sound");
constexpr Pin scale_pin = pin::choice("scale", scale_names).doc("On `meter`, 0 is -60 dB and 1 is full scale");

constexpr Pin attack_pin(double seconds) {
    return pin::number("attack", seconds).range(0, 1).doc("Seconds to rise by 63% of a step");
}
constexpr Pin release_pin(double seconds) {
    return pin::number("release", seconds).range(0, 2).doc("Seconds to fall by 63% of a step");
}

} // namespace ghost::nodes::sound
