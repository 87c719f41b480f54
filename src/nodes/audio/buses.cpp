#include "nodes/audio/family.hpp"

#include <numbers>

namespace ghost::nodes::sound {
namespace {

/// Panning turns the other side down, and leaves the middle at full level.
Stereo gain_of(double gain, double pan) {
    gain = std::isnan(gain) ? 0 : std::clamp(gain, -1000.0, 1000.0);
    const auto side = [gain](double away) {
        return static_cast<float>(away > 0 ? gain * std::sin((1 - std::min(away, 1.0)) * std::numbers::pi / 2) : gain);
    };
    return {side(pan), side(-pan)};
}

NodeType bus(std::string_view name, std::string_view doc, bool audible) {
    return node(
        name, doc,
        {pin::sound("sounds").may_be_empty().doc("A wire or a list of wires"),
         pin::number("gain", 1).range(0, 2).doc("A factor. This and the next two have one for all, or one each"),
         pin::number("pan").range(-1, 1).doc("From left to right"), pin::boolean("mute")},
        {pin::sound("out")},
        [audible](Context& context, In<Wire> wires, In<double> gains, In<double> pans, In<bool> mutes) {
            auto& sound = context.local<audio::Sound>(sounds_of(context), context.key, audible);
            sound.mix.terms.clear();
            const bool whole = gains.size() != 0 && pans.size() != 0 && mutes.size() != 0;
            for (std::size_t index = 0; whole && index < wires.size(); ++index) {
                sound.mix.add(mix_on(context, wires[index]),
                              mutes[index] ? Stereo{} : gain_of(gains[index], pans[index]));
            }
            return sound.renew();
        });
}

} // namespace

void add_buses(Registry& registry) {
    registry.add(bus("audio.bus", "Mixes sounds.", false));
    registry.add(bus("audio.output", "Mixes sounds and plays them on the show's output device.", true));
}

} // namespace ghost::nodes::sound
