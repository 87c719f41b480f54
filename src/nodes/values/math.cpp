#include "nodes/values/family.hpp"
#include "nodes/values/sine.hpp"

namespace ghost::nodes::values {
namespace {

void add_unary(Registry& registry, std::string_view name, std::string_view doc, auto function) {
    registry.add(map(name, doc, {number("x")}, {number("out")}, function));
}

void add_binary(Registry& registry, std::string_view name, std::string_view doc, double b, auto function) {
    registry.add(map(name, doc, {number("a"), number("b", b)}, {number("out")}, function));
}

double power(double x, double exponent) {
    if (x == 0 && exponent < 0) {
        return 0;
    }
    return x < 0 && exponent != std::floor(exponent) ? -std::pow(-x, exponent) : std::pow(x, exponent);
}

/// How far `x` is on the way from `low` to `high`. If those are equal it steps from 0 to 1 there.
double progress(double x, double low, double high) {
    const double step = x < low ? 0 : 1;
    return low == high ? step : (x - low) / (high - low);
}

void add_arithmetic(Registry& registry) {
    add_unary(registry, "math.value", "Holds a number, or a spread of them, for several nodes to share.",
              [](double x) { return x; });
    add_binary(registry, "math.add", "a + b.", 0, [](double a, double b) { return a + b; });
    add_binary(registry, "math.subtract", "a - b.", 0, [](double a, double b) { return a - b; });
    add_binary(registry, "math.multiply", "a × b.", 1, [](double a, double b) { return a * b; });
    add_binary(registry, "math.divide", "a / b, or 0 where b is 0.", 1,
               [](double a, double b) { return divide(a, b); });
    add_binary(registry, "math.modulo",
               "The remainder of a / b, with the sign of b, so that -1 modulo 4 is 3. It is 0 where b is 0.", 1,
               [](double a, double b) { return modulo(a, b); });
    add_binary(registry, "math.min", "The smaller of a and b.", 0, [](double a, double b) { return a < b ? a : b; });
    add_binary(registry, "math.max", "The larger of a and b.", 0, [](double a, double b) { return a > b ? a : b; });
    registry.add(map("math.scale", "x × scale + offset.", {number("x"), number("scale", 1), number("offset")},
                     {number("out")}, [](double x, double scale, double offset) { return (x * scale) + offset; }));
    add_unary(registry, "math.negate", "-x.", [](double x) { return 0 - x; });
    add_unary(registry, "math.abs", "x without its sign.", [](double x) { return std::abs(x); });
    add_unary(registry, "math.sign", "-1 where x is negative, 1 where it is positive, and otherwise 0.",
              [](double x) { return (x > 0 ? 1.0 : 0.0) - (x < 0 ? 1.0 : 0.0); });
    registry.add(map("math.power",
                     "x to the power of exponent. A negative x with a fractional exponent mirrors the positive side, "
                     "and 0 to a negative power is 0.",
                     {number("x"), number("exponent", 2).range(0, 8)}, {number("out")},
                     [](double x, double exponent) { return power(x, exponent); }));
    add_unary(registry, "math.sqrt", "The square root of x, or 0 where x is negative.",
              [](double x) { return std::sqrt(x < 0 ? 0 : x); });
    add_unary(registry, "math.exp", "e to the power of x.", [](double x) { return std::exp(x); });
    registry.add(map(
        "math.log", "The logarithm of x. An x of 0 or less counts as 1e-300, so the result stays finite.",
        {number("x", 1), number("base", std::numbers::e).doc("0 or less, or 1, gives 0.")}, {number("out")},
        [](double x, double base) { return base > 0 ? divide(std::log2(x <= 0 ? 1e-300 : x), std::log2(base)) : 0; }));
    registry.add(map("math.finite", "Passes x on, but replaces NaN and infinities.", {number("x"), number("fallback")},
                     {number("out")}, [](double x, double fallback) { return std::isfinite(x) ? x : fallback; }));
}

void add_rounding(Registry& registry) {
    add_unary(registry, "math.floor", "Rounds x down to a whole number.", [](double x) { return std::floor(x); });
    add_unary(registry, "math.ceil", "Rounds x up to a whole number.", [](double x) { return std::ceil(x); });
    add_unary(registry, "math.round", "Rounds x to the nearest whole number, and halves away from zero.",
              [](double x) { return nearest_whole(x); });
    add_unary(registry, "math.fract", "x - floor(x): a ramp from 0 to just under 1 that repeats.",
              [](double x) { return fract(x); });
    registry.add(map("math.quantize", "Rounds x to the nearest multiple of step. A step of 0 leaves x as it is.",
                     {number("x"), number("step", 0.25).range(0, 1)}, {number("out")},
                     [](double x, double step) { return step == 0 ? x : nearest_whole(x / step) * step; }));
}

void add_ranges(Registry& registry) {
    const auto add = [&](std::string_view name, std::string_view doc, auto function) {
        registry.add(map(name, doc, {number("x"), number("low"), number("high", 1)}, {number("out")}, function));
    };
    add("math.clamp", "Keeps x between low and high. If low is above high, high wins.",
        [](double x, double low, double high) { return clamp(x, low, high); });
    add("math.wrap", "Wraps x into the span from low to just under high: what leaves at one end enters at the other.",
        [](double x, double low, double high) { return low + modulo(x - low, high - low); });
    add("math.ping_pong", "Folds x into the span from low to high, so that a rising x bounces between them.",
        [](double x, double low, double high) { return low + ping_pong(x - low, high - low); });
    add("math.smoothstep", "An S-curve from 0, where x is at low, to 1, where it is at high. Flat outside them.",
        [](double x, double low, double high) { return smooth(saturate(progress(x, low, high))); });
    registry.add(map("math.step", "0 where x is below edge, and 1 from there on.", {number("x"), number("edge", 0.5)},
                     {number("out")}, [](double x, double edge) { return x >= edge ? 1.0 : 0.0; }));
    registry.add(map("math.mix", "Goes in a straight line from a, where t is 0, to b, where t is 1, and on beyond.",
                     {number("a"), number("b", 1), number("t", 0.5).range(0, 1)}, {number("out")},
                     [](double a, double b, double t) { return mix(a, b, t); }));
    registry.add(map("math.remap", "Maps x from one span to another. Either may run backwards.",
                     {number("x"), number("from_low"), number("from_high", 1), number("to_low"), number("to_high", 1),
                      boolean("clamp").doc("Keeps the result inside the new span.")},
                     {number("out")},
                     [](double x, double from_low, double from_high, double to_low, double to_high, bool clamped) {
                         const double t = progress(x, from_low, from_high);
                         return mix(to_low, to_high, clamped ? saturate(t) : t);
                     }));
}

void add_trigonometry(Registry& registry) {
    add_unary(registry, "math.sin", "The sine of x radians.", [](double x) { return of_radians(x).sin; });
    add_unary(registry, "math.cos", "The cosine of x radians.", [](double x) { return of_radians(x).cos; });
    add_unary(registry, "math.tan", "The tangent of x radians.", [](double x) {
        const Direction direction = of_radians(x);
        return divide(direction.sin, direction.cos);
    });
    add_unary(registry, "math.asin", "The angle, in radians, whose sine is x. x is clamped to -1..1.",
              [](double x) { return std::asin(clamp(x, -1, 1)); });
    add_unary(registry, "math.acos", "The angle, in radians, whose cosine is x. x is clamped to -1..1.",
              [](double x) { return std::acos(clamp(x, -1, 1)); });
    registry.add(map(
        "math.atan", "The angle of the point (x, y) in radians, from -π to π. With x left at 1, the arctangent of y.",
        {number("y"), number("x", 1)}, {number("out")}, [](double y, double x) { return std::atan2(y, x); }));
    add_unary(registry, "math.tanh", "The hyperbolic tangent: a soft limit that squeezes any x into -1..1.",
              [](double x) { return std::tanh(x); });
}

} // namespace

void add_math(Registry& registry) {
    add_arithmetic(registry);
    add_rounding(registry);
    add_ranges(registry);
    add_trigonometry(registry);
}

} // namespace ghost::nodes::values
