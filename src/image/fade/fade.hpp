#pragma once

#include "image/painter.hpp"

namespace ghost::image {

/// Starts the pipeline of `fade`, and says whether it is built.
bool can_fade(gpu::Gpu& gpu);

/// Records a mix of two images into a third. All have one size.
void fade(gpu::Gpu& gpu, gpu::Image from, gpu::Image to, double progress, gpu::Image target);

} // namespace ghost::image
