#pragma once

#include "graph/netlist.hpp"

namespace ghost::nodes::perform {

/// Changes a linked netlist. Nodes are out of order until `finish`, and values keep their numbers.
class Rewiring {
public:
    using Input = graph::Netlist::Input;

    explicit Rewiring(graph::Netlist& netlist) : netlist_(netlist) {}

    /// A spread, however long it is.
    std::uint32_t add_spread(std::span<const double> numbers);
    std::uint32_t add_number(double number);
    /// Its outputs are new, and single if it is pure or its pins are; or else they are the values from `first_output`
    /// on.
    std::uint32_t add_node(const graph::NodeType& type, std::uint64_t key, std::uint32_t entry,
                           std::span<const Input> inputs, std::uint32_t first_output = graph::none);
    void set_inputs(std::uint32_t node, std::span<const Input> inputs);
    /// The netlist keeps the type from now on.
    const graph::NodeType* keep(const std::shared_ptr<const graph::NodeType>& type);

    std::uint32_t source_of(const Input& input) const { return netlist_.values[input.value].node; }
    /// Each node after those that feed it. Empty if there is a cycle.
    std::vector<std::uint32_t> order() const;
    /// Puts the nodes in that order.
    void finish(std::span<const std::uint32_t> order);

private:
    graph::Netlist& netlist_;
    std::vector<std::shared_ptr<const void>> kept_;
};

/// `none` if there is no such pin.
std::uint32_t find_pin(std::span<const graph::Pin> pins, std::string_view name);

} // namespace ghost::nodes::perform
