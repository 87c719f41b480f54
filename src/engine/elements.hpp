#pragma once

#include "graph/spread.hpp"
#include "graph/type.hpp"

namespace ghost::engine {

/// A JSON list of up to `count` elements from `first`, each as a show would write it. NaN and infinity become null.
/// Not for handles.
std::string elements_text(const graph::View& view, graph::Type type, std::size_t first = 0,
                          std::size_t count = SIZE_MAX);

} // namespace ghost::engine
