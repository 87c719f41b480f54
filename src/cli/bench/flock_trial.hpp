#pragma once

#include "cli/bench/workload.hpp"
#include "physics/gpu/records.h"
#include "physics/shape.hpp"

namespace ghost::cli::bench {

/// Runs a show of the GPU's solver, at one tick a frame.
class FlockTrial {
public:
    /// Makes the bodies, and times the setup's frames as ticks.
    FlockTrial(std::string show, const Setup& setup);

    void run_on(std::int64_t ticks);
    /// Those of each node whose bodies are of this matter.
    std::vector<std::vector<physics::Motion>> read(std::uint32_t matter = physics::device::rigid_matter);

    Result result; ///< With the report.

private:
    engine::Offline offline_;
    std::int64_t frames_ = 0;
};

/// A show that draws nothing, with a floor of `floor_side`.
ShowText on_a_floor(const Setup& setup);

std::span<const Workload> pile_workloads();
std::span<const Workload> grain_workloads();

} // namespace ghost::cli::bench
