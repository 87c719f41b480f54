#include "nodes/values/family.hpp"
#include "nodes/values/sine.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

namespace ghost::nodes::values {
namespace {

Vec3 normalized(Vec3 x) { return x * divide(1, glm::length(x)); }

/// Rodrigues' formula.
Vec3 rotated(Vec3 x, double turns, Vec3 axis) {
    const Direction by = of_turns(glm::dot(axis, axis) == 0 ? 0 : turns);
    const Vec3 unit = normalized(axis);
    const Vec3 along = unit * glm::dot(unit, x);
    return along + ((x - along) * by.cos) + (glm::cross(unit, x) * by.sin);
}

std::tuple<Vec3, Vec3, Vec3> bounds(In<Vec3> points) {
    Vec3 low(Pin::unbounded);
    Vec3 high(-Pin::unbounded);
    for (std::size_t at = 0; at < points.size(); ++at) {
        low = glm::min(low, points[at]);
        high = glm::max(high, points[at]);
    }
    return {low, high, (low + high) * 0.5};
}

Vec3 on_path(In<Vec3> points, double t, bool curved, bool closed) {
    const auto size = static_cast<Integer>(points.size());
    const double place =
        closed ? saturate(fract(t)) * static_cast<double>(size) : saturate(t) * static_cast<double>(size - 1);
    const auto first = static_cast<Integer>(place);
    const double f = place - static_cast<double>(first);
    const auto point = [&](Integer at) {
        return points[closed ? wrap_index(at, size) : std::clamp<Integer>(at, 0, size - 1)];
    };
    const Vec3 from = point(first);
    const Vec3 to = point(first + 1);
    if (!curved) {
        return from + ((to - from) * f);
    }
    // Catmull-Rom: the cubic whose slope at each point is that between its neighbours.
    const Vec3 leaving = (to - point(first - 1)) * 0.5;
    const Vec3 arriving = (point(first + 2) - from) * 0.5;
    return from + ((to - from) * smooth(f)) + (((leaving * (1 - f)) - (arriving * f)) * (f * (1 - f)));
}

void add_components(Registry& registry) {
    registry.add(map("vector.join2", "Makes a vec2 of two numbers.", {number("x"), number("y")}, {vec2("out")},
                     [](double x, double y) { return Vec2(x, y); }));
    registry.add(map("vector.join3", "Makes a vec3 of three numbers.", {number("x"), number("y"), number("z")},
                     {vec3("out")}, [](double x, double y, double z) { return Vec3(x, y, z); }));
    registry.add(map("vector.join4", "Makes a vec4 of four numbers.",
                     {number("x"), number("y"), number("z"), number("w")}, {vec4("out")},
                     [](double x, double y, double z, double w) { return Vec4(x, y, z, w); }));
    registry.add(map("vector.split2", "The components of a vec2.", {vec2("vector")}, {number("x"), number("y")},
                     [](Vec2 v) { return std::tuple(v.x, v.y); }));
    registry.add(map("vector.split3", "The components of a vec3.", {vec3("vector")},
                     {number("x"), number("y"), number("z")}, [](Vec3 v) { return std::tuple(v.x, v.y, v.z); }));
    registry.add(map("vector.split4", "The components of a vec4.", {vec4("vector")},
                     {number("x"), number("y"), number("z"), number("w")},
                     [](Vec4 v) { return std::tuple(v.x, v.y, v.z, v.w); }));
    registry.add(
        map("vector.from_polar", "The point at an angle and a distance from the origin.",
            {number("angle").range(0, 1).doc("Turns, anticlockwise from the right."), number("radius", 1).range(0, 1)},
            {vec2("out")}, [](double angle, double radius) {
                const Direction direction = of_turns(angle);
                return Vec2(direction.cos * radius, direction.sin * radius);
            }));
    registry.add(map("vector.to_polar", "The angle of a point, and its distance from the origin.", {vec2("vector")},
                     {number("angle").doc("Turns from 0 to 1, anticlockwise from the right."), number("radius")},
                     [](Vec2 v) { return std::tuple(turns_of(v.x, v.y), glm::length(v)); }));
}

void add_geometry(Registry& registry) {
    registry.add(map("vector.length", "The length of a vec2 or vec3.", {vec3("vector")}, {number("out")},
                     [](Vec3 v) { return glm::length(v); }));
    registry.add(map("vector.distance", "The distance between two points, in 2D or 3D.", {vec3("a"), vec3("b")},
                     {number("out")}, [](Vec3 a, Vec3 b) { return glm::distance(a, b); }));
    registry.add(map("vector.normalize", "A vec2 or vec3 in the same direction with a given length. Zero stays zero.",
                     {vec3("vector"), number("length", 1)}, {vec3("out")},
                     [](Vec3 v, double length) { return normalized(v) * length; }));
    registry.add(map("vector.dot", "The dot product of two vec2s or vec3s.", {vec3("a"), vec3("b")}, {number("out")},
                     [](Vec3 a, Vec3 b) { return glm::dot(a, b); }));
    registry.add(map("vector.cross", "The cross product: square to both a and b, by the right-hand rule.",
                     {vec3("a", 1, 0, 0), vec3("b", 0, 1, 0)}, {vec3("out")},
                     [](Vec3 a, Vec3 b) { return glm::cross(a, b); }));
    registry.add(
        map("vector.rotate", "Turns a point about an axis through the origin. The default axis suits 2D.",
            {vec3("vector"), number("angle").range(0, 1).doc("Turns, anticlockwise as seen from the axis's tip."),
             vec3("axis", 0, 0, 1)},
            {vec3("out")}, [](Vec3 v, double angle, Vec3 axis) { return rotated(v, angle, axis); }));
    registry.add(node("vector.bounds", "The box round a spread of points, in 2D or 3D.", {vec3("points")},
                      {vec3("low"), vec3("high"), vec3("center")}, [](In<Vec3> points) { return bounds(points); }));
    registry.add(node("vector.path", "The position at each t on a path through a spread of points, in 2D or 3D.",
                      {vec3("points"), number("t").range(0, 1).doc("0 is the first point and 1 the end of the path."),
                       boolean("smooth", true).doc("A Catmull-Rom curve rather than straight lines."),
                       boolean("closed").doc("Returns to the first point, and t wraps.")},
                      {vec3("out")}, [](In<Vec3> points, In<double> t, bool curved, bool closed, Out<Vec3> out) {
                          out.fill(std::ssize(t),
                                   [&](std::size_t at) { return on_path(points, t[at], curved, closed); });
                      }));
}

} // namespace

void add_vector(Registry& registry) {
    add_components(registry);
    add_geometry(registry);
}

} // namespace ghost::nodes::values
