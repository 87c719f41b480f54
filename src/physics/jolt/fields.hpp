#pragma once

#include "scene/handles.hpp"

#include <glm/mat4x4.hpp>

#include <span>
#include <vector>

namespace ghost::scene {
class Objects;
} // namespace ghost::scene

namespace ghost::physics::jolt {

/// The fields of scene.force, on the CPU. They follow scene/forces.glsl.
class Fields {
public:
    /// Finds those at and under these objects.
    void gather(const scene::Objects& objects, std::span<const scene::ObjectHandle> roots);
    bool empty() const { return fields_.empty(); }
    /// The acceleration at a point.
    glm::vec3 push(glm::vec3 position, double seconds) const;

private:
    struct Field {
        std::uint32_t kind;
        glm::vec3 position;
        glm::vec3 direction;
        float range;
        float size;
        float pace;
        float strength;
    };

    void add(const scene::Objects& objects, scene::ObjectHandle handle, const glm::mat4& parent);

    std::vector<Field> fields_;
    std::size_t visits_ = 0;
};

} // namespace ghost::physics::jolt
