#include "gallery.hpp"

#include <gmock/gmock.h>

#include <numbers>

namespace ghost::test {
namespace {

using glm::dvec2;
using Maybe = std::optional<Paint>;

constexpr double turn = 2 * std::numbers::pi;
constexpr Paint clear(0);
/// Half of the pixels white, in light.
constexpr Paint half_light(0.7354, 0.7354, 0.7354, 1);

dvec2 polar(double radius, double turns) { return radius * dvec2(std::cos(turns * turn), std::sin(turns * turn)); }
double turns_of(dvec2 v) { return glm::fract(std::atan2(v.y, v.x) / turn); }

/// The ramp inside its frame, and nothing outside it.
Maybe framed(dvec2 position, double margin) {
    const double outside = std::max(std::abs(position.x) - 1, std::abs(position.y) - 0.5);
    return std::abs(outside) < margin ? Maybe() : outside > 0 ? clear : ramp_at(position);
}

constexpr std::string_view sources = R"(
    "fine": {"type": "image.checker", "inputs": {"size": 0.03125}},
    "square": {"type": "image.fit", "inputs": {"image": @ramp, "mode": "stretch", "size": [96, 96]}},
    "halves": {"type": "image.checker", "inputs": {"size": 4, "center": [0, -2]}})";

TEST(ImageNodes, MoveAndFrame) {
    expect_gallery(
        {
            {"image.transform", R"("image": @ramp)", [](Spot spot) { return ramp(spot.uv); }, 0.65},
            {"image.transform",
             R"("image": @ramp, "translate": [0.25, 0.125], "rotate": 0.25, "scale": [0.75, 2], "pivot": [0.1, 0])",
             [](Spot spot) {
                 const dvec2 moved = spot.position - dvec2(0.35, 0.125);
                 return framed({(moved.y / 0.75) + 0.1, -moved.x / 2}, 0.02);
             }},
            {"image.transform", R"("image": @ramp, "translate": [0.5, 0], "edges": "repeat")",
             [](Spot spot) { return ramp(glm::fract(spot.uv - dvec2(0.25, 0))); }},
            {"image.transform", R"("image": @fine, "scale": [0.2, 0.2], "edges": "repeat")",
             [](Spot) { return half_light; }},
            {"image.crop", R"("image": @ramp, "left": 0.25, "top": 0.5, "bottom": 0.125)",
             [](Spot spot) {
                 return spot.uv.x > 0.25 && spot.uv.y > 0.5 && spot.uv.y < 0.875 ? ramp(spot.uv) : clear;
             }},
            {"image.crop", R"("image": @ramp, "left": 0.5, "bottom": 0.25, "trim": true)",
             [](Spot spot) { return ramp({0.5 + (spot.uv.x / 2), spot.uv.y * 0.75}); }, 1.5},
            {"image.fit", R"("image": @square)", [](Spot spot) { return framed(spot.position * dvec2(2, 1), 0); }, 1.5},
            {"image.fit", R"("image": @square, "mode": "cover")",
             [](Spot spot) { return ramp_at(spot.position * dvec2(1, 0.5)); }},
            {"image.fit", R"("image": @fine, "size": [16, 8])", [](Spot) { return half_light; }},
            {"image.blend", R"("a": @fine, "b": @square)", [](Spot spot) { return ramp(spot.uv); }, 1.5},
        },
        sources);
}

TEST(ImageNodes, Warp) {
    expect_gallery(
        {
            {"image.displace", R"("image": @ramp, "map": @ramp, "amount": [0.2, 0.1])",
             [](Spot spot) { return ramp_at(spot.position - (2.0 * dvec2(ramp(spot.uv)) - 1.0) * dvec2(0.2, 0.1)); }},
            {"image.displace", R"("image": @ramp)", [](Spot spot) { return ramp(spot.uv); }},
            {"image.kaleidoscope", R"("image": @ramp, "segments": 2)",
             [](Spot spot) { return ramp_at(glm::abs(spot.position)); }},
            {"image.mirror", R"("image": @ramp, "angle": 0.25, "center": [0, 0.125])",
             [](Spot spot) { return ramp_at({spot.position.x, 0.125 - std::abs(spot.position.y - 0.125)}); }},
            {"image.tile", R"("image": @ramp, "count": [4, 2])",
             [](Spot spot) { return ramp(glm::fract(spot.uv * dvec2(4, 2))); }},
            {"image.polar", R"("image": @ramp, "radius": 1.25)",
             [](Spot spot) { return ramp({turns_of(spot.position), 1 - (glm::length(spot.position) / 1.25)}); }},
            {"image.polar", R"("image": @ramp, "mode": "unwrap")",
             [](Spot spot) { return ramp_at(polar((1 - spot.uv.y) / 2, spot.uv.x)); }},
            {"image.pixelate", R"("image": @ramp, "size": 4)",
             [](Spot spot) { return ramp((glm::floor(spot.uv * dvec2(16, 8)) + 0.5) / dvec2(16, 8)); }, 1.5},
            {"image.edges", R"("image": @halves, "strength": 0.5)",
             [](Spot spot) { return Paint(glm::dvec3(std::abs(spot.position.x) < 1.0 / 32 ? 0.5 : 0), 1); }},
            {"image.chromatic", R"("image": @ramp, "amount": 0.1, "offset": [0.2, 0])",
             [](Spot spot) { return Paint(ramp_at(spot.position * 0.9 - dvec2(0.2, 0)).r, ramp(spot.uv).g, 0.4, 1); }},
        },
        sources);
}

TEST(ImageNodes, LengthsInPixelsScaleWithTheSize) {
    const std::array<Exhibit, 1> exhibits{{{"image.pixelate", R"("image": @ramp, "size": 16)"}}};
    const io::Picture half = std::move(render_gallery(exhibits, "", {"--size", "32x16"}).at(0));
    EXPECT_EQ(half.size, (Size{32, 16}));
    EXPECT_EQ(pixel(half, 0, 0), pixel(half, 7, 7));
    EXPECT_NE(pixel(half, 7, 7), pixel(half, 8, 7));
}

TEST(ImageNodes, GenerateGradientsAndCheckers) {
    const auto grey = [](double value) { return Paint(glm::dvec3(value), 1); };
    expect_gallery({
        {"image.gradient", R"("kind": "radial", "center": [0.25, 0], "size": 0.5, "edges": "mirror")",
         [&](Spot spot) { return grey(1 - std::abs(std::fmod(4 * glm::distance(spot.position, {0.25, 0}), 2) - 1)); }},
        {"image.gradient", R"("kind": "angular", "angle": 0.25)",
         [&](Spot spot) { return grey(glm::fract(turns_of(spot.position) - 0.25)); }},
        {"image.gradient", R"("shift": 0.25, "edges": "repeat")",
         [&](Spot spot) { return grey(glm::fract(spot.uv.x - 0.25)); }},
        {"image.gradient", R"("colors": [[0, 0, 1, 1], [1, 0, 0, 1], [0, 1, 0, 0]], "positions": [0.25, 0.25, 0.75])",
         [](Spot spot) { return spot.uv.x < 0.25 ? Paint(0, 0, 1, 1) : Paint(1, 0, 0, 1.5 - (2 * spot.uv.x)); }},
        {"image.checker", R"("a": [1, 0.5, 0, 1], "b": [0, 0, 1, 0.5], "size": 0.25)",
         [](Spot spot) {
             const glm::ivec2 cell = glm::floor(spot.position * 4.0);
             return (cell.x + cell.y) % 2 == 0 ? Paint(1, 0.5, 0, 1) : Paint(0, 0, 1, 0.5);
         }},
    });
}

} // namespace
} // namespace ghost::test
