#include "physics/gpu/stepper.hpp"

#include "scene/scene.hpp"
#include "scene/world.hpp"
#include "shaders/physics_allot.hpp"
#include "shaders/physics_carry.hpp"
#include "shaders/physics_density.hpp"
#include "shaders/physics_enter.hpp"
#include "shaders/physics_finish.hpp"
#include "shaders/physics_fluid_skin.hpp"
#include "shaders/physics_hasten.hpp"
#include "shaders/physics_inner.hpp"
#include "shaders/physics_link.hpp"
#include "shaders/physics_move.hpp"
#include "shaders/physics_neighbours.hpp"
#include "shaders/physics_pairs.hpp"
#include "shaders/physics_report.hpp"
#include "shaders/physics_show.hpp"
#include "shaders/physics_skin.hpp"
#include "shaders/physics_solve.hpp"
#include "shaders/physics_spawn.hpp"
#include "shaders/physics_touch.hpp"
#include "shaders/physics_touch_boxes.hpp"
#include "shaders/physics_touch_meshes.hpp"
#include "shaders/physics_widen.hpp"

namespace ghost::physics::device {
namespace {

using namespace shaders;

const gpu::Label enter_label("physics.enter");
const gpu::Label pairs_label("physics.pairs");
const gpu::Label touch_label("physics.touch");
const gpu::Label solve_label("physics.solve");
const gpu::Label neighbours_label("physics.neighbours");
const gpu::Label skin_label("physics.skin");

constexpr std::uint64_t row = 16;                   ///< Bytes.
constexpr std::uint64_t most_contacts = 10'000'000; ///< Their buffer stays under 2 GiB.
constexpr std::uint64_t spare_contacts = 1U << 14;  ///< So that a few bodies can be packed in any way.
constexpr std::uint32_t most_contact_threads = 1U << 20;

/// The variants of touch.comp that bodies and colliders of these forms need, and otherwise null.
std::array<const gpu::Shader*, 3> touch_kernels(std::span<Flock* const> flocks, std::uint32_t collider_forms) {
    std::uint32_t forms = 0;
    for (const Flock* flock : flocks) {
        forms |= bit(flock->settings.form);
    }
    constexpr std::uint32_t others = bit(Form::sphere) | bit(Form::capsule) | bit(Form::hull);
    return {(forms & bit(Form::box)) != 0 ? &physics_touch_boxes : nullptr,
            ((forms | collider_forms) & others) != 0 ? &physics_touch : nullptr,
            (collider_forms & bit(Form::mesh)) != 0 ? &physics_touch_meshes : nullptr};
}

} // namespace

Stepper::Stepper(World& world)
    : hulls(world.scene.gpu, world.scene.meshes), world_(world), gpu_(world.scene.gpu), obstacles_(gpu_) {}

Stepper::~Stepper() { release(); }

void Stepper::release() {
    gpu_.destroy(std::exchange(work_, {}));
    gpu_.destroy(std::exchange(contacts_, {}));
    room_ = {};
    berths_.clear();
    disturb();
}

bool Stepper::ready(Flock& flock, std::uint32_t collider_forms) const {
    bool ready = scene::all_ready(gpu_, {&physics_spawn, &physics_widen, &physics_carry, &physics_enter,
                                         &physics_hasten, &physics_pairs, &physics_allot, &physics_link, &physics_solve,
                                         &physics_move, &physics_finish, &physics_show, &physics_report});
    ready &= world_.scene.ready();
    for (const gpu::Shader* kernel : touch_kernels(std::array{&flock}, collider_forms)) {
        ready &= kernel == nullptr || scene::all_ready(gpu_, {kernel});
    }
    ready &= !flock.forces_ || flock.forces_->ready();
    if (flock.settings.traits.matter == fluid_matter) {
        ready &= scene::all_ready(gpu_, {&physics_neighbours, &physics_density, &physics_inner, &physics_fluid_skin});
    } else if (flock.has_grains()) {
        ready &= scene::all_ready(gpu_, {&physics_inner, &physics_skin});
    }
    return ready;
}

void Stepper::make_room(std::span<Flock* const> flocks) {
    Room room;
    std::uint64_t contacts = spare_contacts;
    for (Flock* flock : flocks) {
        flock->first_ = std::exchange(room.bodies, room.bodies + flock->count_);
        room.grains += flock->has_grains() ? flock->count_ : 0;
        room.fluid |= flock->settings.traits.matter == fluid_matter;
        room.order = ((room.order + flock->key) * 0x9e3779b97f4a7c15) + flock->count_;
        contacts += std::uint64_t{flock->count_} * flock->settings.contacts;
    }
    room.contacts = static_cast<std::uint32_t>(std::min(contacts, most_contacts));
    room.things =
        std::max(room.bodies + std::bit_ceil(obstacles_.count + 256), room.order == room_.order ? room_.things : 0);
    if (room == room_) {
        return;
    }
    disturb();
    std::uint64_t end = 0;
    const auto take = [&end](std::uint64_t bytes) { return std::exchange(end, (end + bytes + 255) / 256 * 256); };
    const std::uint32_t buckets = std::bit_ceil(2 * room.things);
    const std::uint64_t slots = std::uint64_t{2} * room.contacts;
    const TickConstants places{
        .counters = take(sizeof(Counters)),
        .grid = take(((std::uint64_t{buckets} / 4 * 5) + (std::uint64_t{2} * room.things)) * row),
        .solids = take(room.things * sizeof(Solid)),
        .pairs = take(room.contacts * sizeof(uvec2)),
        .ranges = take(room.bodies * sizeof(uvec3)),
        .partners = take(slots * sizeof(uvec2)),
        .movers = take(row * mover_rows * room.things),
        .progress = take(row * progress_rows * room.bodies),
        .kicks = take(slots * 2 * row),
        .grains = take(room.grains * ((grain_rows * row) + (room.fluid ? most_neighbours * sizeof(uint) : 0))),
        .bodies = room.bodies,
        .capacity = room.contacts,
        .first_grain = room.bodies - room.grains,
        .buckets = buckets};
    gpu::Buffer work;
    gpu::Buffer memory;
    try {
        work = gpu_.create_buffer(end);
        memory = gpu_.create_buffer(row * (contact_rows + memory_rows) * room.contacts);
        carry(flocks, places, work, memory);
    } catch (const Error&) { // Fewer flocks can go on in the old arrays.
        gpu_.destroy(work);
        gpu_.destroy(memory);
        throw;
    }
    gpu_.destroy(std::exchange(work_, work));
    gpu_.destroy(std::exchange(contacts_, memory));
    constants_ = places;
    room_ = room;
    berths_.clear();
    for (const Flock* flock : flocks) {
        berths_.push_back({flock->key, flock->first_, flock->count_});
    }
}

void Stepper::carry(std::span<Flock* const> flocks, const TickConstants& places, gpu::Buffer work,
                    gpu::Buffer contacts) {
    for (const Flock* flock : flocks) {
        const auto berth = std::ranges::find(berths_, flock->key, &Berth::key);
        if (berth == berths_.end() || flock->fresh_ || berth->count > flock->count_) {
            continue;
        }
        const std::uint32_t batches = berth->count == flock->count_ ? 1 : flock->batches_;
        if (berth->count % batches != 0) {
            continue;
        }
        const auto part = [&](const TickConstants& in, Address base, Address memory, const Berth& own) {
            return Recollection{.ranges = base + in.ranges + (own.first * sizeof(uvec2)),
                                .partners = base + in.partners,
                                .memory = memory + (row * contact_rows * in.capacity),
                                .grains = flock->has_grains()
                                              ? base + in.grains + (row * grain_rows * (own.first - in.first_grain))
                                              : 0,
                                .capacity = in.capacity,
                                .places = own.count / batches};
        };
        gpu::Pass pass = gpu_.pass(enter_label);
        const Address base = pass.write(work);
        pass.dispatch(gpu_.pipeline(physics_carry), scene::list_groups(berth->count),
                      CarryConstants{part(constants_, pass.read(work_), pass.read(contacts_), *berth),
                                     part(places, base, pass.write(contacts), {0, flock->first_, flock->count_}),
                                     base + places.counters, berth->count});
    }
}

TickConstants Stepper::constants(gpu::Pass& pass, std::uint32_t flags) const {
    TickConstants all = constants_;
    const Address base = pass.write(work_);
    for (Address* address : {&all.counters, &all.grid, &all.solids, &all.pairs, &all.ranges, &all.partners, &all.movers,
                             &all.progress, &all.kicks, &all.grains}) {
        *address += base;
    }
    all.contacts = pass.write(contacts_);
    all.flags = flags | (room_.grains != 0 ? has_grains : 0) | (may_rest_ ? may_rest : 0);
    return all;
}

void Stepper::run(gpu::Label label, const gpu::Shader& kernel, std::uint64_t threads, std::uint32_t flags) {
    gpu::Pass pass = gpu_.pass(label);
    pass.dispatch(gpu_.pipeline(kernel), scene::list_groups(threads), constants(pass, flags));
}

void Stepper::enter(std::span<Flock* const> flocks, std::uint32_t index) {
    const auto records = gpu_.stage<FlockRecord>(enter_label, flocks.size());
    const auto starts = gpu_.stage<uint>(enter_label, flocks.size());
    const auto staged = gpu_.stage<Tick>(enter_label, 1);
    gpu::Pass pass = gpu_.pass(enter_label);
    float cell = reach;
    for (std::uint32_t number = 0; number < flocks.size(); ++number) {
        const Flock& flock = *flocks[number];
        scene::Shot forces{};
        if (flock.forces_ && !flock.overforced_) {
            flock.forces_->read(pass, forces);
        }
        const uint shape = std::to_underlying(flock.settings.form) | (flock.settings.traits.matter << matter_shift) |
                           ((flock.has_grains() ? number : flock.hull_.value_or(0)) << number_shift);
        records.values[number] = {
            pass.read(flock.bodies_), forces.lights, forces.light_count, flock.first_, flock.count_, shape,
            flock.settings.traits};
        starts.values[number] = flock.first_;
        cell = std::min(cell, flock.narrowest_);
    }
    const Step& step = world_.step();
    scene::Shot meshes{};
    world_.scene.meshes.read(pass, meshes);
    staged.values[0] = {
        .flocks = records.address,
        .starts = starts.address,
        .colliders = pass.read(obstacles_.table),
        .hulls = pass.read(hulls.table),
        .meshes = pass.read(world_.scene.meshes.table),
        .deformed = meshes.deformed,
        .gravity = std::bit_cast<vec3>(step.gravity),
        .time = static_cast<float>(std::fmod(static_cast<double>(step.first + index) * step.seconds, 86400)),
        .flock_count = static_cast<uint>(flocks.size()),
        .listed = obstacles_.listed,
        .cell = cell < reach ? std::max(cell, 0.01F) : 1,
        .ordinal = ordinal_};
    constants_.tick = staged.address;
    pass.dispatch(gpu_.pipeline(physics_enter), scene::list_groups(constants_.things), constants(pass, 0));
}

void Stepper::search(gpu::Label label, const gpu::Shader& kernel, std::uint64_t threads, std::uint32_t flags) {
    gpu::Pass pass = gpu_.pass(label);
    scene::Shot meshes{};
    world_.scene.meshes.read(pass, meshes);
    pass.read(world_.scene.meshes.table);
    pass.read(hulls.table);
    pass.dispatch(gpu_.pipeline(kernel), scene::list_groups(threads), constants(pass, flags));
}

bool Stepper::tick(std::span<Flock* const> flocks, std::uint32_t index) {
    // Grains never sleep, and a force may change with the time.
    const auto restless = [](const Flock* flock) { return flock->has_grains() || flock->forces_; };
    if (!obstacles_.follow(world_, hulls, index) || std::ranges::any_of(flocks, restless)) {
        disturb();
    }
    const bool whole = sent_epoch_ != world_.scene.epoch();
    obstacles_.table.send(whole);
    hulls.table.send(whole);
    sent_epoch_ = world_.scene.epoch();
    make_room(flocks);
    if (obstacles_.waiting || rests()) {
        return false;
    }
    may_rest_ = static_cast<float>(++ordinal_ - disturbed_) * world_.step().seconds > sleep_after;
    std::uint32_t substeps = 1;
    for (const Flock* flock : flocks) {
        substeps = std::max(substeps, flock->settings.substeps);
    }
    constants_.things = room_.bodies + obstacles_.count;
    constants_.seconds = world_.step().seconds;
    constants_.substep = constants_.seconds / static_cast<float>(substeps);
    // Each takes several contacts if there are more.
    const std::uint32_t contact_threads = std::min((gpu_.is_cpu() ? 1 : 4) * room_.bodies, most_contact_threads);
    const std::uint64_t grain_threads = std::uint64_t{room_.grains} * grain_team;

    enter(flocks, index);
    run(enter_label, physics_hasten, room_.bodies);
    search(pairs_label, physics_pairs, constants_.things, first_pass);
    search(pairs_label, physics_pairs, constants_.things, 0);
    if (room_.fluid) {
        run(neighbours_label, physics_neighbours, room_.grains);
    }
    for (const gpu::Shader* kernel : touch_kernels(flocks, obstacles_.forms)) {
        if (kernel != nullptr) {
            search(touch_label, *kernel, contact_threads, 0);
        }
    }
    run(solve_label, physics_allot, room_.bodies);
    run(solve_label, physics_link, contact_threads);
    for (std::uint32_t substep = 0; substep < substeps; ++substep) {
        const uint first = substep == 0 ? first_pass : 0;
        run(solve_label, physics_move, room_.bodies, first);
        if (room_.fluid) {
            run(solve_label, physics_density, grain_threads);
        }
        if (room_.grains != 0) {
            run(solve_label, physics_inner, grain_threads);
        }
        run(solve_label, physics_solve, contact_threads, first | (substep + 1 == substeps ? last_pass : 0));
    }
    gpu::Pass pass = gpu_.pass(solve_label);
    for (const Flock* flock : flocks) {
        pass.write(flock->bodies_);
    }
    pass.dispatch(gpu_.pipeline(physics_finish), scene::list_groups(constants_.things), constants(pass, 0));
    return true;
}

void Stepper::skin(const Flock& flock) {
    scene::Meshes& meshes = world_.scene.meshes;
    const std::uint32_t mesh = meshes.number(flock.settings.mesh);
    if (meshes.table.records[mesh].poses == 0) {
        return;
    }
    const bool fluid = flock.settings.traits.matter == fluid_matter;
    gpu::Pass pass = gpu_.pass(skin_label);
    SkinConstants skin{.bodies = pass.read(flock.bodies_),
                       .meshes = pass.read(meshes.table),
                       .deformed = meshes.write_deformed(pass),
                       .lattice = flock.settings.traits.lattice,
                       .mesh = mesh,
                       .first = flock.first_,
                       .stride = room_.grains,
                       .share = world_.step().share};
    if (fluid && flock.stepped_ && room_.fluid) {
        const Address grains = pass.read(work_) + constants_.grains;
        const std::uint32_t first = flock.first_ - constants_.first_grain;
        skin.grains = grains + (row * grain_rows * first);
        skin.neighbours = grains + (row * grain_rows * room_.grains) + (sizeof(uint) * first);
    }
    const scene::MeshRecord& record = meshes.table.records[mesh];
    pass.dispatch(gpu_.pipeline(fluid ? physics_fluid_skin : physics_skin),
                  scene::list_groups(std::uint64_t{record.vertex_count} * record.poses), skin);
}

} // namespace ghost::physics::device
