#include "graph/registry.hpp"

#include "graph/subpatch.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

namespace ghost::graph {

bool NodeType::componentwise() const {
    return elementwise && outputs.size() == 1 && outputs[0].type == Type::number &&
           std::ranges::all_of(inputs, is_scalar, &Pin::type);
}

Registry::Registry() {
    for (NodeType& type : subpatch::types()) {
        add(std::move(type));
    }
}

void Registry::add(NodeType type) {
    const std::string_view name = type.name;
    if (type.is_pure() && std::max(type.inputs.size(), type.outputs.size()) > NodeType::most_kernel_pins) {
        throw std::logic_error(std::string(name) + " has too many pins for a map");
    }
    if (!types_.emplace(name, std::move(type)).second) {
        throw std::logic_error(std::string(name) + " is declared twice");
    }
}

const NodeType* Registry::find(std::string_view name) const {
    const auto found = types_.find(name);
    return found == types_.end() ? nullptr : &found->second;
}

} // namespace ghost::graph
