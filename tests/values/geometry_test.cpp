#include "cases.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace ghost::test {
namespace {

using testing::DoubleNear;
using testing::Pointwise;

constexpr std::string_view points =
    "'p': {'type': 'random.points', 'inputs': {'count': 200, 'center': [0.5, 0.5, 0.5]}}";

TEST(Vector, GivesKnownValues) {
    check_numbers({
        {"vector.join2", "'x': [1, 2], 'y': 3", {1, 3, 2, 3}},
        {"vector.join3", "'x': 1, 'y': 2, 'z': 3", {1, 2, 3}},
        {"vector.join4", "'x': 1, 'y': 2, 'z': 3, 'w': 4", {1, 2, 3, 4}},
        {"vector.split2:y", "'vector': [[1, 2], [3, 4]]", {2, 4}},
        {"vector.split3:z", "'vector': [1, 2, 3]", {3}},
        {"vector.split4:w", "'vector': [1, 2, 3, 4]", {4}},
        {"vector.from_polar", "'angle': 0.25, 'radius': 2", {0, 2}, 0},
        {"vector.to_polar", "'vector': [[0, -2], [0, 0]]", {0.75, 0}},
        {"vector.to_polar:radius", "'vector': [3, 4]", {5}},
        {"vector.length", "'vector': [2, 3, 6]", {7}},
        {"vector.distance", "'a': [1, 1, 0], 'b': [4, 5, 0]", {5}},
        {"vector.normalize", "'vector': [[3, 4, 0], [0, 0, 0]]", {0.6, 0.8, 0, 0, 0, 0}},
        {"vector.dot", "'a': [1, 2, 3], 'b': [4, 5, 6]", {32}},
        {"vector.cross", "", {0, 0, 1}},
        {"vector.rotate", "'vector': [1, 0, 5], 'angle': 0.25", {0, 1, 5}},
        {"vector.rotate", "'vector': [1, 2, 3], 'angle': 0.25, 'axis': [[2, 0, 0], [0, 0, 0]]", {1, -3, 2, 1, 2, 3}},
        {"vector.bounds:center", "'points': [[0, 4, 0], [2, 0, 0], [1, 1, 0]]", {1, 2, 0}},
        {"vector.path", "'points': [[0, 0, 0], [4, 0, 0]], 't': [0.25, 2], 'smooth': false", {1, 0, 0, 4, 0, 0}},
        {"vector.path",
         "'points': [[1, 0, 0], [0, 1, 0], [-1, 0, 0], [0, -1, 0]], 't': -0.125, 'closed': true",
         {0.625, -0.625, 0}},
    });
}

TEST(Matrix, GivesKnownValues) {
    check_numbers({
        {"matrix.compose",
         "'translate': [1, 2, 3], 'rotate': [0, 0, 0.25], 'scale': [2, 3, 4]",
         {0, 2, 0, 0, -3, 0, 0, 0, 0, 0, 4, 0, 1, 2, 3, 1}},
    });
    const std::string both = R"('move': {'type': 'matrix.compose', 'inputs': {'translate': [1, 0, 0]}},
        'flat': {'type': 'matrix.compose', 'inputs': {'scale': [2, 2, 0]}},
        'both': {'type': 'matrix.multiply', 'inputs': {'a': @move, 'b': @flat}})";
    EXPECT_THAT(numbers_of("matrix.apply", "'matrix': @both, 'point': [1, 1, 1], 'direction': [false, true]", both),
                testing::ElementsAre(3, 2, 0, 2, 2, 0));
    EXPECT_EQ(numbers_of("matrix.invert", "'matrix': @flat", both), numbers_of("matrix.compose", ""));
}

TEST(Matrix, TurnsAboutXThenYThenZAndInverts) {
    const std::string nodes = std::string(points) + R"(,
        'm': {'type': 'matrix.compose', 'inputs': {'rotate': [0.1, 0.2, 0.3]}},
        'back': {'type': 'matrix.invert', 'inputs': {'matrix': @m}},
        'x': {'type': 'vector.rotate', 'inputs': {'vector': @p, 'angle': 0.1, 'axis': [1, 0, 0]}},
        'y': {'type': 'vector.rotate', 'inputs': {'vector': @x, 'angle': 0.2, 'axis': [0, 1, 0]}},
        'z': {'type': 'vector.rotate', 'inputs': {'vector': @y, 'angle': 0.3}})";
    EXPECT_THAT(numbers_of("matrix.apply", "'matrix': @back, 'point': @z", nodes),
                Pointwise(DoubleNear(1e-14), numbers_of("math.value", "'x': @p", points)));
}

