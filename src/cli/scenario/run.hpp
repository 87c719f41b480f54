#pragma once

#include "cli/scenario/host.hpp"
#include "cli/scenario/pictures.hpp"

namespace ghost::cli::scenario {

/// Plays a scenario on a host, up to its first failure. Returns whether the host is fit for another.
bool run_scenario(const Scenario& scenario, Host& host, References& references, Outcome& outcome);

} // namespace ghost::cli::scenario
