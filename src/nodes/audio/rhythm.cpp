#include "io/audio/onsets.hpp"
#include "io/audio/tempo.hpp"
#include "nodes/audio/family.hpp"

namespace ghost::nodes::sound {

using audio::OnsetDetector;
using audio::TempoTracker;
using pin::number;

void add_rhythm(Registry& registry) {
    registry.add(node("audio.onset", "Fires when a note or a hit begins.",
                      {sound_pin, number("low", 30).range(20, 20000).doc("Hertz. A kick drum is below about 150"),
                       number("high", 16000).range(20, 20000),
                       number("threshold", 4).range(2, 30).doc("The `strength` that fires it"),
                       number("gap", 0.05).range(0, 1).doc("The least seconds between two")},
                      {pin::trigger("out"),
                       number("strength").doc("How far the sound rose above its recent peaks, however loud it is")},
                      [](Context& context, OnsetDetector& detector, Wire wire, double low, double high,
                         double threshold, double gap) {
                          const auto [onset, strength] =
                              detector.listen(mix_on(context, wire), context.frame->delta, {low, high, threshold, gap});
                          return std::tuple(onset, strength);
                      })
                     .every_frame());

    constexpr double slowest = TempoTracker::slowest;
    constexpr double fastest = TempoTracker::fastest;
    registry.add(node("audio.tempo", "Estimates the tempo of music, from about five seconds of it.",
                      {sound_pin, number("low", 65).limit(slowest, fastest).doc("The slowest tempo to consider"),
                       number("high", 190).limit(slowest, fastest)},
                      {number("tempo").doc("Beats a minute: the last that was found, and the show's until then"),
                       number("confidence").doc("From 0 to 1")},
                      [](Context& context, TempoTracker& tracker, Wire wire, double low, double high) {
                          audio::Mix& mix = mix_on(context, wire);
                          low = bounded(low, slowest, fastest);
                          const auto [tempo, confidence] = tracker.listen(mix, low, bounded(high, low, fastest));
                          return std::tuple(tempo == 0 ? context.frame->tempo : tempo,
                                            mix.terms.empty() ? 0 : confidence);
                      })
                     .every_frame());
}

} // namespace ghost::nodes::sound
