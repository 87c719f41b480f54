#pragma once

#include "base/size.hpp"

#include <span>
#include <vector>

namespace ghost::image {

/// The Gaussian blur by its definition, to check Blur against: weights exp(-d² / 2σ²) at whole pixels that sum to 1,
/// with clamped edges. `values` holds rows of pixels, each of any number of channels. The time grows with sigma.
std::vector<float> exact_blur(std::span<const float> values, Size size, double sigma);

} // namespace ghost::image
