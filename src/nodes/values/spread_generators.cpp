#include "nodes/values/family.hpp"
#include "nodes/values/sine.hpp"

namespace ghost::nodes::values {
namespace {

constexpr Pin center_pin = vec2("center").doc("In units of the image's height from its centre, y up.");
constexpr Pin radius_pin = number("radius", 0.4).range(0, 1);
constexpr Pin phase_pin = number("phase").range(0, 1).doc("Turns the figure anticlockwise, in turns.");

Vec2 around(Vec2 center, double radius, double turns) {
    const Direction direction = of_turns(turns);
    return {center.x + (radius * direction.cos), center.y + (radius * direction.sin)};
}

void linear(double start, double end, double count, Out<double> out) {
    const std::size_t size = checked_count(count);
    const double gaps = static_cast<double>(size) - 1;
    const double step = std::isinf(end - start) ? (end / gaps) - (start / gaps) : (end - start) / gaps;
    generate(out, count, [=](double index) { return start + (index * step); });
    if (size != 0) {
        double* words = out.spread().resize(size);
        words[size - 1] = end;
        words[0] = start;
    }
}

void grid(double columns, double rows, Vec2 size, Vec2 center, Out<Vec2> out) {
    const auto across = static_cast<double>(checked_count(columns));
    const auto down = static_cast<double>(checked_count(rows));
    const Vec2 cell(size.x / across, size.y / down);
    generate(out, across * down, [=](double index) {
        const double row = std::floor(index / across);
        const double column = index - (row * across);
        return Vec2(center.x + ((column - ((across - 1) / 2)) * cell.x),
                    center.y + ((((down - 1) / 2) - row) * cell.y));
    });
}

} // namespace

void add_spread_generators(Registry& registry) {
    registry.add(node("spread.linear",
                      "Evenly spaced numbers from start to end, both included. A count of 1 gives start. For points "
                      "or colours along a line, wire it to t of math.mix.",
                      {number("start"), number("end", 1), count_pin("count", 10)}, {number("out")},
                      [](double start, double end, double count, Out<double> out) { linear(start, end, count, out); }));
    registry.add(node("spread.range", "Numbers that begin at start and go up by step: by default 0, 1, 2 and so on.",
                      {count_pin("count", 10), number("start"), number("step", 1)}, {number("out")},
                      [](double count, double start, double step, Out<double> out) {
                          generate(out, count, [=](double index) { return start + (index * step); });
                      }));
    registry.add(
        node("spread.circle", "Points evenly spaced round a circle, anticlockwise from the right.",
             {count_pin("count", 12), radius_pin, center_pin, phase_pin,
              number("arc", 1).range(0, 1).doc("The turns that the points share; the end is left out.")},
             {vec2("out"), number("angle").doc("Of each point, in turns.")},
             [](double count, double radius, Vec2 center, double phase, double arc, Out<Vec2> out, Out<double> angle) {
                 const auto turns = [=](double index) { return phase + (arc * index / count); };
                 generate(out, count, [=](double index) { return around(center, radius, turns(index)); });
                 generate(angle, count, turns);
             }));
    registry.add(node("spread.grid", "The centres of a grid's cells, row after row from the top left.",
                      {count_pin("columns", 8), count_pin("rows", 8),
                       vec2("size", 1, 1).doc("Of the whole grid. [1.778, 1] fills a 16:9 image."), center_pin},
                      {vec2("out")}, [](double columns, double rows, Vec2 size, Vec2 center, Out<Vec2> out) {
                          grid(columns, rows, size, center, out);
                      }));
    registry.add(node("spread.spiral", "Points on a spiral that winds anticlockwise from its centre out to radius.",
                      {count_pin("count", 100), radius_pin, center_pin, phase_pin, number("turns", 3).range(-10, 10)},
                      {vec2("out")},
                      [](double count, double radius, Vec2 center, double phase, double turns, Out<Vec2> out) {
                          const double step = divide(1, count - 1);
                          generate(out, count, [=](double index) {
                              return around(center, radius * index * step, phase + (turns * index * step));
                          });
                      }));
    registry.add(
        node("spread.phyllotaxis", "Points that fill a disc evenly, from the centre out, like a sunflower's seeds.",
             {count_pin("count", 300), radius_pin, center_pin, phase_pin,
              number("angle", 2 - std::numbers::phi)
                  .range(0, 1)
                  .doc("Turns from one point to the next. Changes of 0.001 make new patterns.")},
             {vec2("out")}, [](double count, double radius, Vec2 center, double phase, double angle, Out<Vec2> out) {
                 generate(out, count, [=](double index) {
                     return around(center, radius * std::sqrt((index + 0.5) / count), phase + (angle * index));
                 });
             }));
    registry.add(node("spread.sphere", "Points spaced evenly over a sphere about the origin, from top to bottom.",
                      {count_pin("count", 300), radius_pin}, {vec3("out")},
                      [](double count, double radius, Out<Vec3> out) {
                          generate(out, count, [=](double index) {
                              const double y = 1 - (((2 * index) + 1) / count);
                              const Vec2 ring = around({0, 0}, std::sqrt(1 - (y * y)), index * (2 - std::numbers::phi));
                              return Vec3(ring.x, y, ring.y) * radius;
                          });
                      }));
}

} // namespace ghost::nodes::values
