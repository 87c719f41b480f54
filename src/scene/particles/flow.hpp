#pragma once

#include "scene/particles/constants.h"

namespace ghost::scene {

/// An emitter's clock, and its count of births: the part of its state that is on the CPU. All zeros is the start.
struct Flow {
    static constexpr uint most_ticks = 8; ///< In one frame. The rest of a longer one is dropped.

    struct Demand {
        std::uint32_t count;
        double life;
        double rate;         ///< A second.
        std::uint32_t burst; ///< Now.
    };

    /// Moves on by one frame.
    Step advance(double seconds, const Demand& demand);
    /// Whether any particle may be alive.
    bool is_busy() const { return left > 0; }

    double lead = 0; ///< In ticks.
    double owed = 0; ///< The part of a birth that the flow has gathered.
    double left = 0; ///< Seconds until the last particle has died.
    std::uint64_t ticks = 0;
    std::uint64_t births = 0;
    std::uint64_t burst = 0; ///< Waiting for a tick.
};

} // namespace ghost::scene
