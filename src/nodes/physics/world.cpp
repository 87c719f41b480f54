#include "graph/setback.hpp"
#include "nodes/physics/family.hpp"

#include <fmt/format.h>

#include <atomic>

namespace ghost::nodes::bodies {
namespace {

/// Puts the world's settings back when its node goes.
struct Ruling {
    explicit Ruling(const Context& context) : all(world(context)), key(context.key) {}
    ~Ruling() {
        if (all.settings_owner == key) {
            all.settings_owner = 0;
            all.settings = {};
        }
    }
    Ruling(const Ruling&) = delete;
    Ruling& operator=(const Ruling&) = delete;

    physics::World& all;
    std::uint64_t key;
};

struct Colliding {
    explicit Colliding(const Context& context) : all(world(context)), key(context.key), look(all.scene) {}
    ~Colliding() { all.colliders.remove(key); }
    Colliding(const Colliding&) = delete;
    Colliding& operator=(const Colliding&) = delete;

    physics::World& all;
    std::uint64_t key;
    Look look;
    physics::Colliders::Wish held; ///< What a held frame shows.
};

NodeType settings() {
    return node("physics.world",
                "Sets the gravity and the tick rate of all bodies. A show needs none, and may have one.",
                {pin::vec3("gravity", 0, -9.81, 0).doc("Metres a second squared"),
                 number("rate", 60).limit(10, 1000).doc("Ticks a second")},
                {integer("ticks").doc("In this frame"),
                 pin::trigger("behind").doc("The frame was longer than 8 ticks, and the rest was dropped")},
                [](Context& context, const Frame&, Vec3 gravity, double rate) {
                    physics::World& all = context.local<Ruling>(context).all;
                    if (all.settings_owner != 0 && all.settings_owner != context.key) {
                        fail("the show has another physics.world");
                    }
                    if (!physics::in_range(glm::vec3(gravity))) {
                        fail("the gravity is not a number, or out of range");
                    }
                    all.settings_owner = context.key;
                    all.settings = context.held ? all.settings : physics::Settings{gravity, within(rate, 10, 1000)};
                    return std::tuple(Integer{all.step().ticks}, all.step().ticks != 0 && all.step().dropped != 0);
                });
}

NodeType collider() {
    return node(
        "physics.collider", "Things that stop and push all bodies, and that only the graph moves. It takes spreads.",
        {choice("shape", forms).doc("A plane has no end, and faces its y. A mesh may be a heightfield"), size, position,
         rotation, friction, bounce,
         boolean("sweep", true).doc("Whether it carries bodies along as it moves, or else jumps"), drawn_mesh,
         pin::material("material"), tint},
        {pin::object("out")},
        [](Context& context, Form form, In<Vec3> sizes, In<Vec3> positions, In<Vec3> rotations, double grip,
           double spring, bool sweep, MeshHandle mesh, MaterialHandle material, In<Color> colors,
           Out<ObjectHandle> out) {
            auto& [all, key, look, held] = context.local<Colliding>(context);
            const std::size_t count = spread_length({sizes.size(), positions.size(), rotations.size(), colors.size()});
            out.push(look.dress(context, shape_of(form, count == 0 ? Vec3(1) : sizes[0], mesh), mesh, material));
            physics::Colliders::Wish& wish = counts(context) ? all.colliders.wish(key) : held;
            wish.object = look.object();
            wish.friction = static_cast<float>(within(grip, 0, 100));
            wish.bounce = static_cast<float>(within(spring, 0, 1));
            wish.sweeps = sweep;
            wish.shapes.resize(count);
            wish.poses.resize(count);
            std::optional<std::size_t> bad;
            for (std::size_t at = 0; at < count; ++at) {
                wish.shapes[at] = shape_of(form, sizes[at], mesh);
                wish.poses[at] = motion_of(positions[at], rotations[at]);
                if (!physics::in_range(wish.shapes[at]) || !physics::in_range(wish.poses[at])) {
                    wish.shapes[at].size = {};
                    wish.poses[at] = {};
                    bad = bad.value_or(at);
                }
            }
            // It is drawn where the bodies have met it, and so it runs again until they have caught up.
            std::atomic<bool> lags = false;
            const auto fill = [&](std::size_t first, std::span<scene::Local> locals) {
                for (std::size_t at = first; scene::Local& local : locals) {
                    const physics::Motion& wished = wish.poses[at];
                    const physics::Motion pose = sweep && !context.held
                                                     ? all.colliders.drawn(key, at, all.step().share).value_or(wished)
                                                     : wished;
                    if (pose != wished) {
                        lags = true;
                    }
                    local = local_of(pose, wish.shapes[at].size, scene::narrow(scenes::linear(colors[at])));
                    ++at;
                }
            };
            all.scene.objects.place(look.object(), count, std::cref(fill));
            if (lags) {
                all.wake(key);
            }
            if (bad) {
                throw Setback(fmt::format("collider {} is left out: its size or pose is out of range", *bad));
            }
            if (const auto set = all.colliders.sets.find(key); set != all.colliders.sets.end()) {
                if (!set->second.trouble.empty()) {
                    throw Setback(set->second.trouble);
                }
            }
        });
}

} // namespace

void add_world(Registry& registry) {
    registry.add(settings());
    registry.add(collider());
}

} // namespace ghost::nodes::bodies
