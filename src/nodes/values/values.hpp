#pragma once

namespace ghost::graph {
class Registry;
} // namespace ghost::graph

namespace ghost::nodes {

/// Adds the nodes that compute numbers, vectors, colours and strings on the CPU.
void add_values(graph::Registry& registry);

} // namespace ghost::nodes
