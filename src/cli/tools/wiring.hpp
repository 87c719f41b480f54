#pragma once

#include "show/document.hpp"

#include <vector>

namespace ghost::cli::tools {

struct Edge {
    std::uint32_t from;
    std::uint32_t to;
};

/// The node that a wire's source, "node" or "node.output", names.
std::optional<std::size_t> source_node(const show::Document& document, std::string_view source);

/// A file's wires as they are written, between its nodes' numbers. Types and pins do not count, so a mistake in one
/// cuts nothing off.
std::vector<Edge> wires_of(const show::Document& document);

/// Follows edges one way, however far they go.
class Wiring {
public:
    enum class Way : std::uint8_t { upstream, downstream };

    Wiring(std::size_t nodes, std::span<const Edge> edges, Way way);

    /// Marks the nodes that `start` leads to, and goes no further than one that is marked already.
    /// `start` itself is marked only by way of a cycle. Returns how many it marked.
    std::size_t mark_from(std::size_t start, std::vector<bool>& marks) const;

private:
    std::vector<std::uint32_t> firsts_; ///< For each node and one more: where its neighbours start.
    std::vector<std::uint32_t> neighbours_;
};

} // namespace ghost::cli::tools
