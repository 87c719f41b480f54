#include "graph/setback.hpp"
#include "nodes/physics/troupe.hpp"

#include <fmt/format.h>

#include <numbers>

/// The nodes that hold or ask about bodies that others have made.
namespace ghost::nodes::bodies {
namespace {

constexpr auto links = std::to_array<std::string_view>({"fixed", "ball", "hinge", "slider", "rope", "spring"});
constexpr auto motors = std::to_array<std::string_view>({"off", "speed", "position"});

constexpr Pin among =
    pin::object("among").doc("A list of wires from Jolt's bodies and from colliders; without any, all").may_be_empty();

struct Watcher : jolt::Simulation::Seat {
    explicit Watcher(const Context& context) : Seat(world(context), context.key) { watches = true; }

    /// Their numbers, as tags have them.
    std::span<const std::uint32_t> numbers(In<ObjectHandle> wires) {
        objects.clear();
        for (const ObjectHandle object : scenes::handles(wires, handles)) {
            objects.push_back(object.index);
        }
        return objects;
    }

    /// Null if nothing is wired.
    const jolt::Herd* herd_on(std::string_view pin, ObjectHandle object) const {
        const jolt::Herd* known = simulation.find_herd(object);
        if (object && known == nullptr) {
            fail("\"{}\" must come straight from a physics.body, character, vehicle or ragdoll", pin);
        }
        return known;
    }

