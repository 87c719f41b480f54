#include "engine/screenshot.hpp"

#include "io/png.hpp"

#include <fmt/format.h>
#include <glm/common.hpp>
#include <glm/gtc/color_space.hpp>

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

namespace ghost::engine {
namespace {

/// Averages the light of each 2×2 square, weighted by alpha. An odd side repeats its last pixel.
std::vector<std::byte> halve(std::span<const std::byte> pixels, Size from, Size to) {
    constexpr std::size_t levels = 8192;
    static const auto tables = [] {
        std::pair<std::array<float, 256>, std::array<std::byte, levels + 1>> made{};
        for (std::size_t code = 0; code < made.first.size(); ++code) {
            made.first[code] = glm::convertSRGBToLinear(glm::vec3(static_cast<float>(code) / 255)).r;
        }
        for (std::size_t level = 0; level <= levels; ++level) {
            made.second[level] = static_cast<std::byte>(
                std::lround(glm::convertLinearToSRGB(glm::vec3(static_cast<float>(level) / levels), 2.4F).r * 255));
        }
        return made;
    }();
    const auto& [light_of, code_of] = tables;
    std::vector<std::byte> halved;
    halved.reserve(to.area() * 4);
    for (std::uint32_t y = 0; y < to.height; ++y) {
        for (std::uint32_t x = 0; x < to.width; ++x) {
            glm::vec4 sum(0);
            for (std::uint32_t corner = 0; corner < 4; ++corner) {
                const std::size_t row = std::min((2 * y) + (corner / 2), from.height - 1);
                const auto* pixel = reinterpret_cast<const std::uint8_t*>(
                    &pixels[((row * from.width) + std::min((2 * x) + (corner % 2), from.width - 1)) * 4]);
                sum += glm::vec4(light_of[pixel[0]], light_of[pixel[1]], light_of[pixel[2]], 1) *
                       static_cast<float>(pixel[3]);
            }
            const glm::uvec3 light((glm::vec3(sum) * (levels / std::max(sum.a, 1.0F))) + 0.5F);
            halved.insert(halved.end(), {code_of[light.r], code_of[light.g], code_of[light.b],
                                         static_cast<std::byte>((sum.a + 2) / 4)});
        }
    }
    return halved;
}

} // namespace

Reply Screenshot::reply(std::int64_t longest_side, std::size_t most_bytes) const {
    std::span<const std::byte> bytes = pixels.wait();
    std::vector<std::byte> halved;
    for (Size now = size;;) {
        if (std::cmp_less_equal(std::max(now.width, now.height), longest_side)) {
            if (std::string png = io::encode_png(bytes, now, alpha); png.size() <= most_bytes || now.area() == 1) {
                return {fmt::format(R"({{"frame":{},"width":{},"height":{},"full_width":{},"full_height":{}}})", frame,
                                    now.width, now.height, size.width, size.height),
                        std::move(png)};
            }
        }
        const Size half{(now.width + 1) / 2, (now.height + 1) / 2};
        bytes = halved = halve(bytes, std::exchange(now, half), half);
    }
}

} // namespace ghost::engine
