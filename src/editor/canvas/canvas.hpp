#pragma once

#include "editor/canvas/search.hpp"

namespace ghost::editor {

/// The graph of the level that is open.
class Canvas {
public:
    explicit Canvas(Desk& desk) : desk_(desk) {}

    /// Into the current window.
    void draw();
    /// The items of a menu, for the selection.
    void draw_actions();
    /// Their keys. Call it while nothing else takes the keyboard.
    void take_keys();
    void show_all();

private:
    enum class Mode : std::uint8_t { idle, panning, moving, boxing, wiring, moving_note, sizing_note };

    /// What is under the pointer, in this frame's graph.
    struct Hit {
        const Node* node = nullptr;
        std::optional<std::uint32_t> input;
        std::optional<std::uint32_t> output;
        const Wire* wire = nullptr;
        const Note* note = nullptr;
        bool on_corner = false; ///< Of the note.
    };
    struct Action {
        const char* words;
        const char* keys;
        ImGuiKeyChord chord;
        enum class Needs : std::uint8_t { nothing, selection, node, image, subpatch, depth } needs;
        void (*run)(Canvas&);
        bool ends_group = false;
    };
    using Curve = std::array<ImVec2, 4>;

    Graph& graph() const { return desk_.graph(); }
    float scale() const { return px(desk_.client.level().zoom); }
    ImVec2 to_screen(ImVec2 point) const { return origin_ + (point * scale_); }
    Box to_screen(Box box) const { return {to_screen(box.low), to_screen(box.high)}; }
    ImVec2 to_graph(ImVec2 point) const { return (point - origin_) / scale_; }
    ImVec2 place_of(const Node& node) const { return node.selected ? node.position + pull_ : node.position; }
    Box box_of(const Node& node) const { return {place_of(node), place_of(node) + node.box().size()}; }
    Box box_of(const Note& note) const;
    Curve curve(ImVec2 from, ImVec2 to) const;
    Curve curve_of(const Wire& wire) const;
    /// Where something new goes: at the pointer, or else in the middle.
    ImVec2 spot() const;

    // canvas.cpp

    void look_at(Box box, float least_zoom);
    void take_view();
    Hit find_hit(ImVec2 at) const;
    const Wire* find_wire_near(ImVec2 at, float reach) const;
    void take_mouse();
    void press();
    void double_click();
    void drag();
    void release();
    void finish_move();
    void finish_wire();
    /// Why the loose wire cannot join that pin, whose side is the other one.
    std::string refusal_of(const Node& node, std::uint32_t pin);
    void join(const Node& node, std::uint32_t pin);
    void draw_popups();
    PinName name_of(const Wire& wire) const;

    // painting.cpp

    void paint();
    void paint_grid(ImDrawList& list) const;
    void paint_notes(ImDrawList& list) const;
    void paint_wires(ImDrawList& list);
    void paint_from_afar(ImDrawList& list);
    void paint_node(ImDrawList& list, const Node& node);
    void paint_picture(ImDrawList& list, const Node& node, Box box);
    void paint_pins(ImDrawList& list, const Node& node, Box box);
    void paint_reading(ImDrawList& list, const Node& node, std::uint32_t output, ImVec2 at, float width);
    void paint_loose_wire(ImDrawList& list);
    void draw_overlay();

    // actions.cpp

    static std::span<const Action> actions();
    bool can(const Action& action) const;
    void copy();
    void remove();
    void duplicate();
    void bypass();
    void group();
    void add_note();

    Desk& desk_;
    Search search_;
    Box area_;
    ImVec2 origin_; ///< On the screen, of the graph's own.
    float scale_ = 1;
    bool hovered_ = false;
    bool last_clicked_ = true;
    Hit hit_;
    Mode mode_ = Mode::idle;
    ImVec2 pressed_at_; ///< In the graph.
    ImVec2 pull_;       ///< How far what is being dragged has come.
    bool dragged_ = false;
    PinName loose_;                   ///< The end of a wire that is being drawn.
    std::optional<PinName> lifted_;   ///< The wire that was pulled out for it.
    std::optional<PinName> crossing_; ///< The wire that a node would be dropped into.
    std::optional<PinName> chosen_wire_;
    std::string note_;   ///< The one that is selected.
    std::string target_; ///< The node whose pins a popup lists.
    std::optional<ImVec2> menu_at_;
    const char* popup_ = nullptr; ///< One to open.
    std::string note_text_;
};

} // namespace ghost::editor
