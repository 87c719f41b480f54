#pragma once

#include "gpu/label.hpp"
#include "guard/ladder.hpp"
#include "image/quality.hpp"

namespace ghost::show {
struct Settings;
} // namespace ghost::show

namespace ghost::image {
class Compositor;
} // namespace ghost::image

/// What PerfGuard's steps and presets mean for drawing.
namespace ghost::engine {

/// A feature's part in the ladder.
struct StepOwner {
    guard::Step step;
    float (*saves)(const image::Work& work, gpu::Label pass); ///< The share of that pass's time.
    void (*take)(image::Quality& quality);
    bool (*idle)(const image::Compositor& images); ///< Whether, once taken, it has nothing left to act on.
};

std::span<const StepOwner> step_owners();

inline bool is_of_scene(gpu::Label pass) { return pass.name().starts_with("scene."); }

image::Quality quality_of(guard::Preset preset);

/// For what has no budget: a preset counts only where it raises the quality.
image::Quality full_quality(const show::Settings& settings);

} // namespace ghost::engine
