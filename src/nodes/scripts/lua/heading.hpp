#pragma once

#include "graph/declarer.hpp"
#include "nodes/scripts/lua/machine.hpp"

namespace ghost::nodes::lua {

/// What a script says about itself as it loads, through `input`, `output` and `budget`.
struct Heading {
    graph::Declaration declaration;
    Budget budget{.steps = 1e6, .bytes = 32 << 20}; ///< For one call.
    bool budgeted = false;
};

/// Runs the file's text, which defines its functions. Throws Error.
Heading run_file(Machine& machine, std::string_view text);

} // namespace ghost::nodes::lua
