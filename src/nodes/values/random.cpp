#include "nodes/values/dice.hpp"
#include "nodes/values/family.hpp"
#include "nodes/values/sine.hpp"

namespace ghost::nodes::values {
namespace {

constexpr Pin seed_pin = integer("seed").doc("Nodes with the same seed draw the same numbers, on every machine.");

enum class Shape : std::uint8_t { box, disc, circle, ball, sphere };
constexpr auto shapes = std::to_array<std::string_view>({"box", "disc", "circle", "ball", "sphere"});

/// A point of a shape that spans -1 to 1.
Vec3 point_in(Shape shape, Dice dice) {
    const double a = dice.unit();
    const double b = dice.unit();
    const double c = dice.unit();
    if (shape == Shape::box) {
        return (Vec3(a, b, c) * 2.0) - 1.0;
    }
    const auto [x, y] = of_turns(a);
    if (shape == Shape::disc || shape == Shape::circle) {
        return Vec3(x, y, 0) * (shape == Shape::disc ? std::sqrt(b) : 1);
    }
    const double z = (2 * b) - 1;
    const double ring = std::sqrt(1 - (z * z));
    // The largest of three is spread as a cube root is, and needs no function that varies between machines.
    return Vec3(x * ring, y * ring, z) * (shape == Shape::ball ? std::max({c, dice.unit(), dice.unit()}) : 1);
}

/// Counts each element's triggers, and fills `out` from dice that differ by seed, element and count.
template <typename T>
void draw(Context& context, std::size_t size, In<bool> fired, In<double> seed, Out<T> out, auto element) {
    const std::span<std::uint32_t> draws = context.states<std::uint32_t>(size);
    out.fill(static_cast<Integer>(size), [&](std::size_t at) {
        draws[at] += fired[at] ? 1 : 0;
        const double index = (static_cast<double>(draws[at]) * limits::spread_length) + static_cast<double>(at);
        return element(at, Dice(seed[at], index).unit());
    });
}

struct Pick {
    std::uint32_t draws;
    std::uint32_t index;
};

std::tuple<Any, Integer> pick(Pick& state, In<Any> x, bool fired, double seed) {
    if (state.draws == 0) {
        state.index = static_cast<std::uint32_t>(Dice(seed, state.draws++).below(x.size()));
    }
    if (fired) {
        const std::size_t skip = 1 + Dice(seed, state.draws++).below(x.size() - 1);
        state.index = static_cast<std::uint32_t>((state.index + skip) % x.size());
    }
    const Any element = x[state.index];
    return {element, static_cast<Integer>(element.index)};
}

} // namespace

void add_random(Registry& registry) {
    registry.add(map(
        "random.value",
        "A random number from low to just under high, fixed by seed and index. Wire a frame number or a "
        "count to index for a new one each time that changes.",
        {integer("index"), seed_pin, number("low"), number("high", 1)}, {number("out")},
        [](double index, double seed, double low, double high) { return mix(low, high, Dice(seed, index).unit()); }));
    registry.add(node("random.spread",
                      "Random numbers from low to just under high. A higher count keeps the earlier ones.",
                      {count_pin("count", 10), seed_pin, number("low"), number("high", 1)}, {number("out")},
                      [](double count, double seed, double low, double high, Out<double> out) {
                          generate(out, count, [=](double index) { return mix(low, high, Dice(seed, index).unit()); });
                      }));
    registry.add(
        node("random.points", "Random points, evenly likely over a shape. They also wire to vec2 pins.",
             {count_pin("count", 100), seed_pin,
              choice("shape", shapes).doc("A box, disc or ball is filled; a circle or sphere is only the rim."),
              vec3("size", 1, 1, 1).doc("From side to side."), vec3("center")},
             {vec3("out")}, [](double count, double seed, Shape shape, Vec3 size, Vec3 center, Out<Vec3> out) {
                 generate(out, count,
                          [=](double index) { return center + (point_in(shape, Dice(seed, index)) * size * 0.5); });
             }));
    registry.add(
        node("random.trigger",
             "Holds a random number from low to just under high, and draws a new one on each trigger. Each "
             "element of a spread draws its own.",
             {trigger("trigger"), seed_pin, number("low"), number("high", 1)}, {number("out")},
             [](Context& context, In<bool> fired, In<double> seed, In<double> low, In<double> high, Out<double> out) {
                 draw(context, longest(fired, seed, low, high), fired, seed, out,
                      [&](std::size_t at, double unit) { return mix(low[at], high[at], unit); });
             }));
    registry.add(node("random.chance", "Lets each trigger through with some probability.",
                      {trigger("trigger"), number("probability", 0.5).range(0, 1), seed_pin}, {trigger("out")},
                      [](Context& context, In<bool> fired, In<double> probability, In<double> seed, Out<bool> out) {
                          draw(context, longest(fired, probability, seed), fired, seed, out,
                               [&](std::size_t at, double unit) { return fired[at] && unit < probability[at]; });
                      }));
    registry.add(node("random.pick",
                      "Holds a random element of x, and picks another on each trigger: never the same twice running.",
                      {any("x"), trigger("trigger"), seed_pin}, {any("out"), integer("index")},
                      [](Pick& state, In<Any> x, bool fired, double seed) { return pick(state, x, fired, seed); }));
}

} // namespace ghost::nodes::values
