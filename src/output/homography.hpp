#pragma once

#include "output/venue.hpp"

#include <glm/mat3x3.hpp>

namespace ghost::output {

/// The perspective map from the unit square to a convex quad (Heckbert, Fundamentals of Texture Mapping, 1989).
struct Homography {
    explicit Homography(const Quad& quad) {
        const glm::dvec2 origin(quad[0]);
        const glm::dvec2 right(quad[1]);
        const glm::dvec2 far(quad[2]);
        const glm::dvec2 below(quad[3]);
        const auto cross = [](glm::dvec2 a, glm::dvec2 b) { return (a.x * b.y) - (a.y * b.x); };
        const glm::dvec2 skew = origin - right + far - below;
        const double area = cross(right - far, below - far);
        const double g = cross(skew, below - far) / area;
        const double h = cross(right - far, skew) / area;
        matrix = {glm::dvec3((right * (1 + g)) - origin, g), glm::dvec3((below * (1 + h)) - origin, h),
                  glm::dvec3(origin, 1)};
    }

    Point operator()(Point point) const {
        const glm::dvec3 placed = matrix * glm::dvec3(point, 1);
        return {placed.x / placed.z, placed.y / placed.z};
    }

    glm::dmat3 matrix;
};

} // namespace ghost::output