    std::vector<ObjectHandle> handles;
    std::vector<std::uint32_t> objects;
    std::vector<jolt::Tag> found;
};

std::optional<glm::vec3> direction_of(Vec3 v) {
    return std::isnormal(glm::length(v)) ? std::optional<glm::vec3>(glm::normalize(v)) : std::nullopt;
}

bool has_element(const jolt::Herd& herd, Integer index) {
    return index >= 0 && std::cmp_less(index, herd.members.size() / herd.parts);
}

NodeType joint() {
    return node(
        "physics.joint", "Joins bodies to others, or to the world: one joint for each element of the longest spread.",
        {choice("kind", links, 1).doc("A rope or a spring runs from the anchor to the body's middle"),
         pin::object("body"), integer("index").doc("Which of its elements").may_be_empty(),
         pin::object("to").doc("The bodies that hold them; without any, the world"),
         integer("to_index").doc("-1 is the world").may_be_empty(),
         pin::vec3("anchor").doc("Metres, with the bodies at their starts").may_be_empty(),
         pin::vec3("axis", 0, 0, 1).doc("Likewise").may_be_empty(),
         pin::vec3("shift").doc("Metres: moves the end that holds it").may_be_empty(),
         pin::vec2("limits").doc("None if equal. Of a hinge in turns, and a slider in metres; a ball's twist and "
                                 "swing in turns; y is the length of a rope or a spring"),
         choice("motor", motors).doc("Of a hinge or a slider"),
         number("target").doc("Turns or metres, or those a second").may_be_empty(),
         number("strength", 1000).range(0, 10000).doc("The motor's most newtons or newton metres"),
         number("stiffness", 5).range(0, 30).doc("Hertz, of a spring and of a motor that holds a position"),
         iterations(20)},
        {number("value").doc("Turns about the axis, or else metres along a slider, a rope or a spring"),
         number("gap").doc("Metres: how far it has come apart")},
        [](Context& context, jolt::Link link, ObjectHandle body, In<Integer> indices, ObjectHandle to,
           In<Integer> to_indices, In<Vec3> anchors, In<Vec3> axes, In<Vec3> shifts, Vec2 limits, jolt::Motor motor,
           In<double> targets, double strength, double stiffness, Integer steps, Out<double> values, Out<double> gaps) {
            auto& seat = context.local<Watcher>(context);
            const jolt::Herd* held = seat.herd_on("body", body);
            const jolt::Herd* holding = seat.herd_on("to", to);
            const std::size_t count = held == nullptr || held->members.empty()
                                          ? 0
                                          : spread_length({indices.size(), to_indices.size(), anchors.size(),
                                                           axes.size(), shifts.size(), targets.size()});
            if (count > jolt::most_bodies) {
                fail("{} joints are more than the limit of {}", count, jolt::most_bodies);
            }
            if (counts(context)) {
                seat.joints.describe(
                    {link, body, to, motor, tame(strength, 0, 1e12), tame(stiffness, 0.01, 1e3), iterations_of(steps)},
                    count);
            }
            const double unit = link < jolt::Link::slider ? 2 * std::numbers::pi : 1;
            const auto amount = [unit](double value) { return std::clamp(scene::narrow(value * unit), -1e4F, 1e4F); };
            std::string problem;
            for (std::size_t at = 0; at < count; ++at) {
                const Integer other = holding != nullptr ? to_indices[at] : -1;
                const std::optional<glm::vec3> axis = direction_of(axes[at]);
                const char* why = !has_element(*held, indices[at]) || (other != -1 && !has_element(*holding, other))
                                      ? "there is no body of that index"
                                  : held == holding && other == indices[at] ? "it joins a body to itself"
                                  : !axis || !physics::in_range(anchors[at]) || !physics::in_range(shifts[at])
                                      ? "its anchor, axis or shift is out of range"
                                      : nullptr;
                if (why != nullptr && problem.empty()) {
                    problem = fmt::format("joint {} is left out: {}", at, why);
                }
                if (!context.held) {
                    seat.joints.wish(at, why != nullptr ? jolt::Joints::Wish()
                                                        : jolt::Joints::Wish{static_cast<std::uint32_t>(indices[at]),
                                                                             static_cast<std::uint32_t>(other),
                                                                             anchors[at], axis.value_or(glm::vec3()),
                                                                             shifts[at], amount(limits.x),
                                                                             amount(limits.y), amount(targets[at])});
                }
                const auto [value, gap] = seat.joints.read(at, held, holding);
                values.push(value / unit);
                gaps.push(gap);
            }
            if (!problem.empty() && !context.held) { // Bodies that a held frame has added do not exist yet.
                throw Setback(problem);
            }
        });
}

NodeType ray() {
    return node("physics.ray", "Finds the first of Jolt's bodies, or collider, along each ray.",
                {pin::vec3("origin"), pin::vec3("direction", 0, -1, 0),
                 number("range", 100).range(0, 1000).doc("Metres"), among},
                {boolean("hit"), pin::vec3("position").doc("The ray's end, if it hit nothing"), pin::vec3("normal"),
                 number("distance"), integer("index").doc("Of the element that it hit, or -1")},
                [](Context& context, In<Vec3> origins, In<Vec3> directions, In<double> ranges, In<ObjectHandle> wires,
                   Out<bool> hits, Out<Vec3> places, Out<Vec3> normals, Out<double> distances, Out<Integer> indices) {
                    auto& seat = context.local<Watcher>(context);
                    const std::span<const std::uint32_t> objects = seat.numbers(wires);
                    for (std::size_t at = 0; at < std::max({origins.size(), directions.size(), ranges.size()}); ++at) {
                        const glm::vec3 way = direction_of(directions[at]).value_or(glm::vec3(0));
                        const float range = tame(ranges[at], 0, physics::reach);
                        const std::optional<jolt::Hit> hit =
                            physics::in_range(origins[at]) && way * range != glm::vec3(0)
                                ? seat.simulation.machine().cast(origins[at], way * range, objects)
                                : std::nullopt;
                        const double distance = hit ? hit->distance : range;
                        hits.push(hit.has_value());
                        places.push(origins[at] + (Vec3(way) * distance));
                        normals.push(hit ? hit->normal : glm::vec3(0));
                        distances.push(distance);
                        indices.push(hit ? Integer{hit->tag.index} : -1);
                    }
                });
}

NodeType overlap() {
    return node(
        "physics.overlap", "Finds those of Jolt's bodies, and the colliders, that reach into each shape.",
        {choice("shape", std::span(forms).first(3)), size.doc("Metres across"), position, rotation, among},
        {integer("count").doc("For each shape"), integer("index").doc("Of the elements found, shape after shape")},
        [](Context& context, Form form, In<Vec3> sizes, In<Vec3> positions, In<Vec3> rotations, In<ObjectHandle> wires,
           Out<Integer> counts, Out<Integer> indices) {
            auto& seat = context.local<Watcher>(context);
            const std::span<const std::uint32_t> objects = seat.numbers(wires);
            for (std::size_t at = 0; at < spread_length({sizes.size(), positions.size(), rotations.size()}); ++at) {
                const physics::Shape shape = shape_of(form, sizes[at], {});
                const physics::Motion pose = motion_of(positions[at], rotations[at]);
                seat.found.clear();
                if (physics::in_range(shape) && physics::in_range(pose)) {
                    seat.simulation.machine().overlap(shape, pose, objects, seat.found);
                }
                std::ranges::sort(seat.found, {}, &jolt::Tag::index);
                counts.push(std::ssize(seat.found));
                for (const jolt::Tag tag : seat.found) {
                    indices.push(tag.index);
                }
            }
        });
}

NodeType contacts() {
    return node("physics.contacts", "The blows that some of Jolt's bodies have had since the last frame.",
                {pin::object("body"), among, number("least_speed", 0.5).range(0, 10).doc("Metres a second")},
                {pin::trigger("hit"), integer("index").doc("This and the rest have an element for each blow"),
                 integer("other").doc("The index of what it met"), pin::vec3("position"),
                 pin::vec3("normal").doc("Out of what it met"), number("speed").doc("At which they closed")},
                [](Context& context, ObjectHandle body, In<ObjectHandle> wires, double least, Out<bool> hit,
                   Out<Integer> indices, Out<Integer> others, Out<Vec3> places, Out<Vec3> normals, Out<double> speeds) {
                    auto& seat = context.local<Watcher>(context);
                    const bool wired = seat.herd_on("body", body) != nullptr;
                    seat.listens = counts(context) ? wired : seat.listens;
                    const std::span<const std::uint32_t> objects = seat.numbers(wires);
                    const auto tell = [&](const jolt::Contact& contact, jolt::Tag own, jolt::Tag other, float side) {
                        if (wired && own.object == body.index && contact.speed >= least &&
                            (objects.empty() || std::ranges::contains(objects, other.object))) {
                            indices.push(own.index);
                            others.push(other.index);
                            places.push(contact.position);
                            normals.push(contact.normal * side);
                            speeds.push(contact.speed);
                        }
                    };
                    for (const jolt::Contact& contact : seat.simulation.contacts()) {
                        tell(contact, contact.first, contact.second, 1);
                        tell(contact, contact.second, contact.first, -1);
                    }
                    hit.push(indices.spread().view().count != 0);
                });
}

} // namespace

void add_queries(Registry& registry) {
    for (const auto make : {joint, ray, overlap, contacts}) {
        registry.add(make());
    }
}

} // namespace ghost::nodes::bodies
