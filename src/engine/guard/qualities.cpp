#include "engine/guard/qualities.hpp"

#include "image/compositor.hpp"
#include "scene/shading/shading.hpp"
#include "show/document.hpp"

namespace ghost::engine {
namespace {

using guard::Step;
using image::Economies;

constexpr auto never_idle = [](const image::Compositor&) { return false; };

/// For a step that saves about this percentage of the passes with one label.
template <bool Economies::* economy, const gpu::Label& label, int percent>
constexpr StepOwner scene_step(Step step) {
    return {
        step,
        [](const image::Work& work, gpu::Label pass) { return work.moving && pass == label ? percent / 100.0F : 0; },
        [](image::Quality& quality) { quality.economies.*economy = true; }, never_idle};
}

} // namespace

std::span<const StepOwner> step_owners() {
    constexpr float side = 0.8F;
    static constexpr auto owners = std::to_array<StepOwner>({
        scene_step<&Economies::gi_low, scene::Gatherer::label, 55>(Step::gi_low),
        scene_step<&Economies::reflections_screen, scene::Indirect::mirror_label, 50>(Step::reflections_screen),
        scene_step<&Economies::ao_horizon, scene::Shading::traced_occlusion_label, 25>(Step::ao_horizon),
        scene_step<&Economies::clouds_quarter, scene::Air::clouds_label, 70>(Step::clouds_quarter),
        {Step::shadows_pcf,
         [](const image::Work& work, gpu::Label pass) { return pass == scene::Shading::label ? work.soft_share : 0; },
         [](image::Quality& quality) { quality.economies.shadows_pcf = true; }, never_idle},
        {Step::render_scale_80, [](const image::Work& work, gpu::Label) { return work.moving ? 1 - (side * side) : 0; },
         [](image::Quality& quality) { quality.moving_scale *= side; }, never_idle},
        scene_step<&Economies::splats_off, scene::Surfels::label, 99>(Step::splats_off),
        {Step::emergency_present,
         [](const image::Work& work, gpu::Label pass) {
             return is_of_scene(pass) ? 0 : std::min(work.post_share, 1.0F);
         },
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
