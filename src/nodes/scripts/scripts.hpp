#pragma once

#include "graph/registry.hpp"

namespace ghost::nodes {

void add_scripts(graph::Registry& registry);

} // namespace ghost::nodes
