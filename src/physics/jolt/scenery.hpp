#pragma once

#include "physics/colliders.hpp"
#include "physics/jolt/stage.hpp"

namespace ghost::physics::jolt {

/// Jolt's copy of the table of colliders.
class Scenery {
public:
    /// Makes the bodies that are missing, and retires the others. With `again`, it looks even at what has not changed.
    /// Returns whether anything may have changed.
    bool follow(Stage& stage, const Colliders& colliders, bool again);
    /// Before each tick.
    void move(Machine& machine, const Colliders& colliders, const Step& step, std::uint32_t tick) const;

private:
    struct Copy {
        struct Piece {
            Shape shape;
            Motion pose; ///< Where it was put to rest.
            BodyId body = no_body;
        };
        std::vector<Piece> pieces;
        Traits traits{Role::fixed}; ///< They are driven from the first time that they move.
        const void* solid = nullptr;
        std::uint64_t version = 0;
        bool moving = false;
    };

    static void follow(Stage& stage, const ColliderSet& set, Copy& copy);

    std::map<std::uint64_t, Copy> copies_;
    std::uint64_t version_ = 0;
};

} // namespace ghost::physics::jolt
