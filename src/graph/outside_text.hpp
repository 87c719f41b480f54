#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace ghost::graph {

struct Netlist;

/// The node type whose strings anyone on the network may have written.
constexpr std::string_view outside_text = "osc.text";

struct NodeInput {
    std::uint32_t node;
    std::uint32_t pin;
};

/// The file pins that such strings reach, through whatever nodes make strings of strings. Numbers do not carry them
/// on, so a message can still choose among the files that the show names.
std::vector<NodeInput> files_named_from_outside(const Netlist& netlist);

} // namespace ghost::graph
