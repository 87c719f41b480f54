#include "nodes/perform/rewiring.hpp"

#include <algorithm>

namespace ghost::nodes::perform {

using namespace graph;

std::uint32_t find_pin(std::span<const Pin> pins, std::string_view name) {
    const auto pin = std::ranges::find(pins, name, &Pin::name);
    return pin == pins.end() ? none : static_cast<std::uint32_t>(pin - pins.begin());
}

std::uint32_t Rewiring::add_spread(std::span<const double> numbers) {
    netlist_.values.emplace_back(none, netlist_.spreads.size(), Type::integer, false);
    std::ranges::copy(numbers, netlist_.spreads.emplace_back().resize(numbers.size()));
    return static_cast<std::uint32_t>(netlist_.values.size() - 1);
}

std::uint32_t Rewiring::add_number(double number) {
    netlist_.values.emplace_back(none, netlist_.words.size(), Type::integer, true);
    netlist_.words.push_back(number);
    return static_cast<std::uint32_t>(netlist_.values.size() - 1);
}

std::uint32_t Rewiring::add_node(const NodeType& type, std::uint64_t key, std::uint32_t entry,
                                 std::span<const Input> inputs, std::uint32_t first_output) {
    const auto index = static_cast<std::uint32_t>(netlist_.nodes.size());
    if (first_output == none) {
        first_output = static_cast<std::uint32_t>(netlist_.values.size());
        for (const Pin& pin : type.outputs) {
            netlist_.values.emplace_back(index, 0, pin.type, pin.single || type.is_pure());
        }
    }
    for (std::uint32_t output = 0; output < type.outputs.size(); ++output) {
        netlist_.values[first_output + output].node = index;
    }
    netlist_.nodes.push_back({&type, key, entry, 0, 0, first_output, 1, type.timed || type.late});
    set_inputs(index, inputs);
    return index;
}

void Rewiring::set_inputs(std::uint32_t node, std::span<const Input> inputs) {
    netlist_.nodes[node].first_input = static_cast<std::uint32_t>(netlist_.inputs.size());
    netlist_.nodes[node].input_count = static_cast<std::uint32_t>(inputs.size());
    netlist_.inputs.append_range(inputs);
}

const NodeType* Rewiring::keep(const std::shared_ptr<const NodeType>& type) {
    kept_.push_back(type);
    return type.get();
}

std::vector<std::uint32_t> Rewiring::order() const {
    enum class Mark : std::uint8_t { unseen, open, done };
    std::vector<Mark> marks(netlist_.nodes.size());
    std::vector<std::uint32_t> order;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> stack; // Each node with its next input.
    for (std::uint32_t root = 0; root < marks.size(); ++root) {
        if (marks[root] == Mark::unseen) {
            stack.emplace_back(root, 0);
        }
        while (!stack.empty()) {
            const std::uint32_t index = stack.back().first;
            const std::uint32_t pin = stack.back().second++;
            const Netlist::Node& node = netlist_.nodes[index];
            marks[index] = pin == node.input_count ? Mark::done : Mark::open;
            if (pin == node.input_count) {
                order.push_back(index);
                stack.pop_back();
            } else if (const std::uint32_t from = source_of(netlist_.inputs_of(node)[pin]);
                       from != none && !node.type->input(pin).is_delayed && marks[from] != Mark::done) {
                if (marks[from] == Mark::open) {
                    return {};
                }
                stack.emplace_back(from, 0);
            }
        }
    }
    return order;
}

void Rewiring::finish(std::span<const std::uint32_t> order) {
    std::vector<Netlist::Node> nodes;
    std::vector<std::uint32_t> places(order.size());
    nodes.reserve(order.size());
    for (const std::uint32_t index : order) {
        Netlist::Node& node = netlist_.nodes[index];
        for (const Input& input : netlist_.inputs_of(node)) {
            node.moving |= source_of(input) != none && netlist_.nodes[source_of(input)].moving;
        }
        places[index] = static_cast<std::uint32_t>(nodes.size());
        nodes.push_back(node);
    }
    netlist_.nodes = std::move(nodes);
    for (Netlist::Value& value : netlist_.values) {
        value.node = value.node == none ? none : places[value.node];
    }
    // The pointer stays what it was, null or not, and comes to own the new types as well as the old.
    kept_.push_back(netlist_.declared);
    netlist_.declared = {std::make_shared<decltype(kept_)>(std::move(kept_)), netlist_.declared.get()};
}

} // namespace ghost::nodes::perform
