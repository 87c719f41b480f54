#include "physics/world.hpp"

#include "graph/evaluator.hpp"
#include "scene/world.hpp"

#include <algorithm>

namespace ghost::physics {

/// Bodies would fall through a floor that is still being made.
bool World::waits_for_mesh() const {
    return std::ranges::any_of(colliders.sets, [this](const auto& entry) {
        const std::vector<Shape>& shapes = entry.second.shapes;
        return !shapes.empty() && shapes[0].has_mesh() && scene.meshes.awaited(shapes[0].mesh);
    });
}

void World::begin(const graph::Frame* frame, graph::Evaluator& evaluator) {
    step_.ticks = 0;
    if (frame == nullptr || (solvers_.empty() && settings_owner == 0 && colliders.unused())) {
        return;
    }
    step_ = ticker_.advance(*frame, settings);
    colliders.advance(step_);
    step_.ticks = waits_for_mesh() ? 0 : step_.ticks;
    for (const std::unique_ptr<Solver>& solver : solvers_) {
        solver->advance();
    }
    for (const std::uint64_t key : woken_) {
        evaluator.wake(key);
    }
    woken_.clear();
}

bool World::settle(bool hurried) {
    bool again = false;
    for (const std::unique_ptr<Solver>& solver : solvers_) {
        again |= solver->settle(hurried);
    }
    return again;
}

void World::record() {
    for (const std::unique_ptr<Solver>& solver : solvers_) {
        solver->record();
    }
}

std::vector<World::Hashes> World::take_trace() {
    for (const std::unique_ptr<Solver>& solver : solvers_) {
        solver->finish_trace();
    }
    tracing_ = true;
    std::ranges::stable_sort(trace_, {}, [](const Hashes& hashes) { return std::pair(hashes.tick, hashes.key); });
    return std::exchange(trace_, {});
}

} // namespace ghost::physics
