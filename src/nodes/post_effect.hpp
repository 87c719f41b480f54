#pragma once

#include "graph/node_type.hpp"

namespace ghost::nodes {

/// Declares that a show can do without this filter. Under overload it may then pass its first image on.
graph::NodeType post_effect(graph::NodeType type);

} // namespace ghost::nodes
