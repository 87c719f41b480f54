#include "physics/gpu/flock.hpp"

#include "base/hash.hpp"
#include "physics/gpu/solver.hpp"
#include "scene/numbers.hpp"
#include "scene/scene.hpp"
#include "scene/world.hpp"
#include "shaders/physics_report.hpp"
#include "shaders/physics_show.hpp"
#include "shaders/physics_spawn.hpp"
#include "shaders/physics_widen.hpp"

#include <fmt/format.h>

#include <cstring>

namespace ghost::physics::device {
namespace {

const gpu::Label spawn_label("physics.spawn");
const gpu::Label show_label("physics.show");

static_assert(most_hits == scene::list_group, "one workgroup of show.comp picks them");

} // namespace

Flock::Flock(World& world, std::uint64_t node)
    : key(node), world_(world), census_(world.scene.gpu), report_(world.scene.gpu) {
    world.solver<Solver>().flocks.push_back(this);
}

Flock::~Flock() {
    std::erase(world_.solver<Solver>().flocks, this);
    world_.scene.gpu.destroy(bodies_);
}

void Flock::set_forces(std::span<const scene::ObjectHandle> forces) {
    if (forces.empty()) {
        forces_.reset();
    } else if (!forces_ || !std::ranges::equal(forces_->roots, forces)) {
        forces_ = world_.scene.scene_of(forces);
    }
}

void Flock::check_limit(std::size_t count) const {
    std::uint64_t total = count;
    for (const Flock* other : world_.solver<Solver>().flocks) {
        total += other == this ? 0 : other->count();
    }
    if (total > most_bodies) {
        fail("the show would have {} bodies and grains on the GPU, over the limit of {}", total, most_bodies);
    }
}

std::uint64_t Flock::fingerprint(std::uint64_t seed) const {
    const std::array<std::uint64_t, 6> parts{
        key, plantings_, std::to_underlying(settings.form), settings.mesh.index, settings.substeps, forces_ ? 1U : 0U};
    return hash(std::as_bytes(std::span(&settings.traits, 1)), hash(std::as_bytes(std::span(parts)), seed));
}

void Flock::restart(std::size_t count, bool alike) {
    check_limit(count);
    void_ |= !alike || fresh_ || count != count_;
    stepped_ &= !void_;
    count_ = static_cast<std::uint32_t>(count);
    wider_count_ = 0;
    starved_until_ = 0;
    seeds_.clear();
    restarting_ = fresh_ = true;
}

void Flock::discard() {
    void_ = true;
    stepped_ = false;
    world_.wake(key);
}

void Flock::widen(std::size_t batches, std::size_t places) {
    if (batches * places <= count()) {
        return;
    }
    if (restarting_) {
        restart(batches * places, false);
        return;
    }
    check_limit(batches * places);
    wider_count_ = static_cast<std::uint32_t>(batches * places);
    batches_ = static_cast<std::uint32_t>(batches);
}

std::span<Seed> Flock::sow(std::uint32_t first, std::uint32_t count) {
    first_seed_ = first;
    seeds_.resize(count);
    return seeds_;
}

bool Flock::is_restoring() const { return world_.solver<Solver>().has_saved(key); }

std::string Flock::trouble() const {
    const Census& census = news_.census;
    if (!failure_.empty()) {
        return failure_;
    }
    if ((census.troubles & too_many_pairs) != 0) {
        return "there are more contacts than there is room for, so some bodies pass through others: raise \"contacts\"";
    }
    if ((census.troubles & too_crowded) != 0) {
        return fmt::format("over {} bodies are in one place, and pass through each other", most_in_a_cell);
    }
    if ((census.troubles & too_hasty) != 0) {
        return fmt::format("a dense swarm of fast bodies may pass through colliders, since there are over {}",
                           most_tried);
    }
    if ((census.troubles & too_fine) != 0) {
        return fmt::format("a body meets over {} triangles of a mesh, and misses the rest", most_triangles);
    }
    return census.lost == 0
               ? ""
               : fmt::format("body {} has left the range and is removed ({} in all)", ~census.first_lost, census.lost);
}

void Flock::fail_with(std::string message) {
    if (std::exchange(failure_, std::move(message)) != failure_) {
        world_.wake(key);
    }
}

std::vector<Body> Flock::read() const {
    const gpu::Readback readback = world_.scene.gpu.read_back(bodies_);
    world_.scene.gpu.submit();
    std::vector<Body> bodies(count_);
    std::memcpy(bodies.data(), readback.wait().data(), bodies.size() * sizeof(Body));
    return bodies;
}

void Flock::listen() {
    bool changed = !news_.hits.empty();
    news_.hits.clear();
    news_.census.hits = 0;
    if (const gpu::Readback due = std::move(awaited_[world_.scene.frame() % report_lag])) {
        const std::span<const std::byte> bytes = due.wait();
        const Census& census = *reinterpret_cast<const Census*>(bytes.data());
        const std::span sightings(reinterpret_cast<const Sighting*>(bytes.data() + sizeof(Census)),
                                  (bytes.size() - sizeof(Census)) / sizeof(Sighting));
        changed |= !scene::same_bits(news_.census, census) || sightings.size() > most_hits || !news_.watched.empty();
        news_.census = census;
        std::ranges::copy_if(sightings.first(most_hits), std::back_inserter(news_.hits),
                             [](const Sighting& hit) { return hit.body != scene::absent; });
        std::ranges::sort(news_.hits, {}, [](const Sighting& hit) { return std::pair(-hit.hit, hit.body); });
        news_.watched.assign_range(sightings.subspan(most_hits));
    }
    if (changed) {
        world_.wake(key);
    }
}

void Flock::measure_seeds(const Hull& hull) {
    const glm::vec3 sides = 2.0F * std::bit_cast<glm::vec3>(hull.halves);
    for (const Seed& seed : seeds_) {
        if (seed.mass != 0) {
            const auto size = std::bit_cast<glm::vec3>(seed.size);
            const float width = settings.form == Form::sphere ? 1.5F * size.x : glm::length(size * sides);
            narrowest_ = std::min(narrowest_, width);
        }
    }
}

void Flock::spread_out() {
    gpu::Gpu& gpu = world_.scene.gpu;
    const gpu::Buffer wider = gpu.create_buffer(wider_count_ * sizeof(Body));
    if (count_ != 0) {
        gpu::Pass pass = gpu.pass(spawn_label);
        pass.dispatch(
            gpu.pipeline(shaders::physics_widen), scene::list_groups(count_),
            WidenConstants{pass.read(bodies_), pass.write(wider), count_, count_ / batches_, wider_count_ / batches_});
    }
    gpu.destroy(std::exchange(bodies_, wider));
    count_ = std::exchange(wider_count_, 0);
}

void Flock::plant(const Hull& hull) {
    gpu::Gpu& gpu = world_.scene.gpu;
    ++plantings_;
    if (restarting_) {
        void_ = true; // If there is no memory.
        gpu.destroy(std::exchange(bodies_, {}));
        bodies_ = gpu.create_buffer(std::max(count_, 1U) * sizeof(Body));
        awaited_ = {};
        news_.census.lost = 0;
        narrowest_ = INFINITY;
        fresh_ = true;
        stepped_ = false;
    } else if (wider_count_ != 0) {
        spread_out();
    }
    if (!seeds_.empty()) {
        measure_seeds(hull);
        const gpu::Staged<Seed> staged = gpu.stage<Seed>(spawn_label, seeds_.size());
        std::ranges::copy(seeds_, staged.values.begin());
        gpu::Pass pass = gpu.pass(spawn_label);
        pass.dispatch(gpu.pipeline(shaders::physics_spawn), scene::list_groups(seeds_.size()),
                      SpawnConstants{staged.address, pass.write(bodies_) + (first_seed_ * sizeof(Body)), hull.center,
                                     static_cast<uint>(seeds_.size()), first_name(key, first_seed_ / seeds_.size())});
    }
    seeds_.clear();
    void_ = restarting_ = false;
}

void Flock::recall(std::span<const Body> bodies, const Hull& hull) {
    news_ = {};
    for (const Body& body : bodies) {
        news_.census.alive += body.mass != 0 ? 1 : 0;
        news_.census.awake += body.mass != 0 && (settings.traits.sleeps == 0 || body.calm < sleep_after) ? 1 : 0;
    }
    for (const std::uint32_t number : watched) {
        const Body body = number < bodies.size() ? bodies[number] : Body{.rotation = {0, 0, 0, 1}};
        const auto [x, y, z, w] = body.rotation;
        const glm::vec3 offset = std::bit_cast<glm::vec3>(hull.center) * std::bit_cast<glm::vec3>(body.size);
        const glm::vec3 place = std::bit_cast<glm::vec3>(body.position) - (glm::quat(w, x, y, z) * offset);
        news_.watched.push_back({std::bit_cast<vec3>(place), number, body.rotation, body.velocity});
    }
    world_.wake(key);
}

void Flock::adopt(std::vector<std::byte> saved, const Hull& hull) {
    gpu::Gpu& gpu = world_.scene.gpu;
    const auto bytes = std::make_shared<const std::vector<std::byte>>(std::move(saved));
    const std::span bodies(reinterpret_cast<const Body*>(bytes->data()), count_);
    ++plantings_;
    seeds_.resize(count_);
    std::ranges::transform(bodies, seeds_.begin(),
                           [](const Body& body) { return Seed{.mass = body.mass, .size = body.size}; });
    narrowest_ = INFINITY;
    measure_seeds(hull);
    seeds_.clear();
    recall(bodies, hull);
    const gpu::Buffer source = gpu.create_buffer(bytes->size(), {*bytes, bytes});
    gpu.destroy(std::exchange(bodies_, gpu.create_buffer(bytes->size())));
    gpu.copy(spawn_label, source, bodies_);
    gpu.destroy(source);
    void_ = restarting_ = fresh_ = false;
}

void Flock::show(const Hull& hull, bool drawn, bool reports, gpu::Buffer counters) {
    scene::World& things = world_.scene;
    gpu::Gpu& gpu = things.gpu;
    const std::uint64_t report_bytes = sizeof(Census) + ((most_hits + watched.size()) * sizeof(Sighting));
    census_.fit(sizeof(Census) + (hit_lanes * sizeof(uint)));
    report_.fit(report_bytes);
    ShowConstants constants{.center = hull.center,
                            .share = fresh_ ? 1 : world_.step().share,
                            .halves = hull.halves,
                            .count = count_,
                            .watched_count = static_cast<uint>(watched.size()),
                            .least_hit = settings.traits.least_hit,
                            .sleeps = settings.traits.sleeps};
    {
        gpu::Pass pass = gpu.pass(show_label);
        constants.bodies = pass.write(bodies_);
        constants.census = reports ? pass.write(census_) : 0;
        if (settings.object && drawn) {
            constants.locals = pass.write(things.objects.driven) +
                               (things.objects.table.records[settings.object.index].first_local * sizeof(scene::Local));
        }
        pass.dispatch(gpu.pipeline(shaders::physics_show), scene::list_groups(count_), constants);
    }
    if (!reports) {
        return;
    }
    reported_ = watched;
    if (!watched.empty()) {
        const gpu::Staged<uint> staged = gpu.stage<uint>(show_label, watched.size());
        std::ranges::copy(watched, staged.values.begin());
        constants.watched = staged.address;
    }
    gpu::Pass pass = gpu.pass(show_label);
    constants.bodies = pass.read(bodies_);
    constants.census = pass.write(census_);
    constants.report = pass.write(report_);
    constants.counters = counters ? pass.write(counters) : 0;
    pass.dispatch(gpu.pipeline(shaders::physics_report), scene::list_groups(most_hits + watched.size()), constants);
    awaited_[things.frame() % report_lag] = gpu.read_back(show_label, report_, 0, report_bytes);
}

} // namespace ghost::physics::device
