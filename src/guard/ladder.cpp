#include "guard/ladder.hpp"

namespace ghost::guard {
namespace {

constexpr std::array<PresetSettings, show::render_presets.size()> presets{{{0.75F}, {1}, {1.5F}, {2}}};

std::size_t place(Preset preset) { return std::to_underlying(preset) - std::to_underlying(Preset::eco); }

} // namespace

Steps ladder_of(std::span<const std::string> names) {
    Steps ladder;
    for (const std::string& name : names) {
        ladder.push_back(static_cast<Step>(std::ranges::find(show::guard_steps, name) - show::guard_steps.begin()));
    }
    while (names.empty() && !ladder.full()) {
        ladder.push_back(static_cast<Step>(ladder.size()));
    }
    return ladder;
}

std::string_view name(Preset preset) { return show::render_presets[place(preset)]; }

PresetSettings settings_of(Preset preset) { return presets[place(preset)]; }

Preset preset_of(std::string_view name) {
    const auto* found = std::ranges::find(show::render_presets, name);
    return found == show::render_presets.end()
               ? Preset::balanced
               : static_cast<Preset>(found - show::render_presets.begin() + std::to_underlying(Preset::eco));
}

} // namespace ghost::guard
