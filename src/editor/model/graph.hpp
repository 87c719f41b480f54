#pragma once

#include "editor/model/catalog.hpp"
#include "show/document.hpp"

#include <imgui.h>

#include <functional>
#include <unordered_map>

namespace ghost::editor {

/// How nodes are built, in the units of their positions.
namespace shape {
constexpr float width = 176;
constexpr float header = 28;
constexpr float picture = 99;
constexpr float row = 20;
constexpr float foot = 6;
} // namespace shape

struct Box {
    ImVec2 low;
    ImVec2 high;

    ImVec2 size() const { return high - low; }
    ImVec2 center() const { return (low + high) * 0.5F; }
    Box grown(float by) const { return {low - ImVec2(by, by), high + ImVec2(by, by)}; }
    Box with(const Box& other) const;
    bool holds(ImVec2 at) const { return at.x >= low.x && at.x < high.x && at.y >= low.y && at.y < high.y; }
    bool meets(const Box& other) const {
        return low.x < other.high.x && other.low.x < high.x && low.y < other.high.y && other.low.y < high.y;
    }
};

struct Node {
    ImVec2 position;
    float height = 0;
    bool selected = false;
    bool placed = false; ///< Its position is in the document.
    bool laid_out = false;
    bool bypassed = false;
    bool pictured = false;         ///< It has a thumbnail.
    bool output_on_header = false; ///< Its first output is a handle, which needs no row for a value.
    SharedType type;
    std::string name;
    std::string comment;
    std::vector<std::uint32_t> rows; ///< The inputs that it shows.

    Box box() const { return {position, position + ImVec2(shape::width, height)}; }
    /// From its position.
    ImVec2 input_place(std::uint32_t input) const;
    ImVec2 output_place(std::uint32_t output) const;
    /// As a wire names it.
    std::string source(std::uint32_t output) const;
};

struct Wire {
    std::uint32_t from;
    std::uint32_t output;
    std::uint32_t to;
    std::uint32_t input;
    std::uint32_t index; ///< In the input's list.
    ImVec2 start;        ///< These two are from their nodes' positions.
    ImVec2 end;
};

/// A frame with a text, behind the nodes.
struct Note {
    std::string name;
    std::string text;
    Box box;
};

/// A document as the canvas draws it. Nodes are numbered as in the document.
class Graph {
public:
    /// Gives a node's type, or null.
    using Typer = std::function<SharedType(const show::Node&)>;

    explicit Graph(show::Document text) : document(std::move(text)) {}

    /// Takes in the document after these patches, or as a whole. Nodes keep their selection and layout by name.
    void follow(std::span<const std::string> patches, bool structure, const Typer& typer);
    void rebuild(const Typer& typer);

    const Node* find(std::string_view name) const;
    std::uint32_t index_of(const Node& node) const { return static_cast<std::uint32_t>(&node - nodes.data()); }
    /// The node and output that a wire's text names.
    std::optional<std::pair<std::uint32_t, std::uint32_t>> resolve(std::string_view source) const;
    /// Null if the input is not set.
    const show::Input* input(const Node& node, std::string_view pin) const;
    /// The sources of an input's wires, as written.
    std::vector<std::string> sources(const Node& node, std::string_view pin) const;
    /// The JSON at a pointer; empty if there is none.
    std::string json(std::string_view pointer) const;
    /// An input's JSON, or else its default.
    std::string setting(const Node& node, std::string_view pin) const;

    std::vector<const Node*> selection() const;
    /// Null unless the node that was last selected still is.
    const Node* current() const;
    void select(std::span<const std::string> names);
    void select(const std::string& name) { select(std::span(&name, 1)); }
    Box bounds(bool only_selected = false) const;

    show::Document document;
    std::vector<Node> nodes;
    std::vector<Wire> wires;
    std::vector<Note> notes;
    std::string current_name;

private:
    void read_annotations(Node& node) const;
    void read_notes();
    void find_wires();
    void restructure(const Typer& typer, const std::function<bool(const std::string&)>& touched);
};

/// Gives a position to each node that is not `laid_out`: in columns by their wires, clear of those that have one.
void lay_out(std::span<Node> nodes, std::span<const Wire> wires);

} // namespace ghost::editor
