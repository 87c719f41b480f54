#include "cli/tools/wiring.hpp"

#include <numeric>

namespace ghost::cli::tools {

std::optional<std::size_t> source_node(const show::Document& document, std::string_view source) {
    return document.find(source).or_else([&] { return document.find(source.substr(0, source.rfind('.'))); });
}

std::vector<Edge> wires_of(const show::Document& document) {
    std::vector<Edge> edges;
    edges.reserve(document.size() * 2);
    for (std::size_t node = 0; node < document.size(); ++node) {
        for (const show::Input& input : document.node(node).inputs) {
            if (input.form != show::Input::Form::wires) {
                continue;
            }
            for (const std::string_view source : input.strings) {
                if (const auto from = source_node(document, source)) {
                    edges.push_back({static_cast<std::uint32_t>(*from), static_cast<std::uint32_t>(node)});
                }
            }
        }
    }
    return edges;
}

Wiring::Wiring(std::size_t nodes, std::span<const Edge> edges, Way way)
    : firsts_(nodes + 1), neighbours_(edges.size()) {
    const auto near = way == Way::downstream ? &Edge::from : &Edge::to;
    const auto far = way == Way::downstream ? &Edge::to : &Edge::from;
    for (const Edge& edge : edges) {
        ++firsts_[edge.*near];
    }
    std::partial_sum(firsts_.begin(), firsts_.end(), firsts_.begin());
    for (const Edge& edge : edges) {
        neighbours_[--firsts_[edge.*near]] = edge.*far;
    }
}

std::size_t Wiring::mark_from(std::size_t start, std::vector<bool>& marks) const {
    std::size_t marked = 0;
    for (std::vector pending{start}; !pending.empty();) {
        const std::size_t node = pending.back();
        pending.pop_back();
        for (std::uint32_t at = firsts_[node]; at < firsts_[node + 1]; ++at) {
            if (const std::uint32_t next = neighbours_[at]; !marks[next]) {
                marks[next] = true;
                ++marked;
                pending.push_back(next);
            }
        }
    }
    return marked;
}

} // namespace ghost::cli::tools
