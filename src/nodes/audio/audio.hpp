#pragma once

#include "graph/registry.hpp"

namespace ghost::nodes {

void add_audio(graph::Registry& registry);

} // namespace ghost::nodes
