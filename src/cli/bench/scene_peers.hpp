#pragma once

#include "cli/bench/workload.hpp"

namespace ghost::cli::bench {

/// Has other engines draw the show `base`, `crowd` or `city`, and adds their figures and the faster one to the result.
/// `picture` is our last frame.
void add_scene_peers(const std::string& show, const Pixels& picture, const Setup& setup, Result& result);

} // namespace ghost::cli::bench