TEST(Color, GivesKnownValues) {
    check_numbers({
        {"color.from_rgb", "'red': 0.1, 'green': 0.2, 'blue': 0.3, 'alpha': 0.4", {0.1, 0.2, 0.3, 0.4}},
        {"color.to_rgb:blue", "'color': [0.1, 0.2, 0.3, 0.4]", {0.3}},
        {"color.from_hsv", "'hue': [0, 1.25, -0.5], 'value': [1, 1, 0.5]", {1, 0, 0, 1, 0.5, 1, 0, 1, 0, 0.5, 0.5, 1}},
        {"color.to_hsv", "'color': [[0.5, 1, 0, 1], [0.5, 0.5, 0.5, 1]]", {0.25, 0}},
        {"color.to_oklch", "'color': [1, 0, 0, 1]", {0.62796}, 1e-5},
        {"color.to_oklch:chroma", "'color': [[1, 0, 0, 1], [1, 1, 1, 1]]", {0.25768, 0}, 1e-5},
        {"color.to_oklch:hue", "'color': [0, 0, 1, 1]", {264.052 / 360}, 1e-5},
        {"color.from_oklch", "'lightness': 1, 'chroma': 0", {1, 1, 1, 1}, 1e-6},
        {"color.alpha", "'color': [1, 0, 0, 0.5], 'alpha': 0.5", {1, 0, 0, 0.25}},
        {"color.mix", "", {0.38857, 0.38857, 0.38857, 1}, 1e-5},
        {"color.mix", "'space': 'linear'", {0.73536, 0.73536, 0.73536, 1}, 1e-5},
        {"color.mix", "'a': [0, 1, 0, 0], 'b': [1, 0, 0, 1]", {1, 0, 0, 0.5}},
        {"color.mix", "'a': [0.1, 0.2, 0.3, 0], 't': [-1, 1]", {0.1, 0.2, 0.3, 0, 1, 1, 1, 1}, 0},
        {"color.gradient",
         "'colors': [[1, 0, 0, 1], [0, 1, 0, 1], [0, 0, 1, 1]], 't': [-1, 0.25, 1], 'space': 'srgb'",
         {1, 0, 0, 1, 0.5, 0.5, 0, 1, 0, 0, 1, 1}},
        {"color.gradient",
         "'colors': [[1, 0, 0, 1], [0, 1, 0, 1]], 'positions': [0.2, 0.4], 't': [0.25, 0], 'loop': true, 'space': "
         "'srgb'",
         {0.75, 0.25, 0, 1, 0.75, 0.25, 0, 1}},
        {"color.palette", "", {1, 0.25, 0.25, 1}},
    });
}

TEST(Color, ModelsRoundTrip) {
    for (const auto& [model, inputs] :
         {std::pair{"hsv", "'hue': @c.hue, 'saturation': @c.saturation, 'value': @c.value"},
          {"oklch", "'hue': @c.hue, 'chroma': @c.chroma, 'lightness': @c.lightness"}}) {
        const auto nodes = fmt::format("{}, 'c': {{'type': 'color.to_{}', 'inputs': {{'color': @p}}}}", points, model);
        EXPECT_THAT(numbers_of(fmt::format("color.from_{}", model), inputs, nodes),
                    Pointwise(DoubleNear(1e-12), numbers_of("color.alpha", "'color': @p", points)));
    }
}

TEST(Color, TheDefaultChromaFitsEveryHue) {
    EXPECT_THAT(numbers_of("color.to_oklch:chroma", "'color': @c", R"(
        'hue': {'type': 'spread.linear', 'inputs': {'count': 360}},
        'c': {'type': 'color.from_oklch', 'inputs': {'hue': @hue}})"),
                testing::Each(DoubleNear(0.125, 1e-9)));
}

TEST(Color, AGradientNeedsAPositionForEachColor) {
    EXPECT_THAT(Rig(show_of("color.gradient", "'positions': [0, 1]")).step().errors(),
                testing::ElementsAre(testing::HasSubstr("2 positions")));
}

} // namespace
} // namespace ghost::test
