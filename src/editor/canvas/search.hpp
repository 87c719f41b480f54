#pragma once

#include "editor/desk.hpp"

namespace ghost::editor {

/// A pin, by names that outlast edits.
struct PinName {
    std::string node;
    std::string pin;
    bool is_output = false;
    std::uint32_t index = 0; ///< For an input that stands for one of its wires.
};

/// The popup that adds a node of a type that is searched for, or finds a node of the graph.
class Search {
public:
    struct Request {
        ImVec2 position;                ///< Of the new node.
        std::optional<PinName> loose;   ///< It is wired to this pin,
        std::optional<PinName> between; ///< or put into this wire.
        bool finds_nodes = false;
    };

    void open(Request request);
    void draw(Desk& desk);

private:
    struct Match {
        int score;
        std::string name;
        SharedType type;
    };

    /// How well the type suits the wire; nothing if it does not.
    std::optional<int> suits(Desk& desk, const NodeType& type) const;
    void find_matches(Desk& desk);
    std::optional<std::size_t> draw_matches();
    void choose(Desk& desk, const Match& match) const;

    Request request_;
    std::string typed_;
    std::vector<Match> matches_;
    std::size_t highlighted_ = 0;
    bool opening_ = false;
    bool scroll_ = false;
};

/// Null if it has gone.
const Wire* find_wire(const Graph& graph, const PinName& input);

} // namespace ghost::editor
