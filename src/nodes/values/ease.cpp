#include "nodes/values/family.hpp"
#include "nodes/values/sine.hpp"

namespace ghost::nodes::values {
namespace {

constexpr auto directions = std::to_array<std::string_view>({"in", "out", "both"});
constexpr double ease_in = 0;
constexpr double ease_both = 2;

/// `Curve` eases in, from exactly 0 to exactly 1. Easing out is that curve turned half round, and easing both ways is
/// one after the other.
template <typename Curve>
void add_curve(Registry& registry, std::string_view name, std::string_view doc, Curve) {
    registry.add(map(name, doc,
                     {number("x").range(0, 1).doc("Clamped to 0..1. The result is 0 at 0 and 1 at 1."),
                      choice("direction", directions, ease_both).doc("Whether the start, the end or both are eased.")},
                     {number("out")}, [](double x, double direction) {
                         const double t = saturate(x);
                         const double parts = 1 + std::floor(direction / ease_both);
                         const double turning_point = direction == ease_in ? 2 : (parts - 1) / 2;
                         const bool easing_in = t < turning_point;
                         const double eased = Curve{}((easing_in ? t : 1 - t) * parts) / parts;
                         return easing_in ? eased : 1 - eased;
                     }));
}

/// Doubles ten times over, lowered to start from 0.
double exponential(double t) { return (std::exp2(10 * t) - 1) / 1023; }

/// The height of a ball that is dropped from 1 and bounces three times, half as fast each time, played backwards.
double bounce(double t) {
    const double time = (1 - t) * 2.75;                                                // In units of the first fall.
    const double half = time < 2 ? (time < 1 ? 1 : 0.5) : (time < 2.5 ? 0.25 : 0.125); // Of this arc's length.
    const double from_top = time - (3 - (3 * half));
    return (half * half) - (from_top * from_top);
}

} // namespace

void add_ease(Registry& registry) {
    add_curve(registry, "ease.sine", "The gentlest easing: a quarter of a sine wave.",
              [](double t) { return 1 - of_turns(t / 4).cos; });
    add_curve(registry, "ease.quad", "Mild easing, by the square.", [](double t) { return t * t; });
    add_curve(registry, "ease.cubic", "Medium easing, by the cube.", [](double t) { return t * t * t; });
    add_curve(registry, "ease.quart", "Strong easing, by the fourth power.", [](double t) { return t * t * t * t; });
    add_curve(registry, "ease.quint", "Stronger easing, by the fifth power.",
              [](double t) { return t * t * t * t * t; });
    add_curve(registry, "ease.expo", "Snappy easing, by an exponential.", [](double t) { return exponential(t); });
    add_curve(registry, "ease.circ", "Easing along a quarter circle, sheer at its fast end.",
              [](double t) { return 1 - std::sqrt(1 - (t * t)); });
    add_curve(registry, "ease.back", "Easing that overshoots by a tenth at the eased end.",
              [](double t) { return t * t * (t + (1.70158 * (t - 1))); });
    add_curve(registry, "ease.elastic", "Easing that rings like a plucked string at the eased end.",
              [](double t) { return exponential(t) * of_turns((1 - t) / 0.3).cos; });
    add_curve(registry, "ease.bounce", "Easing that bounces like a dropped ball at the eased end.",
              [](double t) { return bounce(t); });
}

} // namespace ghost::nodes::values
