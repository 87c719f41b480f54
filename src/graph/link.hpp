#pragma once

#include "graph/library.hpp"
#include "graph/netlist.hpp"
#include "graph/registry.hpp"

namespace ghost::graph {

class Outline;

/// Checks a show against the registry. Whatever is wrong goes into the netlist's problems, in the order of the files'
/// lines, and the rest still runs. Throws Error only if the show is over the limit on nodes.
Netlist link(const show::Document& show, const Registry& registry, Library& library);

/// The same, for a caller that also needs the outline. Its cycles are cut, and its problems move to the netlist.
Netlist link(Outline& outline, const Registry& registry);

} // namespace ghost::graph
