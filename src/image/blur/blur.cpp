#include "image/blur/blur.hpp"

#include "gpu/gpu.hpp"
#include "image/blur/constants.h"
#include "shaders/blur_enlarge.hpp"
#include "shaders/blur_line.hpp"
#include "shaders/blur_reduce.hpp"

#include <algorithm>
#include <array>
#include <climits>
#include <cmath>
#include <numbers>
#include <utility>

namespace ghost::image {
namespace {

using namespace blur;

/// Sigma spans at least this many cells, and under half as many again. What the grid gets wrong falls about with the
/// cube of it, and is at most 0.7% of an impulse's peak here.
constexpr double least_cells = 2;
/// Cells of two pixels are the most lopsided, and keep to that error only from this sigma on.
constexpr double least_reduced = 4.8;
constexpr double cut_off = 3.7; ///< In sigmas. The Gaussian is down to 0.1% there.
/// Beyond it, even the largest image is the mean of its corners.
constexpr double most_sigma = 1e7;
constexpr int most_factor = tile_pixels / 2;

const gpu::Label label("blur");

Gaussian gaussian_of(double sigma, int most = INT_MAX) {
    const int radius = std::min(static_cast<int>(sigma * cut_off), most);
    const double falloff = radius == 0 ? 0 : -0.5 * std::numbers::log2e / (sigma * sigma);
    double sum = 0;
    for (int distance = -radius; distance <= radius; ++distance) {
        sum += std::exp2(falloff * distance * distance);
    }
    return {radius, static_cast<float>(1 / sum), static_cast<float>(falloff)};
}

Size size_of(int width, int height) { return {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)}; }
ivec2 sides_of(Size size) { return {static_cast<int>(size.width), static_cast<int>(size.height)}; }

void blur_along(gpu::Gpu& gpu, gpu::Image source, gpu::Image target, ivec2 along, Gaussian gaussian) {
    const Size size = gpu.spec(target).size;
    gpu::Pass pass = gpu.pass(label);
    pass.dispatch(gpu.pipeline(shaders::blur_line),
                  gpu::cover(along.x == 0 ? size : Size{size.height, size.width}, {line_lanes, line_runs * line_run}),
                  LineConstants{pass.read(source), pass.write(target), along, gaussian});
}

/// An image filtered down. It reaches past the image, as far as the first cells that hold nothing but its edge.
struct Cells {
    gpu::Image texels; ///< Laid out as filters.glsl says.
    int first = 0;     ///< Along each side.
    ivec2 count{};
    ivec2 to_a_tile{};
};

/// The source's pixels are numbered from `first`, which is not above 0.
Cells reduce(gpu::Gpu& gpu, gpu::Image source, int first, int factor) {
    Cells cells{.first = -((factor - 2 - first) / factor) - 2,
                .to_a_tile = {tile_pixels / factor, std::clamp(tile_pixels / 4 / factor, 2, reduced_rows)}};
    const auto count_for = [&](std::uint32_t pixels) {
        const int last = first + static_cast<int>(pixels) - 1;
        return ((last + factor - 1) / factor) + 2 - cells.first;
    };
    const auto texels_for = [](int count, int to_a_tile) {
        const int counted = count + 2;
        return counted + (2 * (counted / to_a_tile)) + std::min(counted % to_a_tile, 2) - 4;
    };
    const Size size = gpu.spec(source).size;
    cells.count = {count_for(size.width), count_for(size.height)};
    const ivec2 texels{texels_for(cells.count.x, cells.to_a_tile.x), texels_for(cells.count.y, cells.to_a_tile.y)};
    cells.texels = gpu.transient_image({size_of(texels.x, texels.y)});

    const int corner = ((cells.first - 1) * factor) - first;
    gpu::Pass pass = gpu.pass(label);
    pass.dispatch(
        gpu.pipeline(shaders::blur_reduce),
        gpu::cover(size_of(cells.count.x + 2, cells.count.y + 2), size_of(cells.to_a_tile.x, cells.to_a_tile.y)),
        ReduceConstants{pass.read(source),
                        pass.write(cells.texels),
                        sides_of(size),
                        texels,
                        {corner, corner},
                        cells.to_a_tile,
                        factor});
    return cells;
}

void enlarge(gpu::Gpu& gpu, const Cells& cells, gpu::Image target, int factor, Gaussian gaussian) {
    const int side = std::min(tile_pixels, tile_cells * factor);
    const Size size = gpu.spec(target).size;
    gpu::Pass pass = gpu.pass(label);
    pass.dispatch(gpu.pipeline(shaders::blur_enlarge), gpu::cover(size, size_of(side, side)),
                  EnlargeConstants{pass.read(cells.texels), pass.write(target), sides_of(gpu.spec(cells.texels).size),
                                   sides_of(size), cells.to_a_tile, cells.first, cells.count, factor, side, gaussian});
}

void blur_over_cells(gpu::Gpu& gpu, gpu::Image source, gpu::Image target, double sigma) {
    // Spline filters in a row make the spline filter of the whole factor.
    int first = 0;
    int factor = 1;
    while (sigma / factor >= 1.5 * least_cells * most_factor) {
        Cells cells = reduce(gpu, source, first, most_factor / 2);
        first = std::exchange(cells.first, 0);
        factor *= most_factor / 2;
        source = gpu.transient_image({size_of(cells.count.x, cells.count.y)});
        enlarge(gpu, cells, source, 1, gaussian_of(0));
    }
    const int last_factor = std::min(static_cast<int>(sigma / factor / least_cells), most_factor);
    factor *= last_factor;
    // The filters on the way down and up each blur by a variance of (factor² - 1) / 4 already.
    const double rest = (sigma * sigma) - (((static_cast<double>(factor) * factor) - 1) / 2);
    enlarge(gpu, reduce(gpu, source, first, last_factor), target, factor,
            gaussian_of(std::sqrt(rest) / factor, most_radius));
}

} // namespace

bool Blur::ready(gpu::Gpu& gpu) {
    // All three, so that an animated sigma never meets one that is not built.
    const std::array pipelines{gpu.pipeline(shaders::blur_reduce), gpu.pipeline(shaders::blur_enlarge),
                               gpu.pipeline(shaders::blur_line)};
    return std::ranges::all_of(pipelines, [&](gpu::Pipeline pipeline) { return gpu.ready(pipeline); });
}

void Blur::paint(gpu::Gpu& gpu, std::span<const Picture> inputs, const Picture& target) {
    const double pixels = sigma > 0 ? std::min(sigma * target.scale, most_sigma) : 0;
    const gpu::Image source = inputs[0].image;
    if (inputs[0].size != target.size) { // Not wired.
        gpu.clear(label, target.image);
    } else if (pixels >= least_reduced) {
        blur_over_cells(gpu, source, target.image, pixels);
    } else if (const Gaussian gaussian = gaussian_of(pixels); gaussian.radius == 0) {
        blur_along(gpu, source, target.image, {0, 1}, gaussian);
    } else {
        const gpu::Image across = gpu.transient_image({target.size});
        blur_along(gpu, source, across, {1, 0}, gaussian);
        blur_along(gpu, across, target.image, {0, 1}, gaussian);
    }
}

} // namespace ghost::image
