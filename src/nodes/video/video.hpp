#pragma once

#include "graph/registry.hpp"

namespace ghost::nodes {

void add_video(graph::Registry& registry);

} // namespace ghost::nodes
