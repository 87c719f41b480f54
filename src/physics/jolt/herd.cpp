#include "physics/jolt/herd.hpp"

#include "base/error.hpp"
#include "base/hash.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ghost::physics::jolt {

void Herd::describe(const Traits& common, std::size_t elements, std::uint32_t part_count) {
    const std::size_t count = elements * part_count;
    for (const std::size_t kept = part_count == parts ? count : 0; members.size() > kept; members.pop_back()) {
        dropped_.push_back(members.back().body);
        dirty = true;
    }
    members.resize(count);
    parts = part_count;
    if (std::exchange(traits, common) != common) {
        std::ranges::for_each(members, [](Member& member) { member.stale = true; });
        dirty = true;
    }
}

void Herd::wish(std::size_t index, const Wish& wish, bool reset) {
    Member& member = members[index];
    member.stale |= wish.shape != member.shape || wish.mass != member.mass;
    static_cast<Wish&>(member) = wish;
    const bool has_mass = wish.mass >= 1e-6F && wish.mass <= 1e9F;
    if (!in_range(wish.shape) || !in_range(wish.start) || !has_mass) {
        member.stale = member.life != Life::refused;
        member.life = Life::refused;
    } else if (reset || member.fresh || member.life == Life::refused) {
        member.life = breaks() && index % parts != 0 ? Life::absent : Life::alive;
        member.before = member.now = wish.start;
        member.fresh = member.stale = true;
    }
    dirty |= member.stale;
}

void Herd::restore(std::span<const State> saved) {
    for (std::size_t index = 0; index < std::min(saved.size(), members.size()); ++index) {
        Member& member = members[index];
        static_cast<State&>(member) = saved[index];
        member.before = member.now;
        member.fresh = false;
        member.stale = dirty = true;
    }
}

std::string Herd::problem() const {
    const auto is_bad = [](const Member& member) { return member.life > Life::alive; };
    const auto first = std::ranges::find_if(members, is_bad);
    if (first == members.end()) {
        return fields_problem_;
    }
    const char* why = first->life == Life::lost     ? "it went out of range"
                      : first->life == Life::hollow ? "its mesh has no volume"
                      : !in_range(first->shape)     ? "its size is not from 1 mm to 100 km"
                      : !in_range(first->start)     ? "its start is not a number, or out of range"
                                                    : "its mass is not from 1 mg to 1e9 kg";
    const auto others = std::count_if(first + 1, members.end(), is_bad);
    return fmt::format("body {} was removed: {}{}", (first - members.begin()) / parts, why,
                       others == 0 ? "" : fmt::format(" (and {} more)", others));
}

void Herd::realize(Stage& stage) {
    std::ranges::for_each(dropped_, [&](BodyId& body) { stage.retire(body); });
    dropped_.clear();
    dirty = false;
    for (std::size_t index = 0; index < members.size(); ++index) {
        Member& member = members[index];
        if (is_wheel(index)) {
            member.stale = false;
            continue;
        }
        const Solids::Found found = stage.solids.find(member.shape, stage.hurried);
        stage.waiting |= found.pending;
        if (member.life == Life::alive || member.life == Life::hollow) {
            const bool hollow = member.shape.has_mesh() && found.solid == nullptr && !found.pending;
            member.life = hollow ? Life::hollow : Life::alive;
        }
        const bool wanted = member.life == Life::alive && !found.pending;
        if (!wanted || member.stale || member.solid != found.solid) {
            stage.retire(member.body);
        }
        if (wanted && member.body == no_body) {
            const Tag tag{object.index, static_cast<std::uint32_t>(index / parts)};
            member.body = stage.machine->add({traits, member.shape, found.solid, member.now, member.mass, tag});
            stage.full |= member.body == no_body;
        }
        member.solid = found.solid;
        member.stale = false;
    }
}

void Herd::retire(Stage& stage) {
    describe(traits, 0, parts);
    realize(stage);
}

void Herd::end(Member& member, Life life) {
    member.life = life;
    member.now.velocity = member.now.spin = {};
    moving = dirty = true;
}

