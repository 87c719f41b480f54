#include "scene/particles/particles.hpp"

#include "scene/limits.hpp"
#include "scene/primitives.hpp"
#include "scene/scene.hpp"
#include "scene/world.hpp"
#include "shaders/scene_particles.hpp"

namespace ghost::scene {
namespace {

const gpu::Label label("scene.particles");

/// Runs `work`, and returns what went wrong unless that is the device.
std::string trouble_with(const auto& work) try {
    work();
    return "";
} catch (const gpu::DeviceLost&) {
    throw;
} catch (const Error& error) {
    return error.what();
}

} // namespace

Emitter::Emitter(World& world, std::uint64_t key)
    : object(world.objects.add()), world_(world), key_(key), problem_(world.problems, key) {
    world.particles.emitters_.push_back(this);
}

Emitter::~Emitter() {
    std::erase(world_.particles.emitters_, this);
    world_.gpu.destroy(state_);
    world_.objects.remove(object);
}

void Emitter::describe(const Settings& settings, std::span<const vec3> sources,
                       std::span<const ObjectHandle> influences) {
    due_ |= settings.busy || settings_.busy;
    settings_ = settings;
    const std::size_t known = settings.busy && state_ ? sources_.size() : 0;
    sources_.resize(sources.size());
    for (std::size_t index = 0; index < sources.size(); ++index) {
        sources_[index] = {index < known ? sources_[index].from : sources[index], sources[index]};
    }
    if (influences.empty()) {
        influences_.reset();
    } else if (!influences_ || !std::ranges::equal(influences_->roots, influences)) {
        influences_ = world_.scene_of(influences);
    }
}

void Emitter::follow_influences() {
    const Layout& layout = influences_->layout();
    if (layout.instances > 2 * limits::influences) { // A spread has up to twice the places that it uses.
        fail("its blockers and forces are more than {} instances", limits::influences);
    }
    influences_->update({});
    job_.moved = std::exchange(stamp_, influences_->stamp()) != influences_->stamp() ? stamp_ : absent;
    job_.instance_count = layout.instances == layout.lights ? 0 : layout.instances;
    job_.light_count = layout.lights;
    influenced_ = true;
}

void Emitter::prepare(bool runs) {
    gpu::Gpu& gpu = world_.gpu;
    const auto saved = world_.particles.saved_.find(key_);
    if (saved != world_.particles.saved_.end()) {
        const auto bytes = std::make_shared<const std::vector<std::byte>>(std::move(saved->second));
        world_.particles.saved_.erase(saved);
        const gpu::Buffer source = gpu.create_buffer(bytes->size(), {*bytes, bytes});
        gpu.destroy(std::exchange(state_, gpu.create_buffer(bytes->size())));
        gpu.copy(label, source, state_);
        gpu.destroy(source);
        job_.count = room_ = static_cast<std::uint32_t>(bytes->size() / sizeof(Particle));
    }
    if (!state_ || room_ < settings_.count) {
        const gpu::Buffer larger = gpu.create_buffer(settings_.count * sizeof(Particle));
        if (state_) {
            gpu.copy(label, state_, larger);
        }
        gpu.destroy(std::exchange(state_, larger));
        room_ = settings_.count;
    }
    job_ = {.count = settings_.count,
            .first_local = world_.objects.table.records[object.index].first_local,
            .source_count = static_cast<uint>(sources_.size()),
            .breed = settings_.breed,
            .step = runs ? settings_.step : Step{.lead = settings_.step.lead},
            .kept = job_.count};
    job_.step.burst = sources_.empty() ? 0 : job_.step.burst;
    job_.step.flow = sources_.empty() ? 0 : job_.step.flow;
    influenced_ = false;
    if (job_.step.ticks == 0) {
        return;
    }
    version_ = ++world_.particles.versions_;
    const gpu::Staged<Source> staged = gpu.stage<Source>(label, std::max<std::size_t>(sources_.size(), 1));
    job_.sources = staged.address;
    for (std::size_t index = 0; index < sources_.size(); ++index) {
        staged.values[index] = sources_[index];
        sources_[index].from = sources_[index].to;
    }
    problem_.set(influences_ ? trouble_with([this] { follow_influences(); }) : "");
}

EmitterJob Emitter::job(gpu::Pass& pass, ParticleConstants& constants) const {
    EmitterJob job = job_;
    job.particles = pass.write(state_);
    if (influenced_) {
        Shot shot{};
        influences_->read(pass, shot);
        job.instances = shot.instances;
        job.lights = shot.lights;
        constants.meshes = shot.meshes;
        constants.deformed = shot.deformed;
    }
    return job;
}

bool Particles::settle(bool hurried) {
    waiting_ = false;
    for (Emitter* emitter : emitters_) {
        if (hurried && emitter->due_) {
            bool ready = all_ready(world_.gpu, {&shaders::scene_particles});
            ready &= emitter->influences_ ? emitter->influences_->ready() : world_.ready();
            waiting_ |= !ready;
        }
    }
    for (Emitter* emitter : emitters_) {
        if (emitter->due_ && !waiting_) {
            const Emitter::Settings& settings = emitter->settings_;
            const std::string trouble =
                trouble_with([&] { world_.objects.drive(emitter->object, settings.busy ? settings.count : 0); });
            if (!trouble.empty()) {
                emitter->problem_.set(trouble);
                emitter->settings_.busy = false;
            }
        }
    }
    return waiting_;
}

void Particles::record(bool runs) {
    gpu::Gpu& gpu = world_.gpu;
    world_.send();
    const bool all = std::exchange(driven_epoch_, world_.objects.driven_epoch) != world_.objects.driven_epoch;
    due_.clear();
    for (Emitter* emitter : emitters_) {
        if (emitter->settings_.busy && (emitter->due_ || all)) {
            const std::string trouble = trouble_with([&] { emitter->prepare(runs && emitter->due_); });
            trouble.empty() ? due_.push_back(emitter) : emitter->problem_.set(trouble);
        }
    }
    if (due_.empty()) {
        return;
    }
    const auto jobs = gpu.stage<EmitterJob>(label, due_.size());
    const auto starts = gpu.stage<uint>(label, due_.size());
    gpu::Pass pass = gpu.pass(label);
    ParticleConstants constants{jobs.address, starts.address, pass.write(world_.objects.driven)};
    for (const Emitter* emitter : due_) {
        jobs.values[constants.job_count] = emitter->job(pass, constants);
        starts.values[constants.job_count++] = std::exchange(constants.items, constants.items + emitter->job_.count);
    }
    pass.dispatch(gpu.pipeline(shaders::scene_particles), list_groups(constants.items), constants);
}

void Particles::simulate(bool runs) {
    if (waiting_) {
        return;
    }
    if (std::ranges::any_of(emitters_, [](const Emitter* emitter) { return emitter->settings_.busy; })) {
        trouble_with([&] { record(runs); }); // It is with the world's tables, and so every render reports it.
    }
    for (Emitter* emitter : emitters_) {
        if (std::exchange(emitter->due_, false) && !emitter->settings_.busy) {
            world_.gpu.destroy(std::exchange(emitter->state_, {}));
        }
    }
    saved_.clear();
}

void Particles::list_state(const Visit& visit) const {
    for (const Emitter* emitter : emitters_) {
        if (emitter->state_) {
            visit(emitter->key_, emitter->state_, emitter->room_ * sizeof(Particle), emitter->version_);
        }
    }
}

void Particles::restore(std::map<std::uint64_t, std::vector<std::byte>> saved) {
    saved_ = std::move(saved);
    for (Emitter* emitter : emitters_) {
        emitter->due_ = emitter->settings_.busy;
        emitter->settings_.step.ticks = 0;
    }
}

std::uint32_t Particles::sprite() {
    if (!sprite_) {
        sprite_ = world_.meshes.add();
        world_.meshes.show(sprite_, std::make_shared<Shape>(Geometry(primitives::sprite())));
    }
    return sprite_.index;
}

std::uint32_t Particles::glow() {
    if (!glow_) {
        MaterialRecord record = Materials::plain;
        record.flags = is_unlit | is_blended | is_additive;
        glow_ = world_.materials.add();
        world_.materials.set(glow_, record, {});
    }
    return glow_.index;
}

} // namespace ghost::scene
