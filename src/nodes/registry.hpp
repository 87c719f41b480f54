#pragma once

#include "graph/registry.hpp"

namespace ghost::nodes {

/// Every node type that Ghostlight has.
const graph::Registry& registry();

void add_time(graph::Registry& registry);
void add_flow(graph::Registry& registry);
void add_shaders(graph::Registry& registry);
void add_master(graph::Registry& registry);
void add_debug(graph::Registry& registry);

} // namespace ghost::nodes
