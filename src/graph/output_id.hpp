#pragma once

#include "base/hash.hpp"
#include "graph/netlist.hpp"

namespace ghost::graph {

/// What an output is known by from one plan to the next: its place or, where a file can move it, its name and type.
/// Never `none`.
inline std::uint32_t output_id(const NodeType& type, std::uint32_t output) {
    const Pin& pin = type.outputs[output];
    return type.declarer == nullptr ? output
                                    : static_cast<std::uint32_t>(hash(pin.name, static_cast<unsigned>(pin.type))) >> 1;
}

/// The place of the output with that id, or `none`.
inline std::uint32_t find_output(const NodeType& type, std::uint32_t id) {
    for (std::uint32_t output = 0; output < type.outputs.size(); ++output) {
        if (output_id(type, output) == id) {
            return output;
        }
    }
    return none;
}

} // namespace ghost::graph
