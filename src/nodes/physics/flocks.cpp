#include "nodes/physics/flocks.hpp"

#include "base/parallel.hpp"
#include "graph/setback.hpp"

#include <fmt/format.h>
#include <glm/gtc/packing.hpp>

#include <numbers>

namespace ghost::nodes::bodies {

namespace device = physics::device;

void Herd::tend(const Care& care) {
    if (care.watched.size() > device::most_watched) {
        fail("it can watch {} bodies, not {}", device::most_watched, care.watched.size());
    }
    flock.set_forces(scenes::handles(care.forces, forces_));
    flock.settings.substeps = static_cast<std::uint32_t>(std::clamp<Integer>(care.substeps, 4, 200));
    flock.watched.clear();
    for (std::size_t at = 0; at < care.watched.size(); ++at) {
        if (care.watched[at] >= 0) {
            flock.watched.push_back(static_cast<std::uint32_t>(std::min<Integer>(care.watched[at], INT32_MAX)));
        }
    }
}

bool Herd::restarts(const Context& context, bool reset, std::size_t count, std::uint64_t kind) {
    const std::uint64_t frame = world(context).scene.frame();
    // The node's state keeps nothing of a start on a held frame, or in an earlier call of this one.
    const bool provisional = flock.is_fresh() && (started_held_ || (!context.held && started_on_ == frame));
    const bool same = fits(count, kind);
    if (context.held && (provisional || !same || flock.needs_start())) {
        world(context).wake(context.key);
    }
    if (!provisional && !flock.needs_start() && (context.held || (same && !reset))) {
        return false;
    }
    flock.restart(count, same);
    kind_ = kind;
    started_held_ = context.held;
    started_on_ = frame;
    refusal.clear();
    return true;
}

void Herd::report(Out<Vec3> positions) const {
    for (const device::Sighting& seen : flock.news().watched) {
        positions.push(std::bit_cast<glm::vec3>(seen.position));
    }
    if (const std::string trouble = flock.trouble(); !trouble.empty() || !refusal.empty()) {
        throw Setback(trouble.empty() ? refusal : trouble);
    }
}

Seed seed_of(const physics::Motion& motion, glm::vec3 sides, double mass, glm::vec4 color) {
    if (!physics::in_range(motion) || !physics::in_range(physics::Shape{.size = sides}) || !is_mass(mass)) {
        return {.rotation = {0, 0, 0, 1}};
    }
    const glm::quat turn = motion.rotation;
    return {.position = std::bit_cast<device::vec3>(motion.position),
            .mass = static_cast<float>(mass),
            .rotation = {turn.x, turn.y, turn.z, turn.w},
            .velocity = std::bit_cast<device::vec3>(motion.velocity),
            .spin = std::bit_cast<device::vec3>(motion.spin),
            .size = std::bit_cast<device::vec3>(sides),
            .color = std::bit_cast<device::uvec2>(glm::packHalf4x16(color))};
}

namespace {

struct Rigid {
    explicit Rigid(const Context& context) : look(world(context).scene), herd(context) {}

    Look look;
    Herd herd;
};

struct Starts {
    Form form;
    In<Vec3> sizes, positions, rotations, velocities, spins;
    In<double> masses;
    In<Color> colors;

