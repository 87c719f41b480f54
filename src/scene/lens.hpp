#pragma once

#include "base/size.hpp"
#include "scene/records.h"

#include <glm/mat4x4.hpp>

namespace ghost::scene {

/// What a camera sees.
struct Lens {
    glm::dmat4 to_world{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 5, 1}; ///< It only turns and moves.
    double distance = 5;                                                 ///< To what it looks at.
    double slope = 0.41421356237309503; ///< Half the picture's height, one metre ahead.
    bool parallel = false;              ///< The picture is everywhere as high as it would be at `distance`.
    double near = 0.05;
    double far = 1000;
    glm::dvec2 shift{0, 0}; ///< Of the picture, in its heights, with y up.

    View view(Size size) const;
    /// Where the picture shows most detail.
    glm::dvec3 focus() const;

    bool operator==(const Lens&) const = default;
};

} // namespace ghost::scene
