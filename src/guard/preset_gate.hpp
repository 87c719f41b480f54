#pragma once

#include "guard/policy.hpp"

namespace ghost::guard {

/// Lets a costlier preset take effect only once the frames before it show that it is affordable. Plain bytes, and all
/// zeros at first.
struct PresetGate {
    static constexpr double most_share = 1.3; ///< Of the budget.
    static constexpr std::uint32_t frames_to_judge = 5;

    Preset active = Preset::balanced;
    Preset wanted = Preset::balanced;
    std::uint32_t frames_left = 0; ///< Until the verdict.
    double predicted_ms = 0;       ///< For the one that is wanted: the least so far, since spikes only add.
    double budget_ms = 0;          ///< That it was held against.

    bool operator==(const PresetGate&) const = default;
    bool pending() const { return frames_left > 0; }
    bool refused() const { return !pending() && wanted != active; }

    /// Asking again for one that was refused tries it again only if the budget has changed. Without `checked`, any
    /// preset takes effect at once.
    void ask(Preset preset, double budget, bool checked) {
        if (preset <= active || !checked) {
            *this = {preset, preset};
        } else if (preset != wanted || budget != budget_ms) {
            *this = {active, preset, frames_to_judge, 0, budget};
        }
    }

    /// While pending, for each frame that was drawn with the policy's present state. `apart_ms` is what the preset
    /// would cost in passes that the timing leaves out.
    void judge(const Policy& policy, const Timing& timing, double apart_ms = 0) {
        const double sides = settings_of(wanted).scale / settings_of(active).scale;
        const double ms = policy.predict(timing, sides * sides) + apart_ms;
        predicted_ms = frames_left == frames_to_judge ? ms : std::min(predicted_ms, ms);
        if (--frames_left == 0 && predicted_ms <= most_share * budget_ms) {
            active = wanted;
        }
    }
};

} // namespace ghost::guard
