#pragma once

#include "graph/pin.hpp"

namespace ghost::graph {

/// An input of any type that is up to date whenever its node runs, but whose changes do not make the node run. No show
/// can name it: it is for nodes that are put in after linking.
constexpr Pin passive_pin = pin::any("(passive)").may_be_empty();

constexpr bool is_passive(const Pin& pin) { return pin.type == Type::any && pin.name == passive_pin.name; }

} // namespace ghost::graph
