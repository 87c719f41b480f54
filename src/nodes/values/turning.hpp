#pragma once

#include "nodes/values/sine.hpp"

#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>

namespace ghost::nodes::values {

/// About x, y and z in that order, by angles in turns.
inline glm::dmat3 turning(glm::dvec3 angles) {
    const auto [cx, sx] = of_turns(angles.x);
    const auto [cy, sy] = of_turns(angles.y);
    const auto [cz, sz] = of_turns(angles.z);
    return {glm::dvec3(cz * cy, sz * cy, -sy),
            glm::dvec3((cz * sy * sx) - (sz * cx), (sz * sy * sx) + (cz * cx), cy * sx),
            glm::dvec3((cz * sy * cx) + (sz * sx), (sz * sy * cx) - (cz * sx), cy * cx)};
}

/// Scales, then turns, then moves.
inline glm::dmat4 compose(glm::dvec3 translate, const glm::dmat3& turn, glm::dvec3 scale) {
    return {glm::dvec4(turn[0] * scale.x, 0), glm::dvec4(turn[1] * scale.y, 0), glm::dvec4(turn[2] * scale.z, 0),
            glm::dvec4(translate, 1)};
}

} // namespace ghost::nodes::values
