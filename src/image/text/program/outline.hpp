#pragma once

#include "image/text/constants.h"

#include <glm/vec2.hpp>

#include <array>
#include <bit>
#include <span>
#include <vector>

namespace ghost::image::text {

using Words = std::vector<std::uint32_t>;

template <typename T>
void append(Words& words, const T& value) {
    words.append_range(std::bit_cast<std::array<std::uint32_t, sizeof(T) / 4>>(value));
}

/// Gathers a glyph's contours, and packs them as a Shape.
class Outline {
public:
    using Point = glm::dvec2;

    void move_to(Point to) { pen_ = to; }
    void line_to(Point to) { add(pen_, (pen_ + to) / 2.0, to); }
    void quadratic_to(Point control, Point to);
    void cubic_to(Point first, Point second, Point to);

    /// Empty if it has no area.
    Words pack();

private:
    void add(Point from, Point control, Point to);

    Point pen_{};
    std::vector<Curve> curves_;
};

/// Packs pixels as a Bitmap that fills a box. They are 0xAARRGGBB in sRGB, premultiplied, with the bottom row first.
Words pack_bitmap(std::span<const std::uint32_t> pixels, std::uint32_t width, vec2 low, vec2 high);

} // namespace ghost::image::text
