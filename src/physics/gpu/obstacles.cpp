#include "physics/gpu/obstacles.hpp"

#include "scene/world.hpp"

#include <fmt/format.h>
#include <glm/packing.hpp>

namespace ghost::physics::device {
namespace {

/// A few colliders, which may be huge, would only spoil the grid.
bool is_listed(const ColliderSet& set) {
    return set.shapes.size() <= 64 || set.shapes[0].form == Form::plane || set.shapes[0].form == Form::mesh;
}

} // namespace

void Obstacles::add(const World& world, const ColliderSet& set, Hulls& hulls, std::uint32_t tick) {
    for (std::size_t at = 0; at < set.shapes.size(); ++at) {
        const Shape& shape = set.shapes[at];
        Motion motion = set.at(tick, at);
        std::optional<std::uint32_t> number = shape.form == Form::mesh ? world.scene.meshes.number(shape.mesh) : 0;
        glm::vec3 halves = shape.form == Form::mesh ? shape.size : shape.size / 2.0F;
        if (shape.form == Form::hull) {
            try {
                number = hulls.find(surface_of(world.scene.meshes, shape.mesh));
            } catch (const Error& error) {
                trouble = fmt::format("a collider is left out: {}", error.what());
                return;
            }
            const Hull& hull = hulls.table.records[number.value_or(0)];
            const glm::vec3 offset = motion.rotation * (std::bit_cast<glm::vec3>(hull.center) * shape.size);
            motion.position += offset;
            motion.velocity += glm::cross(motion.spin, offset);
            halves = std::bit_cast<glm::vec3>(hull.halves) * shape.size;
        }
        const glm::quat turn = motion.rotation;
        const Collider collider{{.position = std::bit_cast<vec3>(motion.position),
                                 .shape = std::to_underlying(shape.form) | (number.value_or(0) << number_shift),
                                 .rotation = {turn.x, turn.y, turn.z, turn.w},
                                 .halves = std::bit_cast<vec3>(halves),
                                 .surface = glm::packHalf2x16({set.friction, set.bounce}),
                                 .velocity = std::bit_cast<vec3>(motion.velocity)},
                                std::bit_cast<vec3>(motion.spin)};
        const bool present = number && in_range(shape) && in_range(motion);
        table.set(count++, present ? collider : Collider{});
        forms |= 1U << std::to_underlying(shape.form);
    }
}

void Obstacles::follow(const World& world, Hulls& hulls, std::uint32_t tick) {
    count = forms = 0;
    trouble.clear();
    for (const bool listing : {true, false}) {
        listed = count;
        for (const auto& [key, set] : world.colliders.sets) {
            if (is_listed(set) == listing) {
                add(world, set, hulls, tick);
            }
        }
    }
}

} // namespace ghost::physics::device
