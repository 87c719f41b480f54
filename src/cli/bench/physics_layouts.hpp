#pragma once

#include "cli/bench/workload.hpp"
#include "physics/shape.hpp"

/// The piles of unit cubes that both solvers are timed on: friction 0.5, 60 ticks a second, and no sleeping.
namespace ghost::cli::bench {

constexpr float floor_side = 1000; ///< Metres. Its top is at y = 0.

std::vector<physics::Motion> falling_layout(std::uint32_t count);
std::vector<physics::Motion> debris_layout(std::uint32_t count);

struct Pile {
    double mean_height;
    double lowest;
    double escaped; ///< How many are under the floor, off it, or not a number.
    double moving;  ///< The share that is faster than 0.05 m/s.
};

Pile measure_pile(std::span<const physics::Motion> bodies);

/// Runs Jolt on all cores. Its time is the mean of a tick, and its check the mean height at the end.
Peer run_jolt(std::span<const physics::Motion> start, std::int64_t ticks);

} // namespace ghost::cli::bench