    std::size_t count() const {
        return spread_length({sizes.size(), positions.size(), rotations.size(), velocities.size(), spins.size(),
                              masses.size(), colors.size()});
    }
};

/// The node's state.
struct Batches {
    std::uint64_t made;
    std::uint64_t places; ///< Of each: the length of the longest so far.
};

void sow(Herd& herd, const Starts& starts, std::size_t first, std::size_t places) {
    const std::size_t count = starts.count();
    const std::span<Seed> all = herd.flock.sow(static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(places));
    const std::span<Seed> seeds = all.first(count);
    std::ranges::fill(all.subspan(count), Seed{.rotation = {0, 0, 0, 1}});
    const scenes::Derived tints(starts.colors, [](Color color) { return glm::vec4(scenes::linear(color)); });
    const auto fill = [&](std::size_t begin, std::size_t end) {
        for (std::size_t at = begin; at < end; ++at) {
            seeds[at] =
                seed_of(motion_of(starts.positions[at], starts.rotations[at], starts.velocities[at], starts.spins[at]),
                        shape_of(starts.form, starts.sizes[at], {}).size, starts.masses[at], tints[at]);
        }
    };
    parallel_for(count, 2048, std::cref(fill));
    herd.refusal.clear();
    if (const auto bad = std::ranges::find(seeds, 0.0F, &Seed::mass); bad != seeds.end()) {
        herd.refusal = fmt::format("body {} is left out ({} in all): it has no mass, or a value that is out of range "
                                   "or not a number",
                                   bad - seeds.begin(), std::ranges::count(seeds, 0.0F, &Seed::mass));
    }
}

struct Tidings {
    Out<Integer> alive, awake;
    Out<bool> hit;
    Out<Integer> hits, hit_bodies;
    Out<Vec3> hit_positions;
    Out<double> hit_speeds;
    Out<Vec3> rotations, velocities, hit_points;
};

void tell(const Flock::News& news, Tidings to) {
    to.alive.push(news.census.alive);
    to.awake.push(news.census.awake);
    to.hit.push(news.census.hits != 0);
    to.hits.push(news.census.hits);
    for (const device::Sighting& hit : news.hits) {
        to.hit_bodies.push(hit.body);
        to.hit_positions.push(std::bit_cast<glm::vec3>(hit.position));
        to.hit_speeds.push(hit.hit);
        to.hit_points.push(std::bit_cast<glm::vec3>(hit.hit_point));
    }
    for (const device::Sighting& seen : news.watched) {
        const auto [x, y, z, w] = seen.rotation;
        to.rotations.push(glm::eulerAngles(glm::dquat(w, x, y, z)) / (2 * std::numbers::pi));
        to.velocities.push(std::bit_cast<glm::vec3>(seen.velocity));
    }
}

} // namespace

void add_gpu_bodies(Registry& registry) {
    using pin::vec3;
    registry.add(node(
        "physics.bodies", "Rigid bodies on the GPU, by the million: one for each element of the longest spread.",
        {body_shape,
         size,
         position,
         rotation,
         vec3("velocity").doc("Metres a second").may_be_empty(),
         vec3("spin").doc("Turns a second").may_be_empty(),
         number("mass", 1).range(0, 100).doc("Kilograms").may_be_empty(),
         tint,
         pin::trigger("spawn").doc("Adds a batch, from the spreads as they are now, in place of the oldest"),
         restart,
         integer("batches", 1).limit(1, device::most_bodies).doc("How many live at once"),
         boolean("start", true).doc("Whether it begins with a batch, or waits for a spawn"),
         friction,
         bounce,
         number("damping", 0.05).range(0, 5).doc("How fast they lose their speed and spin, a second"),
         boolean("sleep", true).doc("Whether those at rest stand quite still until something disturbs them"),
         fields,
         substeps,
         integer("contacts", 8).limit(1, 256).doc("The room for contacts that each body adds"),
         number("least_hit", 1).range(0, 20).doc("Metres a second: a softer impact is no hit"),
         watch,
         drawn_mesh,
         pin::material("material")},
        {pin::object("out"), integer("alive").doc("This and all that follow are three frames old"), integer("awake"),
         pin::trigger("hit"), integer("hits").doc("How many bodies were hit in that frame"),
         integer("hit_bodies").doc("Up to 64 of them, the hardest hit first"),
         vec3("hit_positions").doc("Their centres"), number("hit_speeds"), watched_positions, vec3("rotations"),
         vec3("velocities"), vec3("hit_points").doc("Where on their surfaces the bodies of hit_bodies were hit")},
        [](Context& context, Batches& state, Form form, In<Vec3> sizes, In<Vec3> positions, In<Vec3> rotations,
           In<Vec3> velocities, In<Vec3> spins, In<double> masses, In<Color> colors, bool spawn, bool reset,
           Integer batches, bool start, double grip, double spring, double damping, bool sleeps,
           In<ObjectHandle> forces, Integer steps, Integer contacts, double least_hit, In<Integer> watched,
           MeshHandle mesh, MaterialHandle material, Out<ObjectHandle> out, Out<Integer> alive, Out<Integer> awake,
           Out<bool> hit, Out<Integer> hits, Out<Integer> hit_bodies, Out<Vec3> hit_positions, Out<double> hit_speeds,
           Out<Vec3> places, Out<Vec3> turns, Out<Vec3> speeds, Out<Vec3> hit_points) {
            auto& [look, herd] = context.local<Rigid>(context);
            const Starts starts{form, sizes, positions, rotations, velocities, spins, masses, colors};
            const auto ring = static_cast<std::size_t>(std::clamp<Integer>(batches, 1, device::most_bodies));
            out.push(look.dress(context, shape_of(form, sizes.size() == 0 ? Vec3(1) : sizes[0], mesh), mesh, material));
            herd.tend({forces, steps, watched});
            Flock& flock = herd.flock;
            const bool goes_on = flock.is_restoring();
            const bool spawns = spawn && !context.held;
            // The batch that it starts with follows the spreads' length until there is another.
            const bool follows = state.made == 0 || (start && state.made == 1 && !spawns);
            const std::uint64_t kind = (ring * 4) + std::to_underlying(form);
            const bool keeps = !follows && !reset && !flock.needs_start() && herd.fits(flock.count(), kind);
            std::size_t length = keeps ? flock.count() / ring : starts.count();
            length = goes_on && state.made != 0 ? state.places : length;
            const bool restarts = herd.restarts(context, reset, length * ring, kind);
            Flock::Settings& settings = flock.settings;
            settings.form = form;
            settings.mesh = form == Form::hull ? mesh : MeshHandle();
            settings.object = look.object();
            settings.contacts = static_cast<std::uint32_t>(std::clamp<Integer>(contacts, 1, 256));
            settings.traits = {.friction = static_cast<float>(within(grip, 0, 100)),
                               .bounce = static_cast<float>(within(spring, 0, 1)),
                               .damping = static_cast<float>(within(damping, 0, 1e3)),
                               .sleeps = sleeps ? 1U : 0U,
                               .least_hit = static_cast<float>(within(least_hit, 0, 1e6))};
            state = restarts && !goes_on ? Batches{0, length} : state;
            if (restarts ? start || spawn : spawns) {
                const std::size_t room = goes_on ? length : std::max(flock.count() / ring, starts.count());
                flock.widen(ring, room);
                if (room >= starts.count()) {
                    sow(herd, starts, state.made % ring * room, room);
                }
                state = goes_on ? state : Batches{state.made + 1, room};
            }
            tell(flock.news(),
                 {alive, awake, hit, hits, hit_bodies, hit_positions, hit_speeds, turns, speeds, hit_points});
            herd.report(places);
        }));
}

} // namespace ghost::nodes::bodies
