#include "nodes/physics/troupe.hpp"
#include "scene/primitives.hpp"

#include <numbers>

/// Characters, vehicles and ragdolls.
namespace ghost::nodes::bodies {
namespace {

using physics::Motion;

Motion placed_on(const Motion& whole, glm::vec3 offset, glm::quat turn = {1, 0, 0, 0}) {
    return {whole.position + (whole.rotation * offset), whole.rotation * turn, whole.velocity};
}

NodeType character() {
    return node(
        "physics.character",
        "Upright capsules that walk, climb steps, jump and push bodies. They face their way with +z.",
        {pin::vec2("size", 0.6, 1.8).doc("Metres across, and high"), start.doc("Metres: where its middle starts"),
         pin::vec3("walk").doc("Metres a second, along x and z").may_be_empty(), pin::trigger("jump").may_be_empty(),
         number("jump_speed", 5).range(0, 20).doc("Metres a second"),
         number("step", 0.4).range(0, 1).doc("Metres: the highest that it climbs"), mass(70), reset, drawn_mesh,
         pin::material("material"), tint},
        {drawn, drawn_position, drawn_transform, drawn_velocity},
        [](Context& context, Vec2 sides, In<Vec3> positions, In<Vec3> walks, In<bool> jumps, double jump_speed,
           double step, In<double> masses, In<bool> resets, MeshHandle mesh, MaterialHandle material, In<Color> colors,
           Out<ObjectHandle> out, Out<Vec3> places, Out<Matrix> transforms, Out<Vec3> speeds) {
            auto& troupe = context.local<Troupe>(context);
            const std::size_t count = spread_length({positions.size(), walks.size(), masses.size(), colors.size()});
            const physics::Shape shape = shape_of(Form::capsule, {sides, 0}, {});
            jolt::Herd& herd =
                troupe.describe(context, {.role = jolt::Role::character, .step = tame(step, 0, 100)}, count, 1, 1);
            troupe.look(0).dress(context, shape, mesh, material);
            for (std::size_t at = 0; at < count; ++at) {
                herd.wish(at, {shape, {positions[at]}, static_cast<float>(masses[at])}, fires(resets, at));
                jolt::Herd::Member& member = herd.members[at];
                const auto speed = [](double value) { return std::clamp(scene::narrow(value), -1e3F, 1e3F); };
                member.controls = {speed(walks[at].x), 0, speed(walks[at].z)};
                member.kick.y = fires(jumps, at) ? tame(jump_speed, 0, 1e3) : member.kick.y;
            }
            troupe.show(context, colors, {out, places, transforms, speeds});
        });
}

struct Fleet : Troupe {
    explicit Fleet(const Context& context) : Troupe(context), wheel(world(context).scene.meshes) {
        world(context).scene.meshes.show(wheel.handle, std::make_shared<scene::Shape>(scene::Geometry(
                                                           scene::primitives::cylinder(0.5F, 0.5F, 1, 24, 1))));
    }

