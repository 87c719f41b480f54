#pragma once

#include "physics/shape.hpp"
#include "physics/step.hpp"

#include <map>
#include <span>
#include <string>
#include <vector>

namespace ghost::physics {

/// One node's things that push bodies and that no GPU body pushes back.
struct ColliderSet {
    /// As one of this frame's ticks begins, with the speeds that take it to where that ends.
    const Motion& at(std::uint32_t tick, std::size_t index) const {
        return moving ? path[(tick * shapes.size()) + index] : now[index];
    }

    std::vector<Shape> shapes;  ///< Leave out any that is not `in_range`: it is a place that is not in use.
    std::vector<Motion> now;    ///< As the last tick ended, with no speed unless it is `moving`.
    std::vector<Motion> path;   ///< Tick after tick, while it is `moving`.
    scene::ObjectHandle object; ///< As which they are drawn.
    std::string trouble;        ///< That the GPU's solver has with them.
    float friction = 0.5F;
    float bounce = 0;
    bool moving = false;       ///< In this frame's ticks.
    bool simulated = false;    ///< They are Jolt's bodies.
    std::uint64_t version = 0; ///< Changes with anything but the poses that it is `moving` through, and when it stops.
};

/// The table that both solvers read. It changes only as a frame with ticks starts, before any node runs.
class Colliders {
public:
    /// What a node asks for.
    struct Wish {
        std::vector<Shape> shapes;
        std::vector<Motion> poses;
        scene::ObjectHandle object;
        float friction = 0.5F;
        float bounce = 0;
        bool sweeps = true; ///< Otherwise it jumps there.
    };

    /// For the caller to fill in. It counts from the next tick.
    Wish& wish(std::uint64_t key);
    void remove(std::uint64_t key);

    /// Takes in the wishes.
    void advance(const Step& step);
    /// Where a node's collider is to be drawn, once it is in the table.
    std::optional<Motion> drawn(std::uint64_t key, std::size_t index, float share) const;
    /// Call this on writing to a simulated set anything that its version stands for.
    void touch(ColliderSet& set) { set.version = ++version_; }
    /// Changes with that of any set, and when one goes.
    std::uint64_t version() const { return version_; }

    bool unused() const { return sets.empty() && wishes_.empty(); }

    std::map<std::uint64_t, ColliderSet> sets; ///< By their nodes' keys.

private:
    struct Pending {
        Wish wish;
        bool changed = false;
    };

    void follow(ColliderSet& set, const Wish& wish, const Step& step);

    std::map<std::uint64_t, Pending> wishes_;
    std::vector<std::uint64_t> removed_;
    std::uint64_t version_ = 0;
};

/// Gives `from` the speeds that take it to `to` in so many seconds.
Motion heading(Motion from, const Motion& to, float seconds);

} // namespace ghost::physics
