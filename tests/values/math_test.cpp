#include "cases.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

namespace ghost::test {
namespace {

constexpr double pi = std::numbers::pi;

TEST(Math, GivesKnownValues) {
    check_numbers({
        {"math.value", "'x': [1, 2]", {1, 2}},
        {"math.add", "'a': [1, 2, 3], 'b': [10, 20]", {11, 22, 13}},
        {"math.subtract", "'a': 1, 'b': 3", {-2}},
        {"math.multiply", "'a': 2, 'b': 3", {6}},
        {"math.divide", "'a': 6, 'b': [4, 0]", {1.5, 0}},
        {"math.modulo", "'a': [5, -1, 5, 5, -1e-20], 'b': [4, 4, -4, 0, 1]", {1, 3, -3, 0, 0}},
        {"math.min", "'a': [1, 5], 'b': 3", {1, 3}},
        {"math.max", "'a': [1, 5], 'b': 3", {3, 5}},
        {"math.scale", "'x': 2, 'scale': 3, 'offset': 1", {7}},
        {"math.negate", "'x': 2", {-2}},
        {"math.abs", "'x': [-2, 2]", {2, 2}},
        {"math.sign", "'x': [-2, 0, 3]", {-1, 0, 1}},
        {"math.power", "'x': [2, -2, -4, 0], 'exponent': [3, 2, 0.5, -1]", {8, 4, -2, 0}},
        {"math.sqrt", "'x': [9, -1]", {3, 0}},
        {"math.exp", "'x': 1", {std::numbers::e}},
        {"math.log", "'x': [1000, 0, 5, 5], 'base': [10, 10, 1, -2]", {3, -300, 0, 0}},
        {"math.finite", "'x': [@nan, @inf, @time.seconds], 'fallback': 7", {7, 7, 0}},
        {"math.floor", "'x': [1.5, -1.5]", {1, -2}},
        {"math.ceil", "'x': [1.5, -1.5]", {2, -1}},
        {"math.round", "'x': [0.5, -2.5, 0.49999999999999994, 4503599627370497]", {1, -3, 0, 4503599627370497}},
        {"math.fract", "'x': [1.25, -0.25, -1e-20]", {0.25, 0.75, 1 - 0x1p-53}, 0},
        {"math.quantize", "'x': 0.4, 'step': [0.25, 0]", {0.5, 0.4}},
        {"math.clamp", "'x': [-1, 0.5, 2]", {0, 0.5, 1}},
        {"math.wrap", "'x': [0, 3, 4.5], 'low': 1, 'high': 3", {2, 1, 2.5}},
        {"math.ping_pong", "'x': [0.5, 2, 3, 3.5, 5], 'low': 1, 'high': 3", {1.5, 2, 3, 2.5, 1}},
        {"math.smoothstep", "'x': [-1, 0.25, 2]", {0, 0.15625, 1}},
        {"math.smoothstep", "'x': [0, 1], 'low': 1, 'high': 1", {0, 1}},
        {"math.step", "'x': [0.4, 0.5]", {0, 1}},
        {"math.mix", "'a': 0.7, 'b': 0.1, 't': [0, 1]", {0.7, 0.1}, 0},
        {"math.mix", "'a': 2, 'b': 4, 't': [0.5, 2]", {3, 6}},
        {"math.remap", "'x': [0.5, 2], 'to_low': 10, 'to_high': 0", {5, -10}},
        {"math.remap", "'x': 2, 'to_low': 10, 'to_high': 0, 'clamp': true", {0}},
        {"math.sin", "'x': [0, 1.5707963267948966]", {0, 1}, 0},
        {"math.cos", "'x': [0, 3.141592653589793]", {1, -1}, 0},
        {"math.tan", "'x': 0.7853981633974483", {1}},
        {"math.asin", "'x': [0.5, 2]", {pi / 6, pi / 2}},
        {"math.acos", "'x': [0.5, -2]", {pi / 3, pi}},
        {"math.atan", "'y': 1, 'x': [1, -1]", {pi / 4, 3 * pi / 4}},
        {"math.tanh", "'x': [0, 100]", {0, 1}},
    });
}

std::string random_x(double reach) {
    return fmt::format("'x': {{'type': 'random.spread', 'inputs': {{'count': 20000, 'low': {}, 'high': {}}}}}", -reach,
                       reach);
}

TEST(Math, SineAndCosineMatchTheLibrary) {
    for (const double reach : {1.0, 10.0, 1e4, 1e9, 6e9}) {
        const auto x = numbers_of("math.value", "'x': @x", random_x(reach));
        const auto sines = numbers_of("math.sin", "'x': @x", random_x(reach));
        const auto cosines = numbers_of("math.cos", "'x': @x", random_x(reach));
        for (std::size_t at = 0; at < x.size(); ++at) {
            ASSERT_NEAR(sines[at], std::sin(x[at]), 3e-16) << x[at];
            ASSERT_NEAR(cosines[at], std::cos(x[at]), 3e-16) << x[at];
        }
    }
}

TEST(Math, SineAndCosineOfHugeAnglesStayOnTheCircle) {
    for (const double reach : {1e12, 1e17, 1e300}) {
        const auto sines = numbers_of("math.sin", "'x': @x", random_x(reach));
        const auto cosines = numbers_of("math.cos", "'x': @x", random_x(reach));
        for (std::size_t at = 0; at < sines.size(); ++at) {
            ASSERT_NEAR(std::hypot(sines[at], cosines[at]), 1, 1e-15);
        }
    }
}

TEST(Math, ModuloStaysBelowItsDivisor) {
    for (const double reach : {1e-18, 10.0, 1e17}) {
        for (const double rest : numbers_of("math.modulo", "'a': @x, 'b': 0.1", random_x(reach))) {
            ASSERT_TRUE(rest >= 0 && rest < 0.1) << rest;
        }
    }
}

TEST(Logic, GivesKnownValues) {
    check_numbers({
        {"logic.compare", "'a': [1, 2, 3], 'b': 2", {0, 0, 1}},
        {"logic.compare", "'a': [1, 2, 3], 'b': 2, 'test': 'greater_or_equal'", {0, 1, 1}},
        {"logic.compare", "'a': [1, 2, 3], 'b': 2, 'test': 'less'", {1, 0, 0}},
        {"logic.compare", "'a': [1, 2, 3], 'b': 2, 'test': 'less_or_equal'", {1, 1, 0}},
        {"logic.compare", "'a': [1, 2.1, 3], 'b': 2, 'test': 'equal', 'tolerance': 0.2", {0, 1, 0}},
        {"logic.compare", "'a': [@nan, @inf, @time.seconds], 'b': @inf, 'test': 'not_equal'", {1, 0, 1}},
        {"logic.and", "'a': [false, false, true, true], 'b': [false, true]", {0, 0, 0, 1}},
        {"logic.or", "'a': [false, false, true, true], 'b': [false, true]", {0, 1, 1, 1}},
        {"logic.xor", "'a': [false, false, true, true], 'b': [false, true]", {0, 1, 1, 0}},
        {"logic.not", "'x': [false, true]", {1, 0}},
        {"logic.select", "'condition': [true, false], 'then': [1, 2, 3], 'else': 9", {1, 9, 3}},
    });
    check_strings({{"logic.select", "'condition': [false, true], 'then': 'on', 'else': 'off'", {"off", "on"}}});
    check_runs({
        {"logic.gate", "'trigger': @a, 'open': @b", "0, 1", "1, 1, 0, 0", {0, 1, 0, 0}},
        {"logic.merge", "'triggers': [@a, @b]", "0, 1, 0, 0", "0, 0, 0, 1", {0, 1, 0, 1}},
        {"logic.toggle", "'trigger': @a, 'reset': @b", "0, 1", "0, 0, 0, 0, 0, 0, 1", {0, 1, 1, 0, 0, 1, 0}},
        {"logic.toggle", "'trigger': @a, 'start': true", "0, 1", "", {1, 0, 0, 1}},
        {"logic.latch", "'set': @a, 'reset': @b", "0, 1, 0, 0, 0, 1", "0, 0, 0, 1, 0, 1", {0, 1, 1, 0, 0, 0}},
        {"logic.edge", "'x': @a", "1, 1, 0, 0", "", {1, 0, 0, 0, 1}},
        {"logic.edge:fall", "'x': @a", "1, 1, 0, 0", "", {0, 0, 1, 0, 0}},
        {"logic.changed", "'x': @a", "5, 5, 6, 7, 7, 7", "", {0, 0, 1, 1, 0, 0}},
        {"logic.threshold", "'x': @a", "0.5, 0.6, 0.5, 0.4, 0.3, 0.5", "", {0, 1, 1, 1, 0, 0}},
    });
}

TEST(Ease, GivesKnownValues) {
    check_numbers({
        {"ease.sine", "'x': 0.25", {(1 - std::sqrt(0.5)) / 2}},
        {"ease.quad", "'x': 0.25, 'direction': ['in', 'out', 'both']", {0.0625, 0.4375, 0.125}},
        {"ease.cubic", "'x': 0.5, 'direction': 'in'", {0.125}},
        {"ease.quart", "'x': 0.5, 'direction': 'in'", {0.0625}},
        {"ease.quint", "'x': 0.5, 'direction': 'in'", {0.03125}},
        {"ease.expo", "'x': 0.5, 'direction': 'in'", {31.0 / 1023}},
        {"ease.circ", "'x': 0.6, 'direction': 'in'", {0.2}},
        {"ease.back", "'x': 0.42, 'direction': 'in'", {-0.1}, 1e-4},
        {"ease.elastic", "'x': 0.15, 'direction': 'out'", {1.353}, 1e-3},
        {"ease.bounce",
         "'x': [0.363636, 0.545454, 0.818182, 0.954545], 'direction': 'out'",
         {1, 0.75, 0.9375, 0.984375},
         1e-5},
    });
}

TEST(Ease, EveryCurveRunsFromZeroToOneWithoutAJump) {
    for (const char* curve : {"sine", "quad", "cubic", "quart", "quint", "expo", "circ", "back", "elastic", "bounce"}) {
        for (const char* direction : {"in", "out", "both"}) {
            SCOPED_TRACE(fmt::format("{} {}", curve, direction));
            const auto y =
                numbers_of(fmt::format("ease.{}", curve), fmt::format("'x': @x, 'direction': '{}'", direction),
                           "'x': {'type': 'spread.linear', 'inputs': {'start': -0.1, 'end': 1.1, 'count': 5000}}");
            EXPECT_EQ(y.front(), 0);
            EXPECT_EQ(y.back(), 1);
            for (std::size_t at = 1; at < y.size(); ++at) {
                ASSERT_NEAR(y[at], y[at - 1], 0.03);
            }
        }
    }
}

} // namespace
} // namespace ghost::test
