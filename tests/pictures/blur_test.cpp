#include "gpu/gpu.hpp"
#include "image/blur/blur.hpp"
#include "image/blur/exact.hpp"
#include "support/program.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

namespace ghost::test {
namespace {

using Values = std::vector<float>; ///< Four to a pixel.

/// Eight bits are too few to see an error of 1%, so this reads what the painter itself wrote.
Values blurred(gpu::Gpu& gpu, const Values& values, Size size, double sigma) {
    const auto halves = std::make_shared<std::vector<_Float16>>(values.size());
    std::ranges::transform(values, halves->begin(), [](float value) { return static_cast<_Float16>(value); });
    const image::Picture source{{size}, gpu.create_image({size}, {std::as_bytes(std::span(*halves)), halves})};
    const image::Picture target{{size}, gpu.transient_image({size})};
    image::Blur blur;
    blur.sigma = sigma;
    blur.paint(gpu, {&source, 1}, target);
    const gpu::Readback readback = gpu.read_back(target.image);
    gpu.submit();
    gpu.destroy(source.image);
    const auto* result = reinterpret_cast<const _Float16*>(readback.wait().data());
    return {result, result + values.size()};
}

/// An impulse, a sharp corner, noise, and an impulse in a corner with a line along an edge: one in each channel.
Values hard_image(Size size, std::uint32_t seed) {
    std::mt19937 random(seed);
    const std::size_t spot_x = random() % size.width;
    const std::size_t spot_y = random() % size.height;
    Values values;
    for (std::size_t y = 0; y < size.height; ++y) {
        for (std::size_t x = 0; x < size.width; ++x) {
            values.insert(values.end(),
                          {x == spot_x && y == spot_y ? 60000.0F : 0.0F, x >= spot_x && y >= spot_y ? 1.0F : 0.0F,
                           static_cast<float>(random() % 2), x + y == 0 || x + 1 == size.width ? 1.0F : 0.0F});
        }
    }
    return values;
}

/// The largest error in any channel, as a share of that channel's exact peak.
double error_of(gpu::Gpu& gpu, Size size, double sigma, std::uint32_t seed) {
    const Values values = hard_image(size, seed);
    const Values exact = image::exact_blur(values, size, sigma);
    const Values drawn = blurred(gpu, values, size, sigma);
    double worst = 0;
    for (std::size_t channel = 0; channel < 4; ++channel) {
        float peak = 1e-6F;
        float error = 0;
        for (std::size_t at = channel; at < exact.size(); at += 4) {
            peak = std::max(peak, exact[at]);
            error = std::isnan(drawn[at]) ? INFINITY : std::max(error, std::abs(drawn[at] - exact[at]));
        }
        worst = std::max<double>(worst, error / peak);
    }
    return worst;
}

double light_of(int code) { return code <= 10 ? code / 255.0 / 12.92 : std::pow((code / 255.0 + 0.055) / 1.055, 2.4); }

TEST(Blur, IsWithinOnePercentOfExactAtEverySigmaAndSize) {
    gpu::Gpu gpu;
    // Each side of where the method or its grid changes, and then a sweep.
    std::vector<double> sigmas{0, 0.2, 0.3, 4.79, 4.8, 5.99, 6, 7.99, 8, 63.9, 64, 95.9, 96, 1540};
    for (int step = 0; step < 28; ++step) {
        sigmas.push_back(0.5 * std::pow(1.28, step));
    }
    constexpr std::array sizes{Size{1, 1}, Size{2, 67}, Size{129, 3}, Size{64, 64}, Size{17, 30}, Size{65, 48}};
    std::uint32_t seed = 0;
    double worst = 0;
    for (const double sigma : sigmas) {
        for (const Size size : {Size{151, 97}, sizes[++seed % sizes.size()]}) {
            const double error = error_of(gpu, size, sigma, seed);
            EXPECT_LT(error, 0.01) << "sigma " << sigma << " at " << size.width << "x" << size.height;
            worst = std::max(worst, error);
        }
    }
    EXPECT_LT(error_of(gpu, {517, 300}, 64, 1), 0.01);
    RecordProperty("worst", fmt::format("{:.4f}", worst));

    const Size size{40, 30};
    const Values values = hard_image(size, 1);
    EXPECT_EQ(blurred(gpu, values, size, NAN), values);
    EXPECT_EQ(blurred(gpu, values, size, -5), values);
    EXPECT_NEAR(blurred(gpu, values, size, INFINITY)[3], 0.75, 0.005); // Three corners of four.
}

TEST(Blur, WorksInLinearLightAndScalesWithThePicture) {
    const auto frames = render(Scratch(), R"({"ghostlight": 1, "size": [256, 64], "output": "blur", "nodes": {
        "half": {"type": "image.shapes", "inputs": {"shape": "rectangle", "position": [2, 0], "size": [4, 2]}},
        "blur": {"type": "image.blur", "inputs": {"image": {"from": "half"}, "sigma": 16}}}})",
                               1, {"--size", "128x32"});
    for (std::uint32_t x = 0; x < 128; ++x) {
        const double exact = 0.5 * std::erfc((63.5 - x) / (8 * std::numbers::sqrt2));
        EXPECT_NEAR(light_of(pixel(frames[0], x, x % 32)[0]), exact, 0.002 + (0.006 * exact)) << x;
    }
}

