#include "physics/gpu/solver.hpp"

#include "base/hash.hpp"
#include "scene/limits.hpp"
#include "scene/scene.hpp"
#include "scene/world.hpp"

#include <fmt/format.h>

namespace ghost::physics::device {

Solver::Solver(World& world)
    : world_(world), stepper_(world), world_epoch_(world.scene.epoch()), device_epoch_(world.scene.gpu.epoch()) {}

void Solver::attempt(Flock& flock, const auto& work) try { work(); } catch (const gpu::DeviceLost&) {
    throw;
} catch (const Error& error) {
    flock.failing_ = error.what();
}

void Solver::notice_loss() {
    if (std::exchange(world_epoch_, world_.scene.epoch()) == world_.scene.epoch()) {
        return;
    }
    const bool lost = std::exchange(device_epoch_, world_.scene.gpu.epoch()) != world_.scene.gpu.epoch();
    traced_.clear();
    stepper_.disturb();
    for (Flock* flock : flocks) {
        flock->awaited_ = {};
        flock->due_ = true;
        // A frame that was not sent may have been the one to make its bodies.
        if (lost || flock->fresh_) {
            flock->discard();
        }
    }
}

void Solver::advance() {
    notice_loss();
    runs_ = true;
    for (Flock* flock : flocks) {
        flock->listen();
        stepper_.hear(flock->news_.census.rested);
    }
}

std::uint64_t Solver::fingerprint() const {
    const Step& step = world_.step();
    const glm::vec4 settings(step.gravity, step.seconds);
    std::uint64_t sum = hash(std::as_bytes(std::span(&settings, 1)), stepper_.hulls.version);
    for (const Flock* flock : flocks) {
        sum = flock->fingerprint(sum);
    }
    return sum;
}

void Solver::prepare(Flock& flock, bool moves) {
    scene::World& things = world_.scene;
    const Flock::Settings& settings = flock.settings;
    const Hulls::Found found = settings.form == Form::hull ? stepper_.hulls.find(settings.mesh) : Hulls::Found{0};
    flock.hull_ = found.number;
    flock.waiting_ = found.pending;
    flock.due_ |= moves || (runs_ && flock.watched != flock.reported_) || flock.restarting_ || !flock.seeds_.empty() ||
                  has_saved(flock.key);
    if (!flock.due_) {
        return;
    }
    if (settings.object) {
        things.objects.drive(settings.object, flock.hull_ ? flock.count() : 0);
    }
    if (flock.has_grains()) {
        // A fluid's are about each grain, and the others may be anywhere.
        const bool fluid = settings.traits.matter == fluid_matter;
        const std::uint32_t poses = fluid ? std::max(flock.count_, 1U) : 1;
        const auto geometry = things.meshes.geometry(settings.mesh);
        scene::Deformation& skin =
            things.meshes.deform(settings.mesh, std::uint64_t{poses} * (geometry ? geometry->record.vertex_count : 0));
        skin.poses = poses;
        skin.sphere = {0, 0, 0, fluid ? 1.3F : 1e4F};
    }
}

bool Solver::settle(bool hurried) {
    notice_loss();
    const std::uint32_t collider_forms = flocks.empty() ? 0 : forms_among(world_.colliders);
    const bool still =
        stepper_.rests() && fingerprint() == fingerprint_ && world_.colliders.version() == colliders_version_;
    stepper_.hulls.hurried = hurried;
    for (Flock* flock : flocks) {
        flock->hull_.reset();
        attempt(*flock, [&] {
            flock->waiting_ = !stepper_.ready(*flock, collider_forms) && hurried;
            if (!flock->waiting_) {
                prepare(*flock, runs_ && !still);
            }
        });
    }
    return std::ranges::any_of(flocks, &Flock::waiting_);
}

bool Solver::tick(std::uint32_t index) {
    constexpr std::uint64_t frames_between_tries = 60;
    if (world_.scene.frame() < freed_at_) {
        return false;
    }
    while (!live_.empty()) {
        try {
            return stepper_.tick(live_, index);
        } catch (const gpu::OutOfMemory& error) {
            const auto largest = std::ranges::max_element(live_, {}, &Flock::count_);
            if (stepper_.holds(**largest)) { // There may be room for the new arrays once the old have gone.
                stepper_.release();
                freed_at_ = world_.scene.frame() + report_lag;
                return false;
            }
            (*largest)->failing_ = error.what();
            (*largest)->starved_until_ = world_.scene.frame() + frames_between_tries;
            live_.erase(largest);
        }
    }
    stepper_.release();
    return false;
}

void Solver::run_ticks() {
    const Step& step = world_.step();
    for (Flock* flock : live_) {
        if (flock->forces_) {
            flock->forces_->update({});
            flock->overforced_ = flock->forces_->layout().lights > 2 * scene::limits::influences;
            if (flock->overforced_) {
                flock->failing_ = fmt::format("it has more than {} forces, and feels none", scene::limits::influences);
            }
        }
    }
    for (Flock* flock : flocks) {
        flock->stepped_ = false;
    }
    if (const std::uint64_t now = fingerprint(); std::exchange(fingerprint_, now) != now) {
        stepper_.disturb();
    }
    colliders_version_ = world_.colliders.version();
    for (std::uint32_t index = 0; index < step.ticks; ++index) {
        const bool ran = tick(index);
        for (Flock* flock : live_) {
            if (ran) {
                flock->version_ = ++versions_;
                flock->fresh_ = false;
                flock->stepped_ = flock->due_ = true;
            }
            if (world_.tracing()) {
                traced_.push_back({step.first + index, flock->key, world_.scene.gpu.read_back(flock->bodies_)});
            }
        }
    }
}

void Solver::show(Flock& flock, gpu::Buffer counters, bool drawn) {
    const Hull& hull = stepper_.hulls.table.records[flock.hull_.value_or(0)];
    if (flock.hull_ && (flock.restarting_ || (!flock.void_ && !flock.seeds_.empty()))) {
        flock.plant(hull);
        flock.version_ = ++versions_;
    }
    if (!flock.is_live()) {
        return;
    }
    if (flock.due_) {
        const bool reports = runs_ && (world_.step().ticks != 0 || !flock.watched.empty());
        flock.show(hull, drawn, reports, counters);
    }
    // Whatever has the scene deform its mesh again puts that back at rest.
    if (const std::uint32_t version =
            flock.has_grains() ? world_.scene.meshes.table.records[flock.settings.mesh.index].version : 0;
        flock.has_grains() && (std::exchange(flock.skin_version_, version) != version || flock.due_)) {
        stepper_.skin(flock);
    }
}

void Solver::record() {
    if (flocks.empty()) {
        stepper_.release();
        saved_.clear();
    }
    if (std::ranges::all_of(flocks, &Flock::waiting_)) {
        runs_ = false;
        return;
    }
    trace(false);
    // What goes wrong for all is told by the likeliest cause.
    bool drawn = false;
    attempt(*std::ranges::max(flocks, {}, &Flock::count), [&] {
        world_.scene.send();
        drawn = true;
    });
    const std::uint64_t driven_epoch = world_.scene.objects.driven_epoch;
    const bool wiped = std::exchange(driven_epoch_, driven_epoch) != driven_epoch;
    std::ranges::sort(flocks, {}, [](const Flock* flock) { return std::pair(flock->has_grains(), flock->key); });
    live_.clear();
    for (Flock* flock : flocks) {
        if (const auto saved = saved_.find(flock->key); saved != saved_.end() && flock->hull_) {
            if (saved->second.size() == flock->count_ * sizeof(Body)) {
                attempt(*flock,
                        [&] { flock->adopt(std::move(saved->second), stepper_.hulls.table.records[*flock->hull_]); });
                flock->version_ = ++versions_;
            }
            saved_.erase(saved);
        }
        if (world_.scene.frame() < flock->starved_until_) {
            flock->failing_ = flock->failure_;
        } else if (flock->is_live()) {
            live_.push_back(flock);
        }
    }
    // Only a flock that waits for its hull or its pipelines still has a use for what was saved.
    std::erase_if(saved_, [this](const auto& entry) {
        return std::ranges::none_of(flocks, [&](const Flock* flock) {
            return flock->key == entry.first && (flock->waiting_ || world_.scene.meshes.awaited(flock->settings.mesh));
        });
    });
    const auto find_largest = [this] { return live_.empty() ? nullptr : std::ranges::max(live_, {}, &Flock::count_); };
    if (!live_.empty() && world_.step().ticks != 0) {
        attempt(*find_largest(), [&] { run_ticks(); });
    }
    const Flock* largest = find_largest();
    for (Flock* flock : flocks) {
        flock->due_ |= wiped;
        attempt(*flock, [&] { show(*flock, flock == largest ? stepper_.work() : gpu::Buffer(), drawn); });
        flock->due_ &= flock->waiting_ || !drawn;
        if (!flock->failing_.empty() || (world_.step().ticks != 0 && !flock->waiting_)) {
            flock->fail_with(std::exchange(flock->failing_, {}));
        }
    }
    runs_ = false;
}

void Solver::trace(bool all) {
    if (all && !traced_.empty()) {
        world_.scene.gpu.submit();
    }
    std::erase_if(traced_, [&](const Traced& traced) {
        if (!all && !traced.bodies.ready()) {
            return false;
        }
        const std::span<const std::byte> bytes = traced.bodies.wait();
        World::Hashes hashes{traced.tick, traced.key};
        for (std::size_t at = 0; at + sizeof(Body) <= bytes.size(); at += sizeof(Body)) {
            // What follows its spin depends on when it was last shown, or on nothing new.
            hashes.bodies.push_back(static_cast<std::uint32_t>(hash(bytes.subspan(at, offsetof(Body, hit)))));
        }
        world_.trace(std::move(hashes));
        return true;
    });
}

void Solver::list_state(const Visit& visit) const {
    for (const Flock* flock : flocks) {
        if (!flock->void_ && flock->count_ != 0) {
            visit(flock->key, flock->bodies_, flock->count_ * sizeof(Body), flock->version_);
        }
    }
}

} // namespace ghost::physics::device
