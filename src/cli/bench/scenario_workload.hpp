#pragma once

#include "cli/bench/workload.hpp"

/// The `hosts` workload: `count` generated scenarios, of `frames` frames on average.
namespace ghost::cli::bench {

std::string first_scenario_show(const Setup& setup);
Result measure_hosts(const Setup& setup);

} // namespace ghost::cli::bench
