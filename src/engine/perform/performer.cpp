#include "base/error.hpp"
#include "base/nearest.hpp"
#include "engine/perform/commands.hpp"
#include "nodes/perform/rewiring.hpp"

namespace ghost::engine {

Performer::Performer(const graph::Netlist& netlist, const Call& call, std::string_view type) : netlist_(netlist) {
    const std::optional<std::string> name = call.string("node");
    if (name && netlist.type_of(*name).name != type) {
        fail("\"{}\" is a {}, not a {}", *name, netlist.type_of(*name).name, type);
    }
    for (const graph::Netlist::Node& node : netlist.nodes) {
        if (node.type->name == type && (!name || netlist.path(node.entry) == *name)) {
            if (node_ != nullptr) {
                fail(R"(the show has more than one {}; give "node", such as "{}")", type, path());
            }
            node_ = &node;
        }
    }
    if (node_ == nullptr) {
        fail("the show has no {}", type);
    }
}

std::uint32_t Performer::input(std::string_view pin) const {
    return netlist_.inputs_of(*node_)[nodes::perform::find_pin(node_->type->inputs, pin)].value;
}

std::optional<graph::View> Performer::literal(std::string_view pin) const {
    const std::uint32_t value = input(pin);
    return netlist_.values[value].node == graph::none ? std::optional(netlist_.literal(value)) : std::nullopt;
}

std::optional<std::size_t> Performer::find(std::string_view pin, std::string_view name) const {
    const std::optional<graph::View> names = literal(pin);
    if (!names) {
        fail(R"(names cannot be looked up while "{}.{}" is wired)", path(), pin);
    }
    for (std::size_t index = 0; index < names->count && !name.empty(); ++index) {
        if (names->string(index) == name) {
            return index;
        }
    }
    return std::nullopt;
}

std::size_t Performer::place(std::string_view pin, std::string_view name) const {
    if (const auto index = find(pin, name)) {
        return *index;
    }
    const graph::View names = literal(pin).value_or(graph::View{});
    Nearest nearest(name);
    for (std::size_t index = 0; index < names.count; ++index) {
        nearest.offer(names.string(index));
    }
    fail(R"("{:.80}" is not in "{}.{}"{})", name, path(), pin, nearest.hint());
}

} // namespace ghost::engine