TEST(Bloom, GlowsWidelyAndSteadilyAroundAMovingSpark) {
    // A spark of 1.5 pixels moves a quarter of a pixel a frame.
    const auto frames = render(Scratch(), R"({"ghostlight": 1, "size": [256, 128], "output": "bloom", "nodes": {
        "time": {"type": "time.clock"},
        "x": {"type": "math.multiply", "inputs": {"a": {"from": "time.frame"}, "b": 0.001953125}},
        "at": {"type": "vector.join2", "inputs": {"x": {"from": "x"}, "y": {"from": "x"}}},
        "spark": {"type": "image.shapes", "inputs": {"position": {"from": "at"},
                  "size": [0.012, 0.012], "color": [3, 3, 3, 1]}},
        "bloom": {"type": "image.bloom", "inputs": {"image": {"from": "spark"}, "radius": 24, "intensity": 40,
                  "tint": [1, 1, 0, 1]}}}})",
                               8);
    std::vector<double> glows;
    for (const io::Picture& frame : frames) {
        double glow = 0; // Of a ring that stays clear of the spark's clipped centre.
        for (std::uint32_t y = 0; y < 128; ++y) {
            for (std::uint32_t x = 64; x < 192; ++x) {
                const double shift = 0.25 * static_cast<double>(glows.size());
                glow += std::hypot(x - 127.5 - shift, y - 63.5 + shift) > 20 ? light_of(pixel(frame, x, y)[0]) : 0;
            }
        }
        glows.push_back(glow);
    }
    const auto [least, most] = std::ranges::minmax(glows);
    EXPECT_LT(most / least, 1.05);
    RecordProperty("flicker", fmt::format("{:.4f}", most / least));
    EXPECT_GT(pixel(frames[0], 138, 64)[0], pixel(frames[0], 168, 64)[0]);
    EXPECT_GT(pixel(frames[0], 168, 64)[0], 10);
    EXPECT_EQ(pixel(frames[0], 138, 64)[2], 0);
    EXPECT_NEAR(pixel(frames[0], 138, 64)[0], pixel(frames[0], 127, 53)[0], 2);
}

TEST(Bloom, AddsOnlyTheLightAboveTheThreshold) {
    const auto frames = render(Scratch(), R"({"ghostlight": 1, "size": [129, 65], "output": "bloom", "nodes": {
        "greys": {"type": "image.shapes", "inputs": {"shape": "rectangle", "position": [[-0.5, 0], [0.5, 0]],
                  "size": [0.7, 0.7], "color": [[0.4, 0.4, 0.4, 1], [0.6, 0.6, 0.6, 1]]}},
        "bloom": {"type": "image.bloom", "inputs": {"image": {"from": "greys"}, "radius": 5, "knee": 0}}}})",
                               1, {"--alpha"});
    EXPECT_EQ(pixel(frames[0], 32, 32), (Rgba{102, 102, 102, 255}));
    EXPECT_EQ(pixel(frames[0], 32, 7)[3], 0);
    EXPECT_NEAR(light_of(pixel(frames[0], 96, 32)[0]), (2 * light_of(153)) - 0.214, 0.005); // 0.214 is 0.5 decoded.
    EXPECT_GT(pixel(frames[0], 96, 7)[3], 0);
}

} // namespace
} // namespace ghost::test
