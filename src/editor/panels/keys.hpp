#pragma once

#include "editor/desk.hpp"

namespace ghost::editor {

/// The keys of a node that has `times` and `values`, such as time.keyframes.
struct Keys {
    /// Nothing unless it is such a node, with neither of them wired.
    static std::optional<Keys> of(const Graph& graph, const Node& node);

    std::vector<double> times;
    std::vector<std::string> values; ///< This and the next two have one for each time, as JSON.
    std::vector<std::string> curves;
    std::vector<std::string> handles; ///< Empty unless the show sets several.
    bool own_curves = false;          ///< The show sets several.

    double end() const;
};

/// The key that is selected.
struct KeyCursor {
    std::string node;
    std::size_t key = 0;
    double low = 0; ///< The scale, while a key is dragged.
    double high = 1;
};

/// A lane of keys over the times from 0 to `length`. Dragging moves a key, a double click adds one, and the right
/// button removes one. Numbers are drawn as a curve.
void edit_lane(Desk& desk, const Node& node, Keys keys, ImVec2 size, double length, KeyCursor& cursor);
/// Fields for the selected key, one under another.
void edit_key(Desk& desk, const Node& node, Keys keys, const KeyCursor& cursor);

} // namespace ghost::editor
