#pragma once

#include "editor/model/graph.hpp"
#include "editor/ui/theme.hpp"

/// The parts that panels are made of. Users' text is never a label or a format here.
namespace ghost::editor::ui {

enum class Icon : std::uint8_t {
    play,
    pause,
    step,
    stop,
    lock,
    unlock,
    plus,
    cross,
    more,
    folder,
    file,
    expand,
    shrink,
    right,
    down,
    pin,
    fit,
    code
};
void draw_icon(ImDrawList& list, Icon icon, ImVec2 center, float size, ImU32 color);

/// The mark of the program: a bulb and its glow.
void draw_lamp(ImDrawList& list, ImVec2 center, float radius);

class Font {
public:
    explicit Font(ImFont* font, float size = 0) { ImGui::PushFont(font, size); }
    ~Font() { ImGui::PopFont(); }
    Font(const Font&) = delete;
    Font& operator=(const Font&) = delete;
};

class Id {
public:
    explicit Id(std::string_view name) { ImGui::PushID(name.data(), name.data() + name.size()); }
    explicit Id(std::size_t index) { ImGui::PushID(static_cast<int>(index)); }
    ~Id() { ImGui::PopID(); }
    Id(const Id&) = delete;
    Id& operator=(const Id&) = delete;
};

void text(std::string_view words, ImU32 color = theme::text);
/// Level with the fields on its line.
void label(std::string_view words, ImU32 color = theme::dim);
void wrapped(std::string_view words, ImU32 color = theme::dim);
void title(std::string_view words, float size = 20);
/// A small heading in capitals.
void section(std::string_view words);
/// For the last item.
void tooltip(std::string_view words);
/// In the middle of a panel that has nothing to show. What follows goes under it.
void placeholder(std::string_view heading, std::string_view hint);
/// Puts the next item of this width in the middle, or at the right of the last one's line.
void center(float width);
void align_right(float width);

/// One line, cut short with an ellipsis. `align` is 0 for the left and 1 for the right; `at` is level with its middle.
/// Returns its width.
float draw_text(ImDrawList& list, ImFont* font, float size, ImVec2 at, float width, std::string_view words, ImU32 color,
                float align = 0);
float width_of(std::string_view words);

enum class Tone : std::uint8_t { plain, primary, danger, on };
bool button(std::string_view words, Tone tone = Tone::plain, ImVec2 size = {});
float button_width(std::string_view words);
bool icon_button(std::string_view name, Icon icon, std::string_view tip, bool on = false);
bool chip(std::string_view words, ImU32 color, bool filled = false);
bool tab(std::string_view words, bool selected, std::string_view badge = "", ImU32 badge_color = theme::bad);
bool toggle(std::string_view name, bool on);
bool menu_item(const char* words, const char* keys = nullptr, bool enabled = true, bool checked = false);
/// A row of a list, for the caller to draw on.
bool row(std::string_view name, bool selected, Box& box, float height = 0);

struct Range {
    std::optional<double> low, high; ///< With both it is a slider.
    bool limited = false;
    bool whole = false;
    ImU32 mark = 0; ///< A strip at its left, for a component.
};
// These fill the item width. What is typed counts once it is entered.

std::optional<double> number_field(std::string_view name, double value, const Range& range = {});
std::optional<std::string> text_field(std::string_view name, std::string_view value, const char* hint = "",
                                      int lines = 1);
std::optional<std::size_t> choice_field(std::string_view name, std::span<const std::string> choices,
                                        std::string_view chosen);
/// Leaves the field that is being typed in, which enters its text when it is next drawn.
void finish_typing();
/// Writes a label, and makes the next item fill the rest of the line.
void property(std::string_view name, float label_width = 96);

/// A draggable gap. Returns how far it is being pulled.
float splitter(const char* name, Box box, bool upright);
/// Opens a child window over the box. Call ImGui::EndChild afterwards.
void begin_panel(const char* name, Box box, ImU32 color, bool padded = true, ImGuiWindowFlags flags = 0);
/// A dialog in the middle of the window. If it returns true, call ImGui::EndPopup afterwards.
bool begin_dialog(const char* name, std::string_view heading, float width = 460);

Box item_box();
/// What is left of the panel.
Box free_box();
/// The largest box of that shape in the middle of another.
Box fit(Box frame, ImVec2 shape);
/// Four significant digits or so, for reading at a glance.
std::string brief(double number);
std::string brief(Value element);
std::optional<ImVec4> color_in(Value element);

/// Landmarks say where things are in the window, for programs that drive it. They cost nothing unless they are wanted.
void mark(std::string_view kind, std::string_view name, Box box);
bool marking();
void want_marks();
/// Those since the last call, as a JSON object.
std::string take_marks();

} // namespace ghost::editor::ui
