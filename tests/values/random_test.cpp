#include "cases.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace ghost::test {
namespace {

double mean_product(const std::vector<double>& a, const std::vector<double>& b) {
    double sum = 0;
    for (std::size_t at = 0; at < a.size(); ++at) {
        sum += a[at] * b[at];
    }
    return sum / static_cast<double>(a.size());
}

// Saved shows depend on these numbers.
TEST(Random, NeverChanges) {
    check_numbers({
        {"random.value", "'index': [0, 1], 'seed': 7", {0.09486517719006948, 0.3129645029243484}, 0},
        {"random.spread", "'count': 2, 'seed': 7", {0.09486517719006948, 0.3129645029243484}, 0},
        {"noise.smooth3", "'position': [0.1, 0.2, 0.3], 'octaves': 3", {-0.42588180303573608}, 0},
    });
}

TEST(Random, IsEvenAndUnrelatedBetweenSeeds) {
    const auto one = numbers_of("random.spread", "'count': 20000, 'low': -1, 'seed': 1");
    const auto two = numbers_of("random.spread", "'count': 20000, 'low': -1, 'seed': 2");
    std::array<int, 10> bins{};
    for (const double x : one) {
        ++bins.at(static_cast<std::size_t>((x + 1) * 5));
    }
    EXPECT_THAT(bins, testing::Each(testing::AllOf(testing::Gt(1850), testing::Lt(2150))));
    EXPECT_NEAR(mean_product(one, two), 0, 0.01);
    EXPECT_NEAR(mean_product({one.begin() + 1, one.end()}, one), 0, 0.01);
}

TEST(Random, PointsFillTheirShapes) {
    for (const auto& [shape, mean_square] :
         {std::pair{"box", 1.0}, {"disc", 0.5}, {"circle", 1}, {"ball", 0.6}, {"sphere", 1}}) {
        const auto p =
            numbers_of("random.points", fmt::format("'count': 10000, 'size': [2, 2, 2], 'shape': '{}'", shape));
        EXPECT_NEAR(3 * mean_product(p, p), mean_square, 0.02) << shape;
        EXPECT_NEAR(mean_product(p, std::vector(p.size(), 1.0)), 0, 0.02) << shape;
    }
}

TEST(Random, TriggersDrawAnew) {
    const std::string every_second_frame = "'tick': {'type': 'time.metronome', 'inputs': {'frequency': 15}}";
    for (const auto& [type, inputs, distinct] : {std::tuple{"random.trigger", "'trigger': @tick", 50},
                                                 {"random.pick", "'trigger': @tick, 'x': [1, 2, 3]", 3}}) {
        Rig rig(show_of(type, inputs, every_second_frame));
        std::set<double> seen;
        double before = -1;
        for (int tick = 0; tick < 50; ++tick) {
            const double drawn = rig.step().number("n");
            EXPECT_NE(drawn, std::exchange(before, drawn));
            EXPECT_EQ(rig.step().number("n"), drawn);
            seen.insert(drawn);
        }
        EXPECT_EQ(seen.size(), distinct);
    }
    Rig rig(show_of("random.chance", "'trigger': @tick, 'probability': 0.25", every_second_frame));
    double passed = 0;
    for (int frame = 0; frame < 2000; ++frame) {
        passed += rig.step().number("n");
    }
    EXPECT_NEAR(passed, 250, 45);
}

std::string cloud(std::string_view center) {
    return fmt::format(
        "'p': {{'type': 'random.points', 'inputs': {{'count': 2000, 'size': [500, 50, 50], 'center': [{}]}}}}", center);
}

TEST(Noise, IsSmoothBoundedAndLivelyEvenFarOut) {
    for (const char* type :
         {"noise.smooth1", "noise.smooth2", "noise.smooth3", "noise.smooth4", "noise.vector2", "noise.vector3"}) {
        SCOPED_TRACE(type);
        const auto at = [&](std::string_view center, int seed) {
            const char* position = type == std::string_view("noise.smooth1") ? "x" : "p";
            return numbers_of(type, fmt::format("'position': @{}, 'octaves': 3, 'seed': {}", position, seed),
                              cloud(center) + ", 'x': {'type': 'vector.split3', 'inputs': {'vector': @p}}");
        };
        const auto here = at("1e9, 0, 0", 0);
        EXPECT_THAT(here, testing::Each(testing::DoubleNear(0, 1)));
        EXPECT_THAT(at("1000000000.001, 0.001, 0.001", 0), testing::Pointwise(testing::DoubleNear(0.02), here));
        EXPECT_NEAR(std::sqrt(mean_product(here, here)), 0.4, 0.1);
        EXPECT_NEAR(mean_product(here, at("1e9, 0, 0", 1)), 0, 0.03);
    }
}

TEST(Noise, IsNotZeroAtWholeNumbersAndDoesNotDependOnItsNeighbours) {
    const auto all =
        numbers_of("noise.smooth1", "'position': @x", "'x': {'type': 'spread.range', 'inputs': {'count': 200}}");
    EXPECT_GT(mean_product(all, all), 0.05);
    EXPECT_THAT(numbers_of("noise.smooth1", "'position': 65, 'frequency': 2, 'amplitude': 2"),
                testing::ElementsAre(2 * all[130]));
}

TEST(Noise, CurlHasNoDivergence) {
    for (const auto& [type, axes] : {std::pair{"noise.curl2", 2}, {"noise.curl3", 3}}) {
        const auto at = [curl = type](int axis, double offset) {
            std::array<double, 3> center{};
            center[axis] = offset;
            return numbers_of(curl, "'position': @p, 'time': 0.3, 'octaves': 2",
                              cloud(fmt::format("{}, {}, {}", center[0], center[1], center[2])));
        };
        std::vector<double> divergence(2000);
        for (int axis = 0; axis < axes; ++axis) {
            EXPECT_GT(std::sqrt(mean_product(divergence, divergence)), axis == 0 ? -1 : 1) << "one axis alone diverges";
            const auto ahead = at(axis, 0.001);
            const auto behind = at(axis, -0.001);
            for (std::size_t point = 0; point < divergence.size(); ++point) {
                divergence[point] += (ahead[(point * axes) + axis] - behind[(point * axes) + axis]) / 0.002;
            }
        }
        EXPECT_THAT(divergence, testing::Each(testing::DoubleNear(0, 0.01))) << type;
    }
}

} // namespace
} // namespace ghost::test
