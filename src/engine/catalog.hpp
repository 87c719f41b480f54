#pragma once

#include "base/json.hpp"
#include "graph/node_type.hpp"

/// The registry, as users and agents read it.
namespace ghost::engine {

/// The type of that name, or the types of that family ("image"), or all for "". Throws Error, with the nearest name.
std::vector<const graph::NodeType*> find_types(std::string_view name);

/// "color, debug, ..."
std::string family_names();

/// `{"types": [{"type", "doc", "inputs": [{"name", "type", "default", ...}], "outputs"}]}`
Json describe_types(std::span<const graph::NodeType* const> types);

} // namespace ghost::engine
