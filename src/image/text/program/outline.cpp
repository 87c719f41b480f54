#include "image/text/program/outline.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/gtc/color_space.hpp>
#include <glm/packing.hpp>

#include <algorithm>

namespace ghost::image::text {

void Outline::add(Point from, Point control, Point to) {
    const auto narrow = [](Point point) { return vec2{static_cast<float>(point.x), static_cast<float>(point.y)}; };
    const Curve curve{narrow(from), narrow(glm::clamp(control, glm::min(from, to), glm::max(from, to))), narrow(to)};
    if (curve.from.y != curve.to.y) { // A level one sweeps no area.
        curves_.push_back(curve);
    }
    pen_ = to;
}

void Outline::quadratic_to(Point control, Point to) {
    const Point from = pen_;
    const auto blossom = [&](double s, double t) {
        return glm::mix(glm::mix(from, control, s), glm::mix(control, to, s), t);
    };
    const Point turns = (from - control) / (from - (2.0 * control) + to);
    double start = 0;
    for (const double end : {std::fmin(turns.x, turns.y), std::fmax(turns.x, turns.y)}) {
        if (end > start + 1e-6 && end < 1 - 1e-6) {
            add(pen_, blossom(start, end), blossom(end, end));
            start = end;
        }
    }
    add(pen_, blossom(start, 1), to);
}

void Outline::cubic_to(Point first, Point second, Point to) {
    constexpr double tolerance = 5e-5; // Half a pixel, on an em of 10,000.
    const Point from = pen_;
    const auto blossom = [&](double r, double s, double t) {
        const Point middle = glm::mix(first, second, r);
        return glm::mix(glm::mix(glm::mix(from, first, r), middle, s), glm::mix(middle, glm::mix(second, to, r), s), t);
    };
    // One quadratic is off by √3/36 of the third difference, and n of them by an n³th of that.
    const double error = 0.0481 * glm::length(to - (3.0 * second) + (3.0 * first) - from);
    const int pieces = static_cast<int>(std::clamp(std::ceil(std::cbrt(error / tolerance)), 1.0, 16.0));
    for (int piece = 0; piece < pieces; ++piece) {
        const double s = static_cast<double>(piece) / pieces;
        const double t = static_cast<double>(piece + 1) / pieces;
        const Point end = piece + 1 == pieces ? to : blossom(t, t, t);
        quadratic_to(((3.0 * (blossom(s, s, t) + blossom(s, t, t))) - pen_ - end) / 4.0, end);
    }
}

Words Outline::pack() {
    Words words;
    if (curves_.empty()) {
        return words;
    }
    Shape shape{curves_[0].from, curves_[0].from,
                static_cast<std::uint32_t>(std::clamp<std::size_t>(curves_.size() / 2, 1, 16))};
    for (const Curve& curve : curves_) {
        shape.low = {std::min({shape.low.x, curve.from.x, curve.to.x}),
                     std::min({shape.low.y, curve.from.y, curve.to.y})};
        shape.high = {std::max({shape.high.x, curve.from.x, curve.to.x}),
                      std::max({shape.high.y, curve.from.y, curve.to.y})};
    }
    std::ranges::stable_sort(curves_, std::greater(),
                             [](const Curve& curve) { return std::max(curve.from.x, curve.to.x); });
    append(words, shape);
    const std::size_t bounds = words.size();
    words.resize(bounds + shape.bands + 1);
    const double height = (double{shape.high.y} - shape.low.y) / shape.bands;
    for (std::uint32_t band = 0; band < shape.bands; ++band) {
        constexpr double slack = 1e-5; // The shader finds the band's edges in floats.
        const double bottom = shape.low.y + (band * height);
        words[bounds + band] = static_cast<std::uint32_t>(words.size());
        for (const Curve& curve : curves_) {
            if (std::max(curve.from.y, curve.to.y) > bottom - slack &&
                std::min(curve.from.y, curve.to.y) < bottom + height + slack) {
                append(words, curve);
            }
        }
    }
    words[bounds + shape.bands] = static_cast<std::uint32_t>(words.size());
    return words;
}

Words pack_bitmap(std::span<const std::uint32_t> pixels, std::uint32_t width, vec2 low, vec2 high) {
    const auto straight = [](glm::vec4 color) { return glm::vec3(color) / std::max(color.a, 1e-6F); };
    auto height = static_cast<std::uint32_t>(pixels.size() / width);
    std::vector<glm::vec4> level; // Linear and premultiplied.
    for (const std::uint32_t pixel : pixels) {
        const glm::vec4 bgra = glm::unpackUnorm4x8(pixel);
        level.emplace_back(glm::convertSRGBToLinear(straight({bgra.b, bgra.g, bgra.r, bgra.a})) * bgra.a, bgra.a);
    }
    Words words;
    append(words, Bitmap{{low, high, 0}, width, height});
    for (;;) {
        for (const glm::vec4& color : level) {
            words.push_back(glm::packUnorm4x8({glm::convertLinearToSRGB(straight(color)), color.a}));
        }
        if (level.size() == 1) {
            return words;
        }
        const std::uint32_t half = (width + 1) / 2;
        height = (height + 1) / 2;
        std::vector halved(std::size_t{half} * height, glm::vec4(0));
        for (std::size_t index = 0; index < level.size(); ++index) {
            halved[(index / width / 2 * half) + (index % width / 2)] += level[index] / 4.0F;
        }
        level = std::move(halved);
        width = half;
    }
}

} // namespace ghost::image::text
