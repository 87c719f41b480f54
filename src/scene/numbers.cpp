#include "scene/numbers.hpp"

#include <glm/geometric.hpp>

#include <cmath>

namespace ghost::scene {

glm::dmat4 looking(glm::dvec3 from, glm::dvec3 ahead, glm::dvec3 up) {
    ahead = std::isnormal(glm::dot(ahead, ahead)) ? glm::normalize(ahead) : glm::dvec3(0, 0, -1);
    glm::dvec3 right = glm::cross(ahead, up);
    if (const double square = glm::dot(right, right); !std::isnormal(square) || square < 1e-18) {
        right = glm::cross(ahead, std::abs(ahead.y) < 0.9 ? glm::dvec3(0, 1, 0) : glm::dvec3(0, 0, ahead.y));
    }
    right = glm::normalize(right);
    return {glm::dvec4(right, 0), glm::dvec4(glm::cross(right, ahead), 0), glm::dvec4(-ahead, 0), glm::dvec4(from, 1)};
}

} // namespace ghost::scene
