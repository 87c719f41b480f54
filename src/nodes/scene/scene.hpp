#pragma once

namespace ghost::graph {
class Registry;
} // namespace ghost::graph

namespace ghost::nodes {

/// Meshes, materials, objects, lights, cameras, and the node that draws them.
void add_scene(graph::Registry& registry);

} // namespace ghost::nodes
