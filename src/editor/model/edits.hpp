#pragma once

#include "editor/model/graph.hpp"

/// What the user's actions come to, as patches. Those that cannot be done throw Error with the reason.
namespace ghost::editor::edits {

using Nodes = std::span<const Node* const>;

/// A patch, and the nodes that it adds.
struct Addition {
    Patch patch;
    std::vector<std::string> names;
};

/// A name like `wanted` that is not `taken`.
std::string free_name(std::string_view wanted, const std::function<bool(const std::string&)>& taken);
std::string free_name(const Graph& graph, std::string_view wanted);
/// That place, or the first below it with room for a node.
ImVec2 free_place(const Graph& graph, ImVec2 wanted);
std::string spell_point(ImVec2 point);

/// Writes down the positions that are only laid out, so that they stay when the graph changes. In a very large show it
/// leaves them.
Patch keep_layout(const Graph& graph);
Patch move(Nodes nodes, ImVec2 by);
/// Lays the whole graph out afresh.
Patch tidy(const Graph& graph);

/// `inputs` is a JSON object, or empty. The first image node of a show becomes its output.
Addition add(const Graph& graph, const NodeType& type, std::string_view name, ImVec2 position, std::string_view inputs,
             bool is_show);
/// With no sources, the input goes back to its default.
Patch set_sources(std::string_view node, const Pin& input, std::span<const std::string> sources);
/// A pin that takes a list of handles gains the wire, as does any other that takes a spread if it is to `join`.
Patch connect(const Graph& graph, const std::string& source, const Node& to, std::uint32_t input, bool join = false);
Patch disconnect(const Graph& graph, const Wire& wire);
/// Puts a node into the wire. Nothing if its pins do not suit what the wire `carries`.
std::optional<Patch> insert(const Graph& graph, const Wire& wire, Type carries, const Node& node);

Patch remove(const Graph& graph, Nodes nodes);
Patch rename(const Graph& graph, const Node& node, const std::string& name);
/// Wires the node's readers to what it reads, or back again.
Patch toggle_bypass(const Graph& graph, const Node& node);

/// The text of a show that holds these nodes.
std::string copy(const Graph& graph, Nodes nodes);
/// The nodes of a show's text, with their top left at `position`. Wires to nodes that are in neither are dropped.
Addition paste(const Graph& graph, std::string_view text, ImVec2 position);

struct Grouping {
    std::string subpatch; ///< The text of the file,
    Addition addition;    ///< and what puts one node for it in place of the nodes.
};
Grouping group(const Graph& graph, Nodes nodes, const std::string& name, std::string_view file,
               const std::function<Type(const Node&, std::uint32_t output)>& type_of);

} // namespace ghost::editor::edits
