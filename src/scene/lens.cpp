#include "scene/lens.hpp"

#include "scene/numbers.hpp"

#include <glm/geometric.hpp>

namespace ghost::scene {

View Lens::view(Size size) const {
    const auto row = [&](glm::dvec3 axis) {
        return narrow(glm::dvec4(axis, -glm::dot(axis, glm::dvec3(to_world[3]))));
    };
    const double width = size.width;
    const double height = size.height;
    return {.to_view = {row(to_world[0]), row(-to_world[1]), row(-to_world[2])},
            .center = {narrow((width / 2) - (shift.x * height)), narrow((height / 2) + (shift.y * height))},
            .size = {narrow(width), narrow(height)},
            .focal = narrow(height / (2 * slope * (parallel ? distance : 1))),
            .near = narrow(near),
            .far = narrow(far),
            .parallel = parallel ? 1U : 0U,
            .depth = parallel ? vec2{narrow(-1 / (far - near)), narrow(far / (far - near))} : vec2{narrow(near), 0}};
}

glm::dvec3 Lens::focus() const { return to_world * glm::dvec4(0, 0, parallel ? -distance : 0, 1); }

} // namespace ghost::scene