void Herd::gather_fields(const scene::Objects& objects) try {
    fields_problem_.clear();
    fields_.gather(objects, forces);
} catch (const Error& error) {
    fields_problem_ = error.what();
}

void Herd::before_tick(Machine& machine, float seconds, double time) {
    for (Member& member : members) {
        glm::vec3 kick = std::exchange(member.kick, {});
        member.fresh = false;
        if (member.body == no_body) {
            continue;
        }
        if (traits.role != Role::free) {
            machine.control(member.body, member.controls + std::exchange(kick, {}));
        }
        if (!fields_.empty()) {
            kick += fields_.push(member.now.position, time) * seconds;
        }
        if (!in_range(kick)) {
            end(member, Life::lost);
        } else if (kick != glm::vec3(0)) {
            machine.kick(member.body, kick);
        }
    }
}

void Herd::after_tick(const Machine& machine) {
    moving = dirty;
    for (std::size_t index = 0; index < members.size(); ++index) {
        Member& member = members[index];
        member.before = member.now;
        if (is_wheel(index)) {
            const Member& chassis = members[index - (index % parts)];
            member.life = chassis.life == Life::alive && chassis.body != no_body ? Life::alive : Life::absent;
            if (member.life == Life::alive) {
                member.now = machine.wheel(chassis.body, static_cast<std::uint32_t>(index % parts) - 1);
            }
        } else if (member.life == Life::alive && member.body != no_body) {
            if (const Motion now = machine.motion(member.body); in_range(now)) {
                member.now = now;
            } else {
                end(member, Life::lost);
            }
        }
        moving = moving || member.before != member.now;
    }
}

void Herd::strike(std::uint32_t element, const Contact& contact) {
    constexpr float burst = 0.2F; // Of the blow's speed, outwards.
    const std::span<Member> all = std::span(members).subspan(std::size_t{element} * parts, parts);
    Member& whole = all[0];
    if (whole.life != Life::alive || contact.energy <= toughness) {
        return;
    }
    // The pieces keep the speed that the whole had before the blow, and then meet what it met.
    for (Member& piece : all.subspan(1)) {
        const glm::vec3 arm = whole.now.rotation * (piece.center * piece.shape.size);
        piece.life = piece.life == Life::absent ? Life::alive : piece.life;
        piece.before = whole.before;
        piece.now = {whole.now.position, whole.now.rotation,
                     whole.before.velocity + glm::cross(whole.before.spin, arm) +
                         (glm::normalize(arm) * (burst * contact.speed)),
                     whole.before.spin};
    }
    end(whole, Life::absent);
}

void Herd::publish(Colliders& colliders, ColliderSet& set, const Step& step, std::uint32_t tick) const {
    const std::size_t count = members.size();
    const bool moved = moving || (tick != 0 && set.moving);
    bool changed = set.shapes.size() != count || set.friction != traits.friction || set.bounce != traits.bounce;
    set.shapes.resize(count);
    set.now.resize(count);
    set.path.resize(count * step.ticks);
    for (std::size_t index = 0; index < count; ++index) {
        const Member& member = members[index];
        const Shape shape = member.life == Life::alive && !is_wheel(index) ? member.shape : Shape{.size = {}};
        const Motion now{member.now.position, member.now.rotation};
        changed = changed || shape != set.shapes[index] || (!moved && now != set.now[index]);
        set.shapes[index] = shape;
        set.now[index] = now;
        set.path[(tick * count) + index] = heading(member.before, member.now, step.seconds);
    }
    if (changed || moved != set.moving) {
        colliders.touch(set);
    }
    set.object = object;
    set.friction = traits.friction;
    set.bounce = traits.bounce;
    set.moving = moved;
    set.simulated = true;
}

std::vector<std::uint32_t> Herd::hashes() const {
    std::vector<std::uint32_t> all(members.size() / parts);
    for (std::size_t index = 0; index < members.size(); ++index) {
        const State& state = members[index];
        all[index / parts] = static_cast<std::uint32_t>(hash(std::as_bytes(std::span(&state, 1)), all[index / parts]));
    }
    return all;
}

} // namespace ghost::physics::jolt
