#pragma once

#include "graph/memory.hpp"

namespace ghost::graph {

/// Runs pure nodes over their spreads, each after those that feed it. The nodes that are as long as the last one run
/// together a tile at a time, so that what passes between them stays in the cache and is never stored.
/// The last node's outputs go to `drafts` if they are short, and the result is then true; long ones go straight to
/// the memory, since comparing them would cost as much as making them.
bool sweep(const Netlist& netlist, std::span<const std::uint32_t> nodes, Memory& memory, std::span<Spread> drafts);

/// Stores what `sweep` did not: the outputs of all the nodes but the last.
void store_sweep(const Netlist& netlist, std::span<const std::uint32_t> nodes, Memory& memory);

} // namespace ghost::graph
