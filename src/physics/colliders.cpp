#include "physics/colliders.hpp"

#include <algorithm>
#include <utility>

namespace ghost::physics {

Motion heading(Motion from, const Motion& to, float seconds) {
    glm::quat turn = to.rotation * glm::conjugate(from.rotation);
    turn = turn.w < 0 ? -turn : turn;
    const glm::vec3 axis(turn.x, turn.y, turn.z);
    const float sine = glm::length(axis);
    from.velocity = (to.position - from.position) / seconds;
    from.spin = from.rotation == to.rotation || sine == 0 ? glm::vec3(0)
                                                          : axis * (2 * std::atan2(sine, turn.w) / sine / seconds);
    return from;
}

Colliders::Wish& Colliders::wish(std::uint64_t key) {
    Pending& pending = wishes_[key];
    pending.changed = true;
    return pending.wish;
}

void Colliders::remove(std::uint64_t key) {
    wishes_.erase(key);
    removed_.push_back(key);
}

void Colliders::follow(ColliderSet& set, const Wish& wish, const Step& step) {
    const bool same = set.shapes == wish.shapes && set.friction == wish.friction && set.bounce == wish.bounce;
    const bool moved = !std::ranges::equal(set.now, wish.poses, [](const Motion& a, const Motion& b) {
        return a.position == b.position && a.rotation == b.rotation;
    });
    const bool moving = moved && wish.sweeps && set.now.size() == wish.poses.size();
    if (!same || (moved && !moving) || moving != set.moving) {
        touch(set);
    }
    const std::size_t count = wish.poses.size();
    set.path.resize(moving ? count * step.ticks : 0);
    for (std::size_t at = 0; at < set.path.size(); ++at) {
        const auto pose = [&](std::size_t tick) {
            return between(set.now[at % count], wish.poses[at % count],
                           static_cast<float>(tick) / static_cast<float>(step.ticks));
        };
        // One that was not in use has nowhere to come from.
        set.path[at] = in_range(set.shapes[at % count])
                           ? heading(pose(at / count), pose((at / count) + 1), step.seconds)
                           : wish.poses[at % count];
    }
    set.shapes = wish.shapes;
    set.now = wish.poses;
    set.object = wish.object;
    set.friction = wish.friction;
    set.bounce = wish.bounce;
    set.moving = moving;
}

void Colliders::advance(const Step& step) {
    if (step.ticks == 0) {
        return;
    }
    for (const std::uint64_t key : removed_) {
        version_ += sets.erase(key);
    }
    removed_.clear();
    for (auto& [key, pending] : wishes_) {
        if (ColliderSet& set = sets[key]; std::exchange(pending.changed, false) || set.moving) {
            follow(set, pending.wish, step);
        }
    }
}

std::optional<Motion> Colliders::drawn(std::uint64_t key, std::size_t index, float share) const {
    const auto found = sets.find(key);
    if (found == sets.end() || index >= found->second.now.size()) {
        return std::nullopt;
    }
    const ColliderSet& set = found->second;
    return set.moving ? between(set.path[set.path.size() - set.now.size() + index], set.now[index], share)
                      : set.now[index];
}

} // namespace ghost::physics
