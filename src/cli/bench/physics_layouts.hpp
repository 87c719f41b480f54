#pragma once

#include "cli/bench/workload.hpp"
#include "physics/shape.hpp"

/// The piles of unit cubes that both solvers are timed on: friction 0.5, 60 ticks a second, and no sleeping.
namespace ghost::cli::bench {

constexpr float floor_side = 1000;           ///< Metres. Its top is at y = 0.
constexpr double jolt_falling_height = 4.78; ///< The mean, after 600 ticks.

std::vector<physics::Motion> falling_layout(std::uint32_t count);
std::vector<physics::Motion> debris_layout(std::uint32_t count);

/// The JSON of a part of each body, or of one if all are alike.
std::string spread_of(std::span<const physics::Motion> bodies,
                      const std::function<glm::vec3(const physics::Motion&)>& part);
/// Their "position" and "rotation", as a node's inputs.
std::string pose_inputs(std::span<const physics::Motion> bodies);
/// The bodies of the show's one physics.bodies. One that has been removed is nowhere.
std::vector<physics::Motion> read_pile(engine::Offline& offline);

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
