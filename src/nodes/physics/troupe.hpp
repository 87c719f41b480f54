#pragma once

#include "nodes/physics/family.hpp"
#include "physics/jolt/simulation.hpp"

#include <deque>

/// What the nodes of Jolt's bodies share.
namespace ghost::nodes::bodies {

namespace jolt = physics::jolt;

constexpr Pin start = pin::vec3("position").doc("Metres: where it starts").may_be_empty();
constexpr Pin reset = pin::trigger("reset").doc("Puts it back at its start").may_be_empty();
constexpr Pin kick = pin::trigger("kick").may_be_empty();
constexpr Pin kick_velocity = pin::vec3("kick_velocity", 0, 5, 0).doc("What a kick adds").may_be_empty();
constexpr Pin forces = pin::object("forces").doc("A list of wires from scene.force").may_be_empty();
constexpr Pin iterations(double value) {
    return integer("iterations", value).limit(2, 250).doc("More make piles and chains stiffer");
}
constexpr Pin mass(double value) { return number("mass", value).range(0, 100).doc("Kilograms").may_be_empty(); }

inline std::uint32_t iterations_of(Integer count) {
    return static_cast<std::uint32_t>(std::clamp<Integer>(count, 2, 250));
}
inline float tame(double value, double low, double high) { return static_cast<float>(within(value, low, high)); }

/// The outputs that each of these nodes starts with, in the order of `Poses`.
constexpr Pin drawn = pin::object("out").doc("For scene.render, joints and queries");
constexpr Pin drawn_position = pin::vec3("position");
constexpr Pin drawn_transform = pin::matrix("transform").doc("Its rotation and position");
constexpr Pin drawn_velocity = pin::vec3("velocity");

struct Poses {
    Out<ObjectHandle> object;
    Out<Vec3> positions;
    Out<Matrix> transforms;
    Out<Vec3> velocities;
};

/// A node's herd, with its drawing and its checkpoint. Each call of the node goes:
///
///     herd = troupe.describe(...); troupe.look(n).dress(...); herd.wish(...); troupe.show(...);
class Troupe {
public:
    explicit Troupe(const Context& context);

    /// The members take turns with `looks` objects. Throws Error if they are too many. A held frame gets a copy of
    /// the herd, so that it leaves no trace.
    jolt::Herd& describe(const Context& context, const jolt::Traits& traits, std::size_t elements, std::uint32_t parts,
                         std::size_t looks);
    Look& look(std::size_t index) { return looks_[index]; }
    /// Draws, saves, and gives the outputs. Then throws Setback if a body has been removed.
    void show(const Context& context, In<Color> colors, const Poses& poses);

    jolt::Simulation::Seat seat;

private:
    scene::Owned<scene::Objects> group_;
    std::deque<Look> looks_;
    std::vector<ObjectHandle> children_;
    jolt::Herd copy_;
    bool restored_ = false;
};

inline bool fires(In<bool> trigger, std::size_t index) { return trigger.size() != 0 && trigger[index]; }

} // namespace ghost::nodes::bodies
