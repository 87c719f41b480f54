#include "physics/jolt/joints.hpp"

#include <algorithm>
#include <numbers>

namespace ghost::physics::jolt {
namespace {

const Herd::Member* member_of(const Herd* herd, std::uint32_t element) {
    const std::size_t index = herd != nullptr ? std::size_t{element} * herd->parts : 0;
    return herd != nullptr && index < herd->members.size() ? &herd->members[index] : nullptr;
}

Motion on(const Motion& body, const Motion& frame) {
    const glm::quat back = glm::conjugate(body.rotation);
    return {back * (frame.position - body.position), back * frame.rotation};
}

Motion in_world(const Motion& body, const Motion& frame) {
    return {body.position + (body.rotation * frame.position), body.rotation * frame.rotation};
}

bool has_length(Link link) { return link == Link::rope || link == Link::spring; }

} // namespace

void Joints::describe(const Common& shared, std::size_t count) {
    if (shared != common || count != count_) {
        std::ranges::for_each(entries_, [](Entry& entry) { entry.driven = false; });
        dirty = true;
    }
    common = shared;
    count_ = count;
    entries_.resize(std::max(count, entries_.size()));
}

void Joints::wish(std::size_t index, const Wish& wish) {
    if (Entry& entry = entries_[index]; std::exchange(entry.wish, wish) != wish) {
        entry.driven = false;
        dirty = true;
    }
}

void Joints::realize(Machine& machine, const Herd* bodies, const Herd* to) {
    entries_.resize(count_);
    dirty = false;
    for (Entry& entry : entries_) {
        const Wish& wish = entry.wish;
        const Herd::Member* body = member_of(bodies, wish.element);
        const Herd::Member* other = member_of(to, wish.to_element);
        if (body == nullptr || body->body == no_body || body == other ||
            (wish.to_element != world && (other == nullptr || other->body == no_body))) {
            entry.joint.reset();
            continue;
        }
        // A weld is the same wherever it is, and stiffest where it has no leverage.
        const Motion frame{common.link == Link::fixed ? body->start.position : wish.anchor,
                           glm::quat(glm::vec3(1, 0, 0), wish.axis)};
        JointRecipe recipe{
            .link = common.link,
            .body = body->body,
            .to = other != nullptr ? other->body : no_body,
            .frame = has_length(common.link) ? Motion() : on(body->start, frame),
            .to_frame = on(other != nullptr ? other->start : Motion(), {frame.position + wish.shift, frame.rotation}),
            .low = wish.low,
            .high = wish.high,
            .stiffness = common.stiffness,
            .iterations = common.iterations};
        if (has_length(common.link) && wish.high <= 0) {
            recipe.high = glm::distance(wish.anchor, body->start.position);
        }
        if (!entry.joint || recipe != entry.recipe) {
            entry.recipe = recipe;
            entry.joint = machine.join(recipe);
            entry.driven = false;
        }
        if (!std::exchange(entry.driven, true)) {
            entry.joint->drive(common.motor, wish.target, common.strength);
        }
    }
}

Joints::Reading Joints::read(std::size_t index, const Herd* bodies, const Herd* to) const {
    if (index >= entries_.size()) {
        return {};
    }
    const Entry& entry = entries_[index];
    const Herd::Member* body = member_of(bodies, entry.wish.element);
    const Herd::Member* other = member_of(to, entry.wish.to_element);
    if (!entry.joint || body == nullptr) {
        return {};
    }
    const Motion apart = on(in_world(other != nullptr ? other->now : Motion(), entry.recipe.to_frame),
                            in_world(body->now, entry.recipe.frame));
    const float length = glm::length(apart.position);
    switch (entry.recipe.link) {
    case Link::slider:
        return {apart.position.x, std::hypot(apart.position.y, apart.position.z)};
    case Link::rope:
        return {length, std::max(length - entry.recipe.high, 0.0F)};
    case Link::spring:
        return {length, 0};
    default:
        return {std::remainder(2 * std::atan2(apart.rotation.x, apart.rotation.w), 2 * std::numbers::pi_v<float>),
                length};
    }
}

} // namespace ghost::physics::jolt
