#include "nodes/scene/family.hpp"
#include "scene/limits.hpp"
#include "scene/particles/flow.hpp"

namespace ghost::nodes::scenes {
namespace {

using scene::narrow;

constexpr auto force_kinds = std::to_array<std::string_view>({"wind", "attract", "vortex", "turbulence"});

struct Emitting {
    explicit Emitting(const Context& context) : emitter(world(context), context.key) {}

    scene::Emitter emitter;
    std::vector<scene::vec3> sources;
    std::vector<ObjectHandle> influences;
    std::vector<ObjectHandle> forces;
};

NodeType particles() {
    using pin::vec3;
    return node(
        "scene.particles", "Emits particles, which live and move on the GPU.",
        {integer("count", 1000).limit(1, scene::limits::particles).doc("How many live at once, at full flow"),
         fraction("flow", 1),
         pin::trigger("burst"),
         fraction("burst_size", 0.25).doc("The share of the count that a burst starts, in place of the oldest"),
         number("life", 2).range(0, 20).doc("Seconds"),
         fraction("variety", 0.25).doc("By how much lives and sizes may fall short"),
         vec3("position").doc("Metres. Particles start at each element in turn").may_be_empty(),
         vec3("area").doc("Metres: the sides of a box around that"),
         vec3("velocity", 0, 1, 0).doc("Metres a second"),
         number("scatter", 0.5).range(0, 20).doc("Metres a second, at most, added in any direction"),
         vec3("gravity").doc("Metres a second squared"),
         number("drag").range(0, 5).doc("How fast they lose their speed, a second"),
         pin::object("forces").doc("A list of wires from scene.force").may_be_empty(),
         pin::object("blockers").doc("A list of wires from objects, whose surfaces stop them").may_be_empty(),
         fraction("bounce", 0.3),
         fraction("friction", 0.2),
         boolean("die").doc("Whether a blocker ends them"),
         pin::mesh("mesh").doc("Without one, they are soft discs that face the camera"),
         pin::material("material").doc("Without one, they add their colour as light"),
         pin::vec2("size", 0.1, 0.1).doc("Metres, at birth and at death"),
         pin::color("color"),
         pin::color("end_color", 1, 1, 1, 0),
         number("brightness", 1).range(0, 20).doc("Multiplies both colours"),
         number("streak").range(0, 0.2).doc("Seconds of their motion that they are drawn out along"),
         number("spin").range(0, 4).doc("Turns a second, each from an angle of its own"),
         boolean("shadow", true).doc("Whether they cast one, unless they are blended"),
         integer("seed")},
        {pin::object("out")},
        [](Context& context, scene::Flow& flow, Delta delta, Integer count, double share, bool burst, double burst_size,
           double life, double variety, In<Vec3> positions, Vec3 area, Vec3 velocity, double scatter, Vec3 gravity,
           double drag, In<ObjectHandle> forces, In<ObjectHandle> blockers, double bounce, double friction, bool dies,
           MeshHandle mesh, MaterialHandle material, Vec2 size, Color first, Color last, double brightness,
           double streak, double spin, bool shadow, Integer seed) {
            auto& local = context.local<Emitting>(context);
            const auto ring = static_cast<std::uint32_t>(std::clamp<Integer>(count, 1, scene::limits::particles));
            life = within(life, 1e-3, 1e4);
            const scene::Step step = flow.advance(
                delta.seconds, {ring, life, within(share, 0, 1) * ring / life,
                                burst ? static_cast<std::uint32_t>(std::ceil(within(burst_size, 0, 1) * ring)) : 0});
            const Vec4 gain(Vec3(within(brightness, 0, 1e6)), 1);
            const scene::Breed breed{.area = narrow(area),
                                     .scatter = narrow(scatter),
                                     .velocity = narrow(velocity),
                                     .life = narrow(life),
                                     .gravity = narrow(gravity),
                                     .drag = narrow(within(drag, 0, 1e3)),
                                     .first_color = narrow(linear(first) * gain),
                                     .last_color = narrow(linear(last) * gain),
                                     .sizes = {narrow(size.x), narrow(size.y)},
                                     .variety = narrow(within(variety, 0, 1)),
                                     .streak = narrow(within(streak, 0, 10)),
                                     .spin = narrow(spin),
                                     .bounce = narrow(within(bounce, 0, 1)),
                                     .friction = narrow(within(friction, 0, 1e3)),
                                     .dies = dies ? 1U : 0U,
                                     .seed = static_cast<std::uint32_t>(context.key + static_cast<std::uint64_t>(seed)),
                                     .is_sprite = mesh ? 0U : 1U};
            local.sources.resize(positions.size());
            for (std::size_t at = 0; at < positions.size(); ++at) {
                local.sources[at] = narrow(positions[at]);
            }
            handles(blockers, local.influences);
            local.influences.append_range(handles(forces, local.forces));
            local.emitter.describe({ring, flow.is_busy(), breed, step}, local.sources, local.influences);
            scene::World& all = world(context);
            all.objects.set_shape(local.emitter.object, mesh ? all.meshes.number(mesh) : all.particles.sprite(),
                                  material ? all.materials.number(material) : all.particles.glow(),
                                  (shadow ? scene::casts_shadow : 0) | (mesh ? 0 : scene::is_sprite));
            return local.emitter.object;
        });
}

NodeType force() {
    return node(
        "scene.force", "A field that pushes particles and bodies. It takes spreads, and moves with a group.",
        {choice("kind", force_kinds), position,
         pin::vec3("direction", 0, 1, 0)
             .doc("Of a wind, or the axis that a vortex turns anticlockwise about")
             .may_be_empty(),
         number("strength", 5).range(-50, 50).doc("Metres a second squared").may_be_empty(),
         number("range", 1000).range(0, 100).doc("Metres: it fades out to nothing here").may_be_empty(),
         number("size", 2).range(0, 20).doc("Metres across an eddy of turbulence"),
         number("pace", 0.1).range(0, 2).doc("How often turbulence goes through its changes, a second")},
        {pin::object("out")},
        [](Context& context, double kind, In<Vec3> positions, In<Vec3> directions, In<double> strengths,
           In<double> ranges, double size, double pace) {
            const auto fill = [&](std::size_t first, std::span<scene::Local> locals) {
                for (std::size_t at = first; scene::Local& local : locals) {
                    local = {narrow(scene::looking(positions[at], directions[at])),
                             {1, 1, 1, 1},
                             narrow(Vec4(within(ranges[at], 0, 1e6), within(size, 1e-3, 1e6), pace, strengths[at]))};
                    ++at;
                }
            };
            scene::Objects& objects = world(context).objects;
            objects.set_light(object(context), scene::wind_force + static_cast<std::uint32_t>(kind), false, nullptr);
            objects.place(object(context),
                          spread_length({positions.size(), directions.size(), strengths.size(), ranges.size()}),
                          std::cref(fill));
            return object(context);
        });
}

} // namespace

void add_particles(Registry& registry) {
    registry.add(particles());
    registry.add(force());
}

} // namespace ghost::nodes::scenes
