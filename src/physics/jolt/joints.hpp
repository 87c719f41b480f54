#pragma once

#include "physics/jolt/herd.hpp"

namespace ghost::physics::jolt {

/// One node's joints. Like a herd, they reach the machine before the next tick.
class Joints {
public:
    static constexpr std::uint32_t world = UINT32_MAX;

    struct Common {
        Link link = Link::ball;
        scene::ObjectHandle bodies;
        scene::ObjectHandle to;
        Motor motor = Motor::off;
        float strength = 0;
        float stiffness = 0;
        std::uint32_t iterations = 0;

        bool operator==(const Common&) const = default;
    };

    /// It is placed in the world, with its bodies at their starts. Angles are in radians.
    struct Wish {
        std::uint32_t element = world; ///< That is no joint.
        std::uint32_t to_element = world;
        glm::vec3 anchor{0};
        glm::vec3 axis{1, 0, 0}; ///< Of length 1.
        glm::vec3 shift{0};      ///< Of the end that holds it.
        float low = 0;
        float high = 0;
        float target = 0;

        bool operator==(const Wish&) const = default;
    };

    struct Reading {
        float value = 0; ///< The angle of a hinge, the travel of a slider, or the length of a rope or a spring.
        float gap = 0;   ///< How far it has come apart.
    };

    void describe(const Common& shared, std::size_t count);
    void wish(std::size_t index, const Wish& wish);
    /// Either herd may be null.
    Reading read(std::size_t index, const Herd* bodies, const Herd* to) const;

    /// For the simulation: makes the joints whose bodies both exist, and ends the others.
    void realize(Machine& machine, const Herd* bodies, const Herd* to);

    Common common;
    bool dirty = false;

private:
    struct Entry {
        Wish wish;
        JointRecipe recipe;
        std::unique_ptr<Joint> joint;
        bool driven = false; ///< Its motor is as it was wished.
    };

    std::vector<Entry> entries_; ///< Those past the count are still to be ended.
    std::size_t count_ = 0;
};

} // namespace ghost::physics::jolt
