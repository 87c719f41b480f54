#pragma once

#include "engine/command.hpp"
#include "graph/evaluator.hpp"

namespace ghost::engine {

/// Copies the first elements of the pins that `pins_get` names. The function makes the reply, on any thread.
std::move_only_function<Reply()> read_pins(graph::Evaluator& evaluator, const Call& call);

} // namespace ghost::engine
