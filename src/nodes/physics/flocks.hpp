#pragma once

#include "nodes/physics/family.hpp"
#include "physics/gpu/flock.hpp"

/// What the nodes of the GPU's solver share.
namespace ghost::nodes::bodies {

using physics::device::Flock;
using physics::device::Seed;

constexpr Pin restart = pin::trigger("reset").doc("Starts again, from the inputs as they are now");
constexpr Pin fields = pin::object("forces").doc("A list of wires from scene.force").may_be_empty();
constexpr Pin substeps = integer("substeps", 20)
                             .limit(4, 200)
                             .doc("Of a tick. Twice as many are four times as stiff. All take the most that any asks");
constexpr Pin watch = integer("watch", -1).doc("The numbers of those whose places are wanted back").may_be_empty();
constexpr Pin watched_positions = pin::vec3("positions").doc("Of those watched, three frames ago");

/// A node's flock, and what keeps it going.
class Herd {
public:
    struct Care {
        In<ObjectHandle> forces;
        Integer substeps;
        In<Integer> watched;
    };

    explicit Herd(const Context& context) : flock(world(context), context.key) {}

    /// Hands on the pins that all these nodes have.
    void tend(const Care& care);
    /// Restarts the flock if it is asked to or has to, and says whether it did. `kind` stands for whatever else its
    /// bodies cannot change without that. A held frame never restarts one that has run.
    bool restarts(const Context& context, bool reset, std::size_t count, std::uint64_t kind);
    bool fits(std::size_t count, std::uint64_t kind) const { return flock.count() == count && kind_ == kind; }
    /// Gives the watched places. Then throws Setback if there is any trouble, so call it last.
    void report(Out<Vec3> positions) const;

    Flock flock;
    std::string refusal; ///< Of some seeds.

private:
    std::vector<ObjectHandle> forces_;
    std::uint64_t kind_ = 0;
    std::uint64_t started_on_ = 0; ///< A frame of the scene.
    bool started_held_ = false;
};

/// False for NaN too.
inline bool is_mass(double kilograms) { return kilograms >= 1e-9 && kilograms <= 1e9; }

/// With no mass if anything is out of range. `color` is linear.
Seed seed_of(const physics::Motion& motion, glm::vec3 sides, double mass, glm::vec4 color);

} // namespace ghost::nodes::bodies
