#pragma once

#include "graph/node_type.hpp"

#include <map>

namespace ghost::graph {

/// Every node type, by name. It starts with the subpatch nodes, which the graph itself understands.
class Registry {
public:
    Registry();
    Registry(const Registry&) = delete;
    Registry(Registry&&) = default;

    void add(NodeType type);

    /// Null if there is none.
    const NodeType* find(std::string_view name) const;
    const std::map<std::string_view, NodeType>& types() const { return types_; }

private:
    std::map<std::string_view, NodeType> types_;
};

} // namespace ghost::graph
