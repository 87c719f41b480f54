#pragma once

#include <array>
#include <string_view>

/// The names that a show's "guard" setting may use.
namespace ghost::show {

/// In their usual order.
constexpr auto guard_steps =
    std::to_array<std::string_view>({"gi_low", "reflections_screen", "ao_horizon", "clouds_quarter", "shadows_pcf",
                                     "render_scale_80", "splats_off", "emergency_present"});

/// The cheapest first.
constexpr auto render_presets = std::to_array<std::string_view>({"eco", "balanced", "high", "ultra"});

} // namespace ghost::show
