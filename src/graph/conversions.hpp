#pragma once

#include "graph/node_type.hpp"

#include <optional>

/// The nodes that the linker puts on wires. Users never name them.
namespace ghost::graph::conversions {

/// The node that turns one type into another: null when the words already mean the same, and nothing when there is no
/// obvious way. One that gives a choice takes the number of choices (or their names, from a string) as a second input.
std::optional<const NodeType*> between(Type from, Type to);

/// Concatenates any number of inputs.
const NodeType& join();

/// Resolves the paths of its first input against the folder of its second.
const NodeType& locate();

} // namespace ghost::graph::conversions
