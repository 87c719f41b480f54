#include "physics/convex.hpp"

#include "base/error.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <numbers>
#include <ranges>

namespace ghost::physics {
namespace {

using Point = glm::dvec3;
using Points = std::vector<Point>;
using Face = Convex::Face;

/// Those that are furthest in some direction, thinned so that the rest are far apart.
Points outermost(std::span<const scene::Vertex> vertices) {
    Points all;
    Point low(INFINITY);
    Point high = -low;
    for (const scene::Vertex& vertex : vertices) {
        if (const Point point = std::bit_cast<glm::vec3>(vertex.position); glm::length(point) < 1e9) {
            all.push_back(point);
            low = glm::min(low, point);
            high = glm::max(high, point);
        }
    }
    constexpr int directions = 256;
    const Point sides = glm::max(high - low, 1e-9);
    Points outer;
    for (int index = 0; index < directions && !all.empty(); ++index) {
        const double y = 1 - ((2 * index + 1.0) / directions);
        const double angle = (index + 0.3) * 2 * std::numbers::pi / std::numbers::phi;
        const double across = std::sqrt(1 - (y * y));
        const Point way = Point(across * std::cos(angle), y, across * std::sin(angle)) / sides;
        outer.push_back(std::ranges::max(all, {}, [&](const Point& point) { return glm::dot(point, way); }));
    }
    Points kept;
    while (kept.size() < Convex::most_points && !outer.empty()) {
        const auto room = [&](const Point& point) {
            double least = INFINITY;
            for (const Point& other : kept) {
                least = std::min(least, glm::length((point - other) / sides));
            }
            return least;
        };
        const Point next = std::ranges::max(outer, {}, room);
        if (room(next) < 1e-3) {
            break;
        }
        kept.push_back(next);
    }
    return kept;
}

/// Adds the plane through three points, if no other is in front of it and it is not known yet.
void try_plane(const Points& points, std::array<std::size_t, 3> three, std::map<std::uint32_t, Face>& faces) {
    const Point origin = points[three[0]];
    const Point across = glm::cross(points[three[1]] - origin, points[three[2]] - origin);
    const double size = glm::distance(points[0], points[1]);
    if (glm::length(across) < 1e-9 * size * size) {
        return;
    }
    Face face{glm::normalize(across)};
    std::uint32_t on = 0;
    bool in_front = false;
    bool behind = false;
    Point middle(0);
    for (std::uint32_t at = 0; at < points.size(); ++at) {
        if (const double height = glm::dot(points[at] - origin, face.normal); std::abs(height) > 1e-6 * size) {
            (height > 0 ? in_front : behind) = true;
        } else {
            on |= 1U << at;
            face.corners.push_back(at);
            middle += points[at];
        }
    }
    if (in_front == behind || std::ranges::any_of(faces, [&](const auto& known) { return (on & ~known.first) == 0; })) {
        return;
    }
    face.normal *= in_front ? -1 : 1;
    middle /= static_cast<double>(face.corners.size());
    const Point u = origin - middle;
    std::ranges::sort(face.corners, {}, [&](std::uint32_t corner) {
        const Point offset = points[corner] - middle;
        return std::atan2(glm::dot(glm::cross(u, offset), face.normal), glm::dot(u, offset));
    });
    faces[on] = std::move(face);
}

} // namespace

Convex::Convex(std::span<const scene::Vertex> vertices) : Convex(outermost(vertices)) {}

Convex::Convex(Points corners) : points(std::move(corners)) {
    std::map<std::uint32_t, Face> found; // By the points on them.
    for (std::size_t c = 2; c < points.size(); ++c) {
        for (std::size_t b = 1; b < c; ++b) {
            for (std::size_t a = 0; a < b; ++a) {
                try_plane(points, {a, b, c}, found);
            }
        }
    }
    faces.assign_range(std::views::values(found));
    // The moments of tetrahedra, each from the first point to a triangle.
    double volume = 0;
    for (const Face& face : faces) {
        for (std::size_t fan = 2; fan < face.corners.size(); ++fan) {
            const Point a = points[face.corners[0]] - points[0];
            const Point b = points[face.corners[fan - 1]] - points[0];
            const Point c = points[face.corners[fan]] - points[0];
            const double part = glm::dot(a, glm::cross(b, c));
            volume += part;
            center += (a + b + c) * (part / 4);
            squares += (a * (a + b + c) + b * (b + c) + c * c) * (part / 10);
        }
    }
    if (!(volume > 0)) {
        fail("its mesh is flat, and so has no hull");
    }
    squares = (squares / volume) - (center * center / (volume * volume));
    center = points[0] + (center / volume);
}

} // namespace ghost::physics
