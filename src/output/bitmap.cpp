#include "output/bitmap.hpp"

#include "base/fit.hpp"
#include "io/picture_file.hpp"
#include "output/calibration.hpp"

#include <glm/glm.hpp>
#include <glm/gtc/color_space.hpp>
#include <glm/gtc/packing.hpp>

#include <cstring>
#include <span>

namespace ghost::output {
namespace {

/// The shaders' own functions.
namespace shared {

using namespace glm;
using passes::guesses;
using passes::Optics;
using passes::Tone;

struct Tracer {
    std::span<const Point> table;

    vec2 entry(int index) const { return table[index]; }

// NOLINTBEGIN: it is also GLSL
#include "output/optics.glsl"
    // NOLINTEND
};

} // namespace shared
} // namespace

Bitmap Bitmap::load(const std::filesystem::path& file) {
    const io::Picture picture = io::read_picture(file);
    Bitmap bitmap{picture.size, std::vector<std::byte>(picture.size.area() * 4)};
    const std::size_t stride = picture.depth / 2;
    for (std::size_t index = 0; index < picture.size.area(); ++index) {
        std::uint64_t word = 0;
        std::memcpy(&word, &picture.memory[index * stride], stride);
        glm::vec4 color =
            picture.depth == 16 ? glm::unpackUnorm4x16(word) : glm::unpackUnorm4x8(static_cast<std::uint32_t>(word));
        if (color.a < 1) {
            color = {glm::convertLinearToSRGB(glm::convertSRGBToLinear(glm::vec3(color)) * color.a, 2.4F), 1};
        }
        const std::uint32_t packed = glm::packUnorm4x8(color);
        std::memcpy(&bitmap.rgba8[index * 4], &packed, 4);
    }
    return bitmap;
}

glm::vec2 Bitmap::zoom(Size canvas) const {
    if (rgba8.empty()) {
        return glm::vec2(1);
    }
    const Size fitted = fit_inside(size, canvas);
    return glm::vec2(canvas.width, canvas.height) / glm::vec2(fitted.width, fitted.height);
}

glm::vec3 Bitmap::at(glm::vec2 uv, glm::vec2 zoom) const {
    uv = (uv - 0.5F) * zoom;
    if (rgba8.empty() || std::max(std::abs(uv.x), std::abs(uv.y)) > 0.501F) {
        return glm::vec3(0);
    }
    const glm::vec2 pixels(size.width, size.height);
    const glm::vec2 place = glm::clamp(((uv + 0.5F) * pixels) - 0.5F, glm::vec2(0), pixels - 1.0F);
    const glm::uvec2 first(place);
    const glm::uvec2 last = glm::min(first + 1U, glm::uvec2(pixels) - 1U);
    const glm::vec2 within = place - glm::vec2(first);
    const auto row = [&](std::size_t y) {
        const auto pixel = [&](std::size_t x) {
            const auto* bytes = reinterpret_cast<const std::uint8_t*>(&rgba8[((y * size.width) + x) * 4]);
            return glm::vec3(bytes[0], bytes[1], bytes[2]);
        };
        return glm::mix(pixel(first.x), pixel(last.x), within.x);
    };
    return glm::mix(row(first.y), row(last.y), within.y) / 255.0F;
}

std::vector<std::uint32_t> paint(const Calibration& calibration, Size size, const Bitmap& picture, glm::vec2 zoom,
                                 double level) {
    shared::Tracer tracer{calibration.table()};
    const passes::Optics optics = calibration.optics(size);
    const passes::Tone tone = calibration.tone(level);
    const glm::vec4 slice = calibration.output().slice;
    std::vector<std::uint32_t> colors;
    colors.reserve(size.area());
    for (std::uint32_t y = 0; y < size.height; ++y) {
        for (std::uint32_t x = 0; x < size.width; ++x) {
            const auto ray = tracer.trace(optics, glm::vec2(x, y) + 0.5F);
            const glm::vec3 code = picture.at(glm::vec2(slice) + (ray.at * glm::vec2(slice.z, slice.w)), zoom);
            const glm::uvec3 bytes((tracer.toned(tone, ray, code) * 255.0F) + 0.5F);
            colors.push_back(bytes.r << 16 | bytes.g << 8 | bytes.b);
        }
    }
    return colors;
}

} // namespace ghost::output
