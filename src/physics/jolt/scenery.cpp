#include "physics/jolt/scenery.hpp"

namespace ghost::physics::jolt {

void Scenery::follow(Stage& stage, const ColliderSet& set, Copy& copy) {
    const Solids::Found found = set.shapes.empty() ? Solids::Found() : stage.solids.find(set.shapes[0], stage.hurried);
    stage.waiting |= found.pending;
    const Traits traits{.role = set.moving ? Role::driven : copy.traits.role,
                        .friction = set.friction,
                        .bounce = set.bounce,
                        .iterations = 0};
    const bool alike = traits == copy.traits && found.solid == copy.solid;
    for (; copy.pieces.size() > set.shapes.size(); copy.pieces.pop_back()) {
        stage.retire(copy.pieces.back().body);
    }
    copy.pieces.resize(set.shapes.size());
    for (std::uint32_t index = 0; Copy::Piece& piece : copy.pieces) {
        const Shape& shape = set.shapes[index];
        const Motion& pose = set.at(0, index);
        if (!alike || shape != piece.shape || piece.body == no_body) {
            stage.retire(piece.body);
            if (in_range(shape) && (found.solid != nullptr || !shape.has_mesh())) {
                piece.body = stage.machine->add({traits, shape, found.solid, pose, 1, {set.object.index, index}});
                stage.full |= piece.body == no_body;
            }
        } else if (copy.moving || pose != piece.pose) {
            stage.machine->place(piece.body, pose);
        }
        piece = {shape, pose, piece.body};
        ++index;
    }
    copy.traits = traits;
    copy.solid = found.solid;
    copy.version = set.version;
    copy.moving = set.moving;
}

bool Scenery::follow(Stage& stage, const Colliders& colliders, bool again) {
    if (std::exchange(version_, colliders.version()) == colliders.version() && !again) {
        return false;
    }
    for (auto copy = copies_.begin(); copy != copies_.end();) {
        if (colliders.sets.contains(copy->first)) {
            ++copy;
            continue;
        }
        for (Copy::Piece& piece : copy->second.pieces) {
            stage.retire(piece.body);
        }
        copy = copies_.erase(copy);
    }
    for (const auto& [key, set] : colliders.sets) {
        if (!set.simulated && (again || copies_[key].version != set.version)) {
            follow(stage, set, copies_[key]);
        }
    }
    return true;
}

void Scenery::move(Machine& machine, const Colliders& colliders, const Step& step, std::uint32_t tick) const {
    for (const auto& [key, copy] : copies_) {
        if (!copy.moving) {
            continue;
        }
        const ColliderSet& set = colliders.sets.find(key)->second;
        for (std::size_t index = 0; index < copy.pieces.size(); ++index) {
            if (const BodyId body = copy.pieces[index].body; body != no_body) {
                machine.steer(body, tick + 1 < step.ticks ? set.at(tick + 1, index) : set.now[index], step.seconds);
            }
        }
    }
}

} // namespace ghost::physics::jolt
