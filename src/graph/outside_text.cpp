#include "graph/outside_text.hpp"

#include "graph/netlist.hpp"

#include <algorithm>
#include <map>

namespace ghost::graph {

std::vector<NodeInput> files_named_from_outside(const Netlist& netlist) {
    std::vector<std::uint32_t> pending;
    for (std::uint32_t node = 0; node < netlist.nodes.size(); ++node) {
        if (netlist.nodes[node].type->name == outside_text) {
            pending.push_back(node);
        }
    }
    if (pending.empty()) {
        return {};
    }
    std::multimap<std::uint32_t, NodeInput> readers; // Of each node's strings.
    for (std::uint32_t node = 0; node < netlist.nodes.size(); ++node) {
        for (std::uint32_t pin = 0; const Netlist::Input& input : netlist.inputs_of(netlist.nodes[node])) {
            if (const Netlist::Value& value = netlist.values[input.value];
                value.type == Type::string && value.node != none) {
                readers.emplace(value.node, NodeInput{node, pin});
            }
            ++pin;
        }
    }
    std::vector<NodeInput> files;
    while (!pending.empty()) {
        const std::uint32_t writer = pending.back();
        pending.pop_back();
        while (const auto edge = readers.extract(writer)) {
            const NodeInput reader = edge.mapped();
            // What is recorded to, and a stream's address, are plain strings but as sensitive.
            if (const Pin& pin = netlist.nodes[reader.node].type->input(reader.pin);
                pin.is_file || pin.name == "file" || pin.name == "url") {
                files.push_back(reader);
            } else {
                pending.push_back(reader.node);
            }
        }
    }
    return files;
}

} // namespace ghost::graph
