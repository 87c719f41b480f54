#pragma once

#include "graph/netlist.hpp"

namespace ghost::nodes::perform {

/// A place in a deck for a clip or a transition.
struct Slot {
    std::uint32_t deck;
    std::uint32_t index;
    std::uint32_t value; ///< What is wired to it.
    bool transition;
};

/// The slots that need a node, in order. None if it is needed whatever the decks show.
using Need = std::vector<std::uint32_t>;

/// For each node. `order` has each after those that feed it.
std::vector<Need> find_needs(const graph::Netlist& netlist, std::span<const std::uint32_t> order,
                             std::span<const Slot> slots);
/// The same, but with the slots that a node feeds even if it is needed anyway.
std::vector<Need> find_uses(const graph::Netlist& netlist, std::span<const std::uint32_t> order,
                            std::span<const Slot> slots);

} // namespace ghost::nodes::perform
