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

Obstacles::Known Obstacles::describe(const World& world, ColliderSet& set, Hulls& hulls, std::uint32_t tick,
                                     std::size_t index) {
    const Shape& shape = set.shapes[index];
    Motion motion = set.at(tick, index);
    Hulls::Found found{0};
    glm::vec3 halves = shape.size / 2.0F;
    if (shape.form == Form::mesh) {
        const std::uint32_t number = world.scene.meshes.number(shape.mesh);
        found = {number, false, world.scene.meshes.table.records[number].version};
        halves = shape.size;
    } else if (shape.form == Form::hull) {
        try {
            found = hulls.find(shape.mesh);
        } catch (const Error& error) {
            set.trouble = fmt::format("the GPU's bodies pass through it: {}", error.what());
            return {};
        }
        waiting |= found.pending && !set.simulated;
        const Hull& hull = hulls.table.records[found.number.value_or(0)];
        const glm::vec3 offset = motion.rotation * (std::bit_cast<glm::vec3>(hull.center) * shape.size);
        motion.position += offset;
        motion.velocity += glm::cross(motion.spin, offset);
        halves = std::bit_cast<glm::vec3>(hull.halves) * shape.size;
    }
    if (!found.number || !in_range(shape) || !in_range(motion)) {
        return {};
    }
    const glm::quat turn = motion.rotation;
    return {{{.position = std::bit_cast<vec3>(motion.position),
              .shape = std::to_underlying(shape.form) | (*found.number << number_shift),
              .rotation = {turn.x, turn.y, turn.z, turn.w},
              .halves = std::bit_cast<vec3>(halves),
              .surface = glm::packHalf2x16({set.friction, set.bounce}),
              .velocity = std::bit_cast<vec3>(motion.velocity)},
             std::bit_cast<vec3>(motion.spin)},
            found.version};
}

void Obstacles::add(const World& world, std::uint64_t key, ColliderSet& set, Hulls& hulls, std::uint32_t tick) {
    Entry& entry = entries_[key];
    entry = {.version = set.version, .first = count, .known = std::move(entry.known)};
    entry.known.resize(set.shapes.size());
    set.trouble.clear();
    for (std::uint32_t at = 0; at < set.shapes.size(); ++at) {
        Known now = describe(world, set, hulls, tick, at);
        const bool stirs = !scene::same_bits(std::exchange(entry.known[at], now), now);
        now.collider.name = ((first_name(key) + at) << 1) + (stirs ? 1 : 0);
        changed_ |= table.set(count++, now.collider) || stirs;
        entry.stirs |= stirs;
        entry.forms |= bit(set.shapes[at].form);
    }
}

bool Obstacles::follow(World& world, Hulls& hulls, std::uint32_t tick) {
    const std::uint32_t count_before = count;
    count = forms = 0;
    changed_ = waiting = false;
    std::erase_if(entries_, [&](const auto& entry) { return !world.colliders.sets.contains(entry.first); });
    for (const bool listing : {true, false}) {
        listed = count;
        std::size_t room = 64;
        for (auto& [key, set] : world.colliders.sets) {
            if (is_listed(set, room) != listing) {
                continue;
            }
            // A mesh may change with no word from the collider's node.
            const Entry& entry = entries_[key];
            const bool meshes = (entry.forms & (bit(Form::hull) | bit(Form::mesh))) != 0;
            if (set.moving || meshes || entry.stirs || entry.version != set.version || entry.first != count) {
                const bool troubled = !set.trouble.empty();
                add(world, key, set, hulls, tick);
                if (!troubled && !set.trouble.empty()) {
                    world.wake(key);
                }
            } else {
                count += static_cast<std::uint32_t>(set.shapes.size());
            }
            forms |= entry.forms;
        }
    }
    return !changed_ && count == count_before;
}

} // namespace ghost::physics::device
