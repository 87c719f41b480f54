#pragma once

#include "graph/netlist.hpp"
#include "show/patch.hpp"

namespace ghost::engine {

/// What brings a netlist up to date with a change to its document; nothing if the show has to be linked again.
inline std::optional<std::vector<graph::LiteralEdit>>
literal_edits(const graph::Netlist& netlist, const show::Document& document, const show::Change& change) {
    if (change.structure) {
        return std::nullopt;
    }
    std::vector<graph::LiteralEdit> edits;
    for (const show::Change::Value& value : change.values) {
        auto edit = netlist.edit(document, value.node, value.input);
        if (!edit) {
            return std::nullopt;
        }
        edits.push_back(std::move(*edit));
    }
    return edits;
}

} // namespace ghost::engine
