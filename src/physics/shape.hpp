#pragma once

#include "scene/handles.hpp"

#include <glm/gtc/quaternion.hpp>
#include <glm/vec3.hpp>

namespace ghost::physics {

/// A body further out than this many metres along any axis is out of range, and so is a larger one.
constexpr float reach = 1e5F;
constexpr float least_size = 1e-3F;

enum class Form : std::uint8_t {
    box,
    sphere,
    capsule, ///< Along y.
    hull,    ///< Around a mesh's vertices.
    plane,   ///< All that is below y = 0, without end. Only for a collider.
    mesh,    ///< Its triangles, a heightfield's included. Only for a collider.
};

/// It is centred on its origin, unless it is made of a mesh.
struct Shape {
    Form form = Form::box;
    /// The sides of the box around it, in metres, or else the scale of its mesh. It is drawn at this scale.
    glm::vec3 size{1};
    scene::MeshHandle mesh;

    bool has_mesh() const { return form == Form::hull || form == Form::mesh; }
    bool operator==(const Shape&) const = default;
};

struct Motion {
    glm::vec3 position{0};
    glm::quat rotation{1, 0, 0, 0};
    glm::vec3 velocity{0};
    glm::vec3 spin{0}; ///< Radians a second, about the world's axes.

    bool operator==(const Motion&) const = default;
};

/// These are false for NaN too.
inline bool in_range(glm::vec3 v) { return glm::all(glm::lessThanEqual(glm::abs(v), glm::vec3(reach))); }
inline bool in_range(const Motion& motion) {
    return in_range(motion.position) && in_range(motion.velocity) && in_range(motion.spin) &&
           glm::dot(motion.rotation, motion.rotation) < 2;
}
inline bool in_range(const Shape& shape) {
    return in_range(shape.size) && glm::all(glm::greaterThanEqual(shape.size, glm::vec3(least_size)));
}

/// The pose a share of the way from one to the other, with the second's speeds.
inline Motion between(const Motion& from, const Motion& to, float share) {
    if (share >= 1 || from == to) {
        return to;
    }
    const glm::quat end = glm::dot(from.rotation, to.rotation) < 0 ? -to.rotation : to.rotation;
    return {glm::mix(from.position, to.position, share), glm::normalize((from.rotation * (1 - share)) + (end * share)),
            to.velocity, to.spin};
}

} // namespace ghost::physics
