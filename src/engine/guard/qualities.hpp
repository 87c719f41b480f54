#pragma once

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

/// A feature's part in the ladder. A step without an owner saves nothing, and is passed over.
struct StepOwner {
    guard::Step step;
    float (*saves)(const image::Work& work); ///< The share of that work's time.
    void (*take)(image::Quality& quality);
    bool (*idle)(const image::Compositor& images); ///< Whether, once taken, it has nothing left to act on.
};

std::span<const StepOwner> step_owners();

image::Quality quality_of(guard::Preset preset);

/// For what has no budget: a preset counts only where it raises the quality.
image::Quality full_quality(const show::Settings& settings);

} // namespace ghost::engine
