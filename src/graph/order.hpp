#pragma once

#include "graph/outline.hpp"

namespace ghost::graph {

/// The items, each after those that feed it other than through a delayed pin. Any other cycle is reported and cut.
std::vector<std::uint32_t> order_items(Outline& outline);

} // namespace ghost::graph
