#include "physics/world.hpp"

#include "graph/evaluator.hpp"
#include "scene/world.hpp"

#include <algorithm>

namespace ghost::physics {
namespace {

constexpr std::size_t most_traced = 1 << 26;
constexpr std::size_t line_weight = 64; ///< What the rest of a Hashes counts as.

} // namespace

/// Bodies would fall through a floor that is still being made.
bool World::waits_for_mesh() const {
    return std::ranges::any_of(colliders.sets, [this](const auto& entry) {
        const std::vector<Shape>& shapes = entry.second.shapes;
        return !shapes.empty() && shapes[0].has_mesh() && scene.meshes.awaited(shapes[0].mesh);
    });
}

void World::begin(const graph::Frame* frame, graph::Evaluator& evaluator) {
    step_.ticks = step_.dropped = 0;
    runs_ = frame != nullptr;
    if (frame == nullptr || (solvers_.empty() && settings_owner == 0 && colliders.unused() && woken_.empty())) {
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

void World::trace(Hashes hashes) {
    traced_ += hashes.bodies.size() + line_weight;
    tracing_ = tracing_ && traced_ <= most_traced;
    if (tracing_) {
        trace_.push_back(std::move(hashes));
    }
}

void World::stop_trace() {
    tracing_ = false;
    trace_ = {};
    traced_ = 0;
}

std::vector<World::Hashes> World::take_trace(std::size_t most) {
    for (const std::unique_ptr<Solver>& solver : solvers_) {
        solver->finish_trace();
    }
    if (std::exchange(traced_, 0) > most_traced) {
        stop_trace();
        fail("over {} hashes were left untaken, so they were dropped; the next call starts again", most_traced);
    }
    tracing_ = true;
    std::ranges::stable_sort(trace_, {}, [](const Hashes& hashes) { return std::pair(hashes.tick, hashes.key); });
    std::vector<Hashes> taken;
    auto next = trace_.begin();
    for (std::size_t room = most; next != trace_.end() && room > line_weight;) {
        const std::size_t count = std::min(next->bodies.size(), room - line_weight);
        const auto end = next->bodies.begin() + static_cast<std::ptrdiff_t>(count);
        taken.push_back({next->tick, next->key, {next->bodies.begin(), end}, next->first});
        next->bodies.erase(next->bodies.begin(), end);
        next->first += count;
        next += next->bodies.empty() ? 1 : 0;
        room -= count + line_weight;
    }
    trace_.erase(trace_.begin(), next);
    return taken;
}

} // namespace ghost::physics
