#pragma once

#include "physics/colliders.hpp"
#include "physics/jolt/fields.hpp"
#include "physics/jolt/stage.hpp"

namespace ghost::physics::jolt {

// NOLINTNEXTLINE(performance-enum-size): it is saved as bytes, which must have no padding
enum class Life : std::uint32_t {
    absent, ///< A piece that has not broken off, or the whole that it has.
    alive,
    refused, ///< What the node asks for is out of range. It starts once that is put right.
    lost,    ///< It has gone out of range.
    hollow,  ///< Its mesh has no hull.
};

/// One node's bodies. The node writes its wishes here at any time, and they reach the machine before the next tick.
///
/// An element of the node's spread has `parts` members: its body, and then its wheels or the pieces that it breaks to.
class Herd {
public:
    struct Wish {
        Shape shape;
        Motion start;
        float mass = 1;
        glm::vec3 center{0}; ///< Of a piece, on its whole.
    };

    /// All that a restart needs.
    struct State {
        Motion now;
        Life life = Life::absent;
    };

    struct Member : Wish, State {
        Motion before; ///< As the last tick began.
        glm::vec3 controls{0};
        glm::vec3 kick{0}; ///< For the next tick. A character jumps by it.
        BodyId body = no_body;
        const void* solid = nullptr;
        bool fresh = true; ///< It has had no tick, and so still follows its start.
        bool stale = true; ///< Its body is to be made again.
    };

    void describe(const Traits& common, std::size_t elements, std::uint32_t part_count);
    void wish(std::size_t index, const Wish& wish, bool reset);
    /// Between those two.
    void restore(std::span<const State> saved);
    /// Says what is wrong with the first member that something is wrong with.
    std::string problem() const;

    // For the simulation.

    /// Makes the bodies that are missing, and retires those that are not wanted.
    void realize(Stage& stage);
    void retire(Stage& stage);
    void gather_fields(const scene::Objects& objects);
    /// `time` is the show's.
    void before_tick(Machine& machine, float seconds, double time);
    void after_tick(const Machine& machine);
    /// Breaks the element if that takes no more than the contact's energy.
    void strike(std::uint32_t element, const Contact& contact);
    /// Writes the last tick into the table of colliders.
    void publish(Colliders& colliders, ColliderSet& set, const Step& step, std::uint32_t tick) const;
    std::vector<std::uint32_t> hashes() const;

    scene::ObjectHandle object;
    Traits traits;
    std::uint32_t parts = 1;
    int substeps = 1;    ///< The whole simulation takes the most that any herd asks for.
    float toughness = 0; ///< Joules.
    std::vector<scene::ObjectHandle> forces;
    std::vector<Member> members;
    bool dirty = false;  ///< `realize` has something to do.
    bool moving = false; ///< In the last tick.

    bool breaks() const { return parts > 1 && traits.role == Role::free; }

private:
    bool is_wheel(std::size_t index) const { return traits.role == Role::vehicle && index % parts != 0; }
    void end(Member& member, Life life);

    std::vector<BodyId> dropped_;
    Fields fields_;
    std::string fields_problem_;
};

} // namespace ghost::physics::jolt
