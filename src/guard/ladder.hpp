#pragma once

#include "guard/few.hpp"
#include "show/guard_names.hpp"

#include <span>
#include <string>
#include <utility>

/// The ways in which a show's quality can be lowered or raised.
namespace ghost::guard {

/// As show::guard_steps names them.
enum class Step : std::uint8_t {
    gi_low,
    reflections_screen,
    ao_horizon,
    clouds_quarter,
    shadows_pcf,
    render_scale_80,
    splats_off,
    emergency_present,
};
constexpr std::size_t step_count = show::guard_steps.size();
using Steps = Few<Step, step_count>;

constexpr std::string_view name(Step step) { return show::guard_steps[std::to_underlying(step)]; }

/// The steps with these names, which have been checked, or all of them in their usual order if there are none.
Steps ladder_of(std::span<const std::string> names);

/// Counted from `balanced`, which changes nothing.
enum class Preset : std::int8_t { eco = -1, balanced, high, ultra };

/// All that a preset sets.
struct PresetSettings {
    float scale; ///< Of each side of what is drawn. Above 1 it is supersampling.
};

std::string_view name(Preset preset);
PresetSettings settings_of(Preset preset);
/// `balanced` for a name that is no preset's.
Preset preset_of(std::string_view name);

} // namespace ghost::guard