    scene::Owned<scene::Meshes> wheel;
};

NodeType vehicle() {
    return node(
        "physics.vehicle",
        "Cars with four sprung wheels and a gearbox. They face +z, and the front wheels steer and drive.",
        {pin::vec3("size", 1.8, 0.6, 4).doc("Metres, of the box that is its body"), start, rotation,
         number("throttle").range(-1, 1).may_be_empty(),
         number("steer").range(-1, 1).doc("1 is full lock to the right").may_be_empty(),
         number("brake").range(0, 1).may_be_empty(), mass(1200).range(0, 5000),
         number("torque", 400).range(0, 2000).doc("Newton metres, of the engine"),
         number("wheel_radius", 0.35).range(0.05, 2).doc("Metres"), reset, drawn_mesh, pin::material("material"),
         pin::material("wheel_material"), tint},
        {drawn, drawn_position, drawn_transform, drawn_velocity},
        [](Context& context, Vec3 sides, In<Vec3> positions, In<Vec3> rotations, In<double> throttles,
           In<double> steers, In<double> brakes, In<double> masses, double torque, double wheel_radius, In<bool> resets,
           MeshHandle mesh, MaterialHandle material, MaterialHandle wheel_material, In<Color> colors,
           Out<ObjectHandle> out, Out<Vec3> places, Out<Matrix> transforms, Out<Vec3> speeds) {
            constexpr std::uint32_t parts = 1 + jolt::wheel_count;
            auto& fleet = context.local<Fleet>(context);
            const std::size_t count = spread_length({positions.size(), rotations.size(), throttles.size(),
                                                     steers.size(), brakes.size(), masses.size(), colors.size()});
            const float radius = tame(wheel_radius, 0.01, 100);
            jolt::Herd& herd = fleet.describe(
                context,
                {.role = jolt::Role::vehicle, .iterations = 2, .torque = tame(torque, 0, 1e7), .wheel_radius = radius},
                count, parts, parts);
            for (std::size_t part = 0; part < parts; ++part) {
                fleet.look(part).dress(context, {}, part == 0 ? mesh : fleet.wheel.handle,
                                       part == 0 ? material : wheel_material);
            }
            const glm::quat on_edge = glm::angleAxis(std::numbers::pi_v<float> / 2, glm::vec3(0, 0, 1));
            for (std::size_t at = 0; at < count; ++at) {
                const Motion pose = motion_of(positions[at], rotations[at]);
                const bool again = fires(resets, at);
                herd.wish(at * parts, {{Form::box, sides}, pose, static_cast<float>(masses[at])}, again);
                herd.members[at * parts].controls = glm::clamp(
                    glm::vec3(scene::narrow(throttles[at]), scene::narrow(steers[at]), scene::narrow(brakes[at])),
                    {-1, -1, 0}, {1, 1, 1});
                for (std::uint32_t wheel = 0; wheel < jolt::wheel_count; ++wheel) {
                    const glm::vec3 hub = jolt::wheel_mount(sides, wheel) - glm::vec3(0, radius, 0);
                    herd.wish((at * parts) + 1 + wheel,
                              {{Form::box, glm::vec3(2, 0.6F, 2) * radius}, placed_on(pose, hub, on_edge)}, again);
                }
            }
            fleet.show(context, colors, {out, places, transforms, speeds});
        });
}

/// Of a figure 1 m high that stands with its middle at the origin. Each bone is an upright capsule.
struct Bone {
    glm::vec2 center;
    glm::vec2 size;
    float share; ///< Of the mass.
    std::uint32_t parent;
    glm::vec2 joint;
    float swing; ///< Radians.
};

constexpr std::array<Bone, 7> skeleton{{
    {{0, 0.04F}, {0.16F, 0.17F}, 0.2F, 0, {}, 0},                          // Hips
    {{0, 0.235F}, {0.17F, 0.24F}, 0.26F, 0, {0, 0.12F}, 0.6F},             // Chest
    {{0, 0.43F}, {0.12F, 0.14F}, 0.08F, 1, {0, 0.36F}, 0.7F},              // Head
    {{0.125F, 0.15F}, {0.06F, 0.36F}, 0.07F, 1, {0.125F, 0.3F}, 2.2F},     // Arms
    {{-0.125F, 0.15F}, {0.06F, 0.36F}, 0.07F, 1, {-0.125F, 0.3F}, 2.2F},   //
    {{0.05F, -0.26F}, {0.085F, 0.48F}, 0.16F, 0, {0.05F, -0.04F}, 1.2F},   // Legs
    {{-0.05F, -0.26F}, {0.085F, 0.48F}, 0.16F, 0, {-0.05F, -0.04F}, 1.2F}, //
}};

NodeType ragdoll() {
    return node(
        "physics.ragdoll", "Limp figures of 7 bodies each: hips, chest, head, arms and legs.",
        {number("height", 1.8).range(0.2, 10).doc("Metres"), start.doc("Metres: where its middle starts"), rotation,
         pin::vec3("velocity").doc("Metres a second, at the start").may_be_empty(), mass(70), reset, kick,
         kick_velocity, forces, friction, iterations(8), pin::material("material"), tint},
        {drawn, drawn_position, drawn_transform, drawn_velocity,
         number("gap").doc("Metres: how far the worst joint has come apart")},
        [](Context& context, double height, In<Vec3> positions, In<Vec3> rotations, In<Vec3> velocities,
           In<double> masses, In<bool> resets, In<bool> kicks, In<Vec3> kicked, In<ObjectHandle> fields, double grip,
           Integer steps, MaterialHandle material, In<Color> colors, Out<ObjectHandle> out, Out<Vec3> places,
           Out<Matrix> transforms, Out<Vec3> speeds, Out<double> worst) {
            constexpr auto bones = static_cast<std::uint32_t>(skeleton.size());
            auto& troupe = context.local<Troupe>(context);
            jolt::Joints& joints = troupe.seat.joints;
            const std::size_t count =
                spread_length({positions.size(), rotations.size(), velocities.size(), masses.size(), colors.size()});
            const auto tall = static_cast<float>(height);
            const auto shape = [=](const Bone& bone) { return shape_of(Form::capsule, {bone.size * tall, 0}, {}); };
            jolt::Herd& herd = troupe.describe(
                context, {.friction = tame(grip, 0, 100), .drag = 0.3F, .iterations = iterations_of(steps)},
                count * bones, 1, bones);
            if (!context.held) {
                joints.describe({.bodies = herd.object, .to = herd.object, .iterations = iterations_of(steps)},
                                count * (bones - 1));
            }
            scenes::handles(fields, herd.forces);
            for (std::size_t bone = 0; bone < bones; ++bone) {
                troupe.look(bone).dress(context, shape(skeleton[bone]), {}, material);
            }
            float gap = 0;
            for (std::uint32_t at = 0, joint = 0; at < count; ++at) {
                const Motion pose = motion_of(positions[at], rotations[at], velocities[at]);
                for (std::uint32_t index = at * bones; const Bone& bone : skeleton) {
                    herd.wish(index,
                              {shape(bone), placed_on(pose, {bone.center * tall, 0}),
                               static_cast<float>(masses[at]) * bone.share},
                              fires(resets, at));
                    if (kicked.size() != 0 && fires(kicks, at)) {
                        herd.members[index].kick = kicked[at];
                    }
                    if (bone.swing != 0 && !context.held) {
                        joints.wish(joint, {.element = index,
                                            .to_element = (at * bones) + bone.parent,
                                            .anchor = placed_on(pose, {bone.joint * tall, 0}).position,
                                            .axis = pose.rotation * glm::vec3(0, 1, 0),
                                            .low = -0.5F,
                                            .high = bone.swing});
                    }
                    gap = bone.swing == 0 ? gap : std::max(gap, joints.read(joint++, &herd, &herd).gap);
                    ++index;
                }
            }
            worst.push(gap);
            troupe.show(context, colors, {out, places, transforms, speeds});
        });
}

} // namespace

void add_movers(Registry& registry) {
    registry.add(character());
    registry.add(vehicle());
    registry.add(ragdoll());
}

} // namespace ghost::nodes::bodies
