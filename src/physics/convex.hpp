#pragma once

#include "scene/records.h"

#include <glm/vec3.hpp>

#include <span>
#include <vector>

namespace ghost::physics {

/// A convex hull of few points.
struct Convex {
    static constexpr std::size_t most_points = 32;

    struct Face {
        glm::dvec3 normal;
        std::vector<std::uint32_t> corners; ///< Anticlockwise.
    };

    /// Throws Error if they are flat.
    explicit Convex(std::vector<glm::dvec3> corners);
    /// Around a mesh's outermost vertices. It takes about half a millisecond for each thousand.
    explicit Convex(std::span<const scene::Vertex> vertices);

    std::vector<glm::dvec3> points;
    std::vector<Face> faces;
    glm::dvec3 center{0};  ///< Of mass.
    glm::dvec3 squares{0}; ///< The means of x², y² and z² inside it, from there.
};

} // namespace ghost::physics
