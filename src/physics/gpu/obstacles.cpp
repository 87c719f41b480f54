#include "physics/gpu/obstacles.hpp"

#include "scene/world.hpp"

#include <fmt/format.h>
#include <glm/packing.hpp>

namespace ghost::physics::device {
namespace {

/// A few colliders, which may be huge, would only spoil the grid, and planes have no place in it.
bool is_listed(const ColliderSet& set, std::size_t& room) {
    if (set.shapes.size() <= room) {
        room -= set.shapes.size();
        return true;
    }
    return set.shapes[0].form == Form::plane;
}

} // namespace

std::uint32_t forms_among(const Colliders& colliders) {
    std::uint32_t forms = 0;
    for (const auto& [key, set] : colliders.sets) {
        forms |= set.shapes.empty() ? 0 : bit(set.shapes[0].form);
    }
    return forms;
}

Obstacles::Entry Obstacles::add(const World& world, std::uint64_t key, ColliderSet& set, Hulls& hulls,
                                std::uint32_t tick) {
    Entry entry{set.version, count};
    set.trouble.clear();
    for (std::size_t at = 0; at < set.shapes.size(); ++at) {
        const Shape& shape = set.shapes[at];
        Motion motion = set.at(tick, at);
        std::optional<std::uint32_t> number = shape.form == Form::mesh ? world.scene.meshes.number(shape.mesh) : 0;
        glm::vec3 halves = shape.form == Form::mesh ? shape.size : shape.size / 2.0F;
        if (shape.form == Form::hull) {
            try {
                const Hulls::Found found = hulls.find(shape.mesh);
                number = found.number;
                waiting |= found.pending && !set.simulated;
            } catch (const Error& error) {
                set.trouble = fmt::format("the GPU's bodies pass through it: {}", error.what());
                number.reset();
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
                                std::bit_cast<vec3>(motion.spin),
                                (first_name(key) + static_cast<std::uint32_t>(at)) << 1};
        const bool present = number && in_range(shape) && in_range(motion);
        entry.meshes += shape.form == Form::mesh ? world.scene.meshes.table.records[number.value_or(0)].version : 0;
        changed_ |= table.set(count++, present ? collider : Collider{});
        entry.forms |= bit(shape.form);
    }
    return entry;
}

bool Obstacles::follow(World& world, Hulls& hulls, std::uint32_t tick) {
    const std::uint32_t count_before = count;
    count = forms = 0;
    changed_ = waiting = false;
    entries_.resize(world.colliders.sets.size());
    auto entry = entries_.begin();
    for (const bool listing : {true, false}) {
        listed = count;
        std::size_t room = 64;
        for (auto& [key, set] : world.colliders.sets) {
            if (is_listed(set, room) != listing) {
                continue;
            }
            // A mesh may change with no word from the collider's node.
            const bool meshes = (entry->forms & (bit(Form::hull) | bit(Form::mesh))) != 0;
            if (set.moving || meshes || entry->version != set.version || entry->first != count) {
                const bool troubled = !set.trouble.empty();
                const Entry before = std::exchange(*entry, add(world, key, set, hulls, tick));
                changed_ |= before.meshes != entry->meshes;
                if (!troubled && !set.trouble.empty()) {
                    world.wake(key);
                }
            } else {
                count += static_cast<std::uint32_t>(set.shapes.size());
            }
            forms |= entry++->forms;
        }
    }
    return !changed_ && count == count_before;
}

} // namespace ghost::physics::device
