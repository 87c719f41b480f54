#pragma once

#include "base/size.hpp"

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <filesystem>
#include <vector>

namespace ghost::output {

class Calibration;

/// An opaque 8-bit sRGB picture in the CPU's memory, for when there may be no engine.
struct Bitmap {
    Size size;
    std::vector<std::byte> rgba8;

    /// A PNG or a JPEG, over black. Throws Error.
    static Bitmap load(const std::filesystem::path& file);

    /// The canvas over the part of it that the picture fills, between black bars.
    glm::vec2 zoom(Size canvas) const;
    /// Encoded and filtered, at a place on a canvas for which it has that zoom.
    glm::vec3 at(glm::vec2 uv, glm::vec2 zoom) const;
};

/// What an engine would draw on an output from this picture, as 0xRRGGBB, top row first.
std::vector<std::uint32_t> paint(const Calibration& calibration, Size size, const Bitmap& picture, glm::vec2 zoom,
                                 double level);

} // namespace ghost::output
