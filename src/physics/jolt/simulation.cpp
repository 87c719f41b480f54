#include "physics/jolt/simulation.hpp"

#include "base/jobs.hpp"
#include "scene/world.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

namespace ghost::physics::jolt {

Simulation::Seat::Seat(World& world, std::uint64_t key) : simulation(world.solver<Simulation>()), key_(key) {
    constexpr unsigned most_threads = 16; // It gains nothing from more.
    if (!simulation.stage_) {
        simulation.stage_ = std::make_unique<Stage>(world.scene.meshes, std::min(core_count(), most_threads));
    }
    simulation.seats_[key] = this;
}

Simulation::Seat::~Seat() {
    herd.retire(*simulation.stage_);
    joints = {};
    simulation.world_.colliders.remove(key_);
    simulation.rejoin_ = true;
    simulation.seats_.erase(key_);
    if (simulation.seats_.empty()) { // The next show gets the same bodies' ids as in a new process.
        simulation.scenery_ = {};
        simulation.contacts_.clear();
        simulation.crowded_ = false;
        simulation.stage_.reset();
    }
}

const Herd* Simulation::find_herd(scene::ObjectHandle object) const {
    const auto seats = std::views::values(seats_);
    const auto found = std::ranges::find(seats, object, [](const Seat* seat) { return seat->herd.object; });
    return object && found != seats.end() ? &(*found)->herd : nullptr;
}

std::string Simulation::problem() const {
    return stage_->full ? fmt::format("some bodies are left out: Jolt has room for {}, colliders included", most_bodies)
           : crowded_   ? fmt::format("some bodies pass through others: Jolt has room for {} contacts", most_contacts)
                        : "";
}

bool Simulation::settle(bool hurried) {
    if (stage_) {
        stage_->hurried = hurried;
    }
    return false;
}

void Simulation::record() {
    for (Seat* seat : std::views::values(seats_)) {
        if (world_.runs()) { // For the next frame's ticks.
            seat->herd.gather_fields(world_.scene.objects);
        }
    }
}

void Simulation::realize(bool again) {
    Stage& stage = *stage_;
    bool rejoin = std::exchange(rejoin_, false);
    for (Seat* seat : std::views::values(seats_)) {
        if (seat->herd.dirty || again) {
            seat->herd.realize(stage);
            rejoin = true;
        }
    }
    stage.machine->commit();
    for (Seat* seat : std::views::values(seats_)) {
        if (Joints& joints = seat->joints; joints.dirty || (rejoin && joints.common.bodies)) {
            joints.realize(*stage.machine, find_herd(joints.common.bodies), find_herd(joints.common.to));
        }
    }
    for (const BodyId body : stage.retired) {
        stage.machine->remove(body);
    }
    stage.retired.clear();
    stirred_ |= rejoin;
}

void Simulation::break_struck(std::span<const Contact> contacts) {
    for (Seat* seat : std::views::values(seats_)) {
        for (const Contact& contact : seat->herd.breaks() ? contacts : contacts.first(0)) {
            for (const Tag tag : {contact.first, contact.second}) {
                if (tag.object == seat->herd.object.index) {
                    seat->herd.strike(tag.index, contact);
                }
            }
        }
    }
}

void Simulation::tick(std::uint32_t index) {
    const Step& step = world_.step();
    Machine& machine = *stage_->machine;
    const double time = static_cast<double>(step.first + index - 1) * step.seconds;
    scenery_.move(machine, world_.colliders, step, index);
    bool listening = false;
    int substeps = 1;
    for (Seat* seat : std::views::values(seats_)) {
        seat->herd.before_tick(machine, step.seconds, time);
        listening = listening || seat->listens || seat->herd.breaks();
        substeps = std::max(substeps, seat->herd.substeps);
    }
    const std::size_t known = contacts_.size();
    stirred_ |= machine.is_awake();
    crowded_ = !machine.tick(step.seconds, substeps, step.gravity, listening ? &contacts_ : nullptr);
    stirred_ |= machine.is_awake();
    for (Seat* seat : std::views::values(seats_)) {
        if (stirred_ || seat->herd.moving) {
            seat->herd.after_tick(machine);
        }
    }
    const std::span<Contact> fresh = std::span(contacts_).subspan(known);
    std::ranges::sort(fresh, {}, [](const Contact& one) {
        return std::tuple(one.first.index, one.second.index, one.speed, one.position.x, one.position.y, one.position.z,
                          one.first.object, one.second.object);
    });
    break_struck(fresh);
    realize(false);
    ++ticks;
}

void Simulation::publish(std::uint32_t index) {
    for (const auto& [key, seat] : seats_) {
        const Herd& herd = seat->herd;
        if (herd.object && world_.solver_count() > 1) {
            if (ColliderSet& set = world_.colliders.sets[key]; stirred_ || set.moving || !set.simulated) {
                herd.publish(world_.colliders, set, world_.step(), index);
            }
        }
        if (!herd.members.empty() && world_.tracing()) {
            world_.trace({world_.step().first + index, key, herd.hashes()});
        }
    }
}

void Simulation::advance() {
    if (!stage_) {
        return;
    }
    const Clock::time_point start = Clock::now();
    Stage& stage = *stage_;
    const bool had_news = std::exchange(stirred_, false);
    contacts_.clear();
    if (world_.step().ticks != 0) {
        const bool again = stage.solids.refresh(stage.hurried) || stage.waiting || stage.full;
        stage.waiting = stage.full = false;
        stirred_ = scenery_.follow(stage, world_.colliders, again);
        realize(again);
    }
    for (std::uint32_t index = 0; index < world_.step().ticks; ++index) {
        if (!stage.waiting) {
            tick(index);
        }
        publish(index);
    }
    for (const auto& [key, seat] : seats_) {
        if (seat->herd.moving || (stirred_ && seat->herd.object) || ((stirred_ || had_news) && seat->watches)) {
            world_.wake(key);
        }
    }
    spent += Clock::now() - start;
}

} // namespace ghost::physics::jolt
