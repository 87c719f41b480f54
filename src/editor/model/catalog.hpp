#pragma once

#include "editor/model/value.hpp"
#include "graph/type.hpp"

#include <map>
#include <memory>
#include <optional>

namespace ghost::show {
class Document;
}

namespace ghost::editor {

using graph::Type;

struct Pin {
    std::string name;
    Type type = Type::any;
    std::string doc;
    std::string initial; ///< Its default, as JSON. Empty if it has none.
    std::vector<std::string> choices;
    std::optional<double> low, high;
    bool is_file = false;
    bool limited = false; ///< The range is a rule, and not only a hint.
    bool single = false;
};

/// The `doc` of a pin that the show uses and its type lacks.
constexpr std::string_view unknown_pin = "The node has no such pin at present";

struct NodeType {
    std::string name;
    std::string doc;
    std::vector<Pin> inputs;
    std::vector<Pin> outputs;
    bool componentwise = false;

    std::string_view family() const { return std::string_view(name).substr(0, name.find('.')); }
    std::optional<std::uint32_t> input(std::string_view pin) const;
    std::optional<std::uint32_t> output(std::string_view pin) const;
};

using SharedType = std::shared_ptr<const NodeType>;
using Catalog = std::map<std::string, SharedType, std::less<>>;

/// One entry of what `node_types` replies.
SharedType read_type(Value description);
/// The type of a node that uses this file as a subpatch.
SharedType subpatch_type(const NodeType& plain, const show::Document& file);
Type type_named(std::string_view name);
/// Whether it is a uniform that the engine fills in unless the show sets it.
bool is_filled_in(const NodeType& type, const Pin& pin);
/// Whether it is one of those, or of the pins that every shader node has and few need.
bool is_housekeeping(const NodeType& type, const Pin& pin);

/// Why a wire of that type cannot go into the input. Empty if it can, or if only the show can tell.
std::string refusal(Type from, const NodeType& node, const Pin& input);
/// The input that suits the wire best, and the output that suits an input best.
std::optional<std::uint32_t> best_input(Type from, const NodeType& node);
std::optional<std::uint32_t> best_output(const NodeType& node, const NodeType& reader, const Pin& input);

/// How well the typed letters pick out the name: they must all be in it, in order. Higher is better.
std::optional<int> fuzzy_score(std::string_view typed, std::string_view name);

} // namespace ghost::editor
