#pragma once

namespace ghost::graph {
class Registry;
} // namespace ghost::graph

namespace ghost::nodes {

/// The world, its colliders, and the bodies of both solvers.
void add_physics(graph::Registry& registry);

} // namespace ghost::nodes
