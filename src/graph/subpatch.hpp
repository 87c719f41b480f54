#pragma once

#include "graph/node_type.hpp"

/// The node types that the linker dissolves. None of them runs.
namespace ghost::graph::subpatch {

constexpr std::string_view use = "subpatch";
constexpr std::string_view input = "subpatch.input";
constexpr std::string_view output = "subpatch.output";

/// The output that a subpatch file's "output" setting gives it.
constexpr std::string_view show_output = "out";

std::array<NodeType, 3> types();

/// The pin that a `subpatch.input` with this choice of `type` stands for.
const Pin& declared_pin(std::size_t choice);

} // namespace ghost::graph::subpatch
