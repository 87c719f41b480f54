#pragma once

#include "graph/evaluator.hpp"
#include "image/wire.hpp"

namespace ghost::engine {

/// An image stage, and the node that made it.
struct Owned {
    image::Wire stage;
    const graph::Netlist::Node* node; ///< Its key is the same in every engine.
};

/// Every stage that a node puts out, by the stage's index. The cost follows the number of image nodes.
std::vector<Owned> find_owners(graph::Evaluator& evaluator);

/// Null if no node owns the stage of that index.
const Owned* find_owner(std::span<const Owned> owners, std::uint32_t stage_index);

} // namespace ghost::engine
