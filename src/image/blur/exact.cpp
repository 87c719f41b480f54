#include "image/blur/exact.hpp"

#include "base/parallel.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ghost::image {
namespace {

/// Blurs from row to row, and returns the transpose.
std::vector<float> blur_and_turn(std::span<const float> values, Size size, std::span<const double> weights) {
    const std::size_t stride = values.size() / size.height;
    const std::size_t channels = stride / size.width;
    const std::size_t radius = weights.size() / 2;
    std::vector<float> turned(values.size());
    parallel_for(size.height, 8, [&](std::size_t begin, std::size_t end) {
        for (std::size_t y = begin; y < end; ++y) {
            std::vector<double> shares(size.height);
            for (std::size_t tap = 0; tap < weights.size(); ++tap) {
                shares[std::clamp(y + tap, radius, radius + size.height - 1) - radius] += weights[tap];
            }
            std::vector<double> sums(stride);
            for (std::size_t row = 0; row < size.height; ++row) {
                if (const double share = shares[row]; share != 0) {
                    for (std::size_t at = 0; at < stride; ++at) {
                        sums[at] += share * values[(row * stride) + at];
                    }
                }
            }
            for (std::size_t at = 0; at < stride; ++at) {
                turned[(((at / channels * size.height) + y) * channels) + (at % channels)] =
                    static_cast<float>(sums[at]);
            }
        }
    });
    return turned;
}

} // namespace

std::vector<float> exact_blur(std::span<const float> values, Size size, double sigma) {
    const auto radius = static_cast<int>(sigma * 6); // The tails beyond hold 2e-9.
    std::vector<double> weights;
    for (int distance = -radius; distance <= radius; ++distance) {
        weights.push_back(distance == 0 ? 1 : std::exp(-0.5 * std::pow(distance / sigma, 2)));
    }
    const double sum = std::reduce(weights.begin(), weights.end());
    for (double& weight : weights) {
        weight /= sum;
    }
    return blur_and_turn(blur_and_turn(values, size, weights), {size.height, size.width}, weights);
}

} // namespace ghost::image
