#include "engine/guard/qualities.hpp"

#include "image/compositor.hpp"
#include "show/document.hpp"

namespace ghost::engine {

std::span<const StepOwner> step_owners() {
    constexpr float side = 0.8F;
    static constexpr auto owners = std::to_array<StepOwner>({
        {guard::Step::shadows_pcf, [](const image::Work& work) { return work.soft_share; },
         [](image::Quality& quality) { quality.economies.shadows_pcf = true; },
         [](const image::Compositor&) { return false; }},
        {guard::Step::render_scale_80, [](const image::Work& work) { return work.moving ? 1 - (side * side) : 0; },
         [](image::Quality& quality) { quality.moving_scale *= side; }, [](const image::Compositor&) { return false; }},
        {guard::Step::emergency_present, [](const image::Work& work) { return std::min(work.post_share, 1.0F); },
         [](image::Quality& quality) { quality.sheds = true; },
         [](const image::Compositor& images) { return !images.sheds(); }},
    });
    return owners;
}

image::Quality quality_of(guard::Preset preset) {
    const float scale = guard::settings_of(preset).scale;
    return {
        .scale = std::max(scale, 1.0F), .moving_scale = std::min(scale, 1.0F), .preset = std::to_underlying(preset)};
}

image::Quality full_quality(const show::Settings& settings) {
    return quality_of(std::max(guard::preset_of(settings.guard.preset), guard::Preset::balanced));
}

} // namespace ghost::engine
