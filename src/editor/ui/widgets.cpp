#include "editor/ui/widgets.hpp"

#include <fmt/format.h>
#include <imgui_internal.h>

#include <algorithm>

namespace ghost::editor::ui {
namespace {

std::optional<std::string> marks;

ImDrawList& surface() { return *ImGui::GetWindowDrawList(); }

bool pressable(std::string_view kind, std::string_view name, ImVec2 size) {
    const Id id(name);
    const bool pressed = ImGui::InvisibleButton("", {std::max(size.x, 1.0F), std::max(size.y, 1.0F)});
    mark(kind, name, item_box());
    return pressed;
}

void draw_centered(Box box, std::string_view words, ImU32 color) {
    draw_text(surface(), ImGui::GetFont(), ImGui::GetFontSize(), {box.low.x + px(4), box.center().y},
              box.size().x - px(8), words, ImGui::GetColorU32(color), 0.5F);
}

} // namespace

void text(std::string_view words, ImU32 color) {
    ImGui::PushStyleColor(ImGuiCol_Text, color);
    ImGui::TextUnformatted(words.data(), words.data() + words.size());
    ImGui::PopStyleColor();
    mark("text", words, item_box());
}

void label(std::string_view words, ImU32 color) {
    ImGui::AlignTextToFramePadding();
    text(words, color);
}

void wrapped(std::string_view words, ImU32 color) {
    ImGui::PushTextWrapPos();
    text(words, color);
    ImGui::PopTextWrapPos();
}

void title(std::string_view words, float size) {
    const Font font(theme::fonts().strong, size);
    text(words);
}

void section(std::string_view words) {
    std::string capitals(words);
    std::ranges::transform(capitals, capitals.begin(), ImToUpper);
    const Font font(theme::fonts().strong, 14);
    if (ImGui::GetCursorPosY() > ImGui::GetFrameHeight()) {
        ImGui::Dummy(px(0, 4));
    }
    text(capitals, theme::faint);
}

void tooltip(std::string_view words) {
    if (!words.empty() && ImGui::IsItemHovered(ImGuiHoveredFlags_DelayNormal | ImGuiHoveredFlags_AllowWhenDisabled) &&
        !ImGui::IsAnyMouseDown() && ImGui::BeginTooltip()) {
        ImGui::PushFont(theme::fonts().regular, theme::text_size);
        ImGui::PushTextWrapPos(px(380));
        text(words);
        ImGui::PopTextWrapPos();
        ImGui::PopFont();
        ImGui::EndTooltip();
    }
}

void center(float width) {
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + std::max((ImGui::GetContentRegionAvail().x - width) / 2, 0.0F));
}

void align_right(float width) {
    ImGui::SameLine();
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + std::max(ImGui::GetContentRegionAvail().x - width, 0.0F));
}

void placeholder(std::string_view heading, std::string_view hint) {
    ImGui::Dummy({0, std::max((ImGui::GetContentRegionAvail().y / 2) - px(48), 0.0F)});
    {
        const Font font(theme::fonts().strong, 19);
        center(width_of(heading));
        text(heading, theme::dim);
    }
    center(width_of(hint));
    wrapped(hint, theme::faint);
    ImGui::Dummy(px(0, 4));
}

float draw_text(ImDrawList& list, ImFont* font, float size, ImVec2 at, float width, std::string_view words, ImU32 color,
                float align) {
    words = words.substr(0, words.find('\n'));
    if (words.empty() || width <= 0) {
        return 0;
    }
    const char* end = words.end();
    const char* fitting = end;
    size = std::round(size);
    float taken = font->CalcTextSizeA(size, width + 1, 0, words.begin(), end, &fitting).x;
    const float top = std::round(at.y - (size / 2));
    if (fitting != end) {
        taken = font->CalcTextSizeA(size, width - (size * 0.6F), 0, words.begin(), end, &fitting).x;
        list.AddText(font, size, {std::round(at.x + taken), top}, color, "…");
        align = 0;
    }
    list.AddText(font, size, {std::round(at.x + ((width - taken) * align)), top}, color, words.begin(), fitting);
    return fitting != end ? width : taken;
}

float width_of(std::string_view words) { return ImGui::CalcTextSize(words.data(), words.data() + words.size()).x; }

float button_width(std::string_view words) { return width_of(words) + px(22); }

bool button(std::string_view words, Tone tone, ImVec2 size) {
    const bool pressed = pressable(
        "button", words, {size.x == 0 ? button_width(words) : size.x, size.y == 0 ? ImGui::GetFrameHeight() : size.y});
    constexpr std::array fills{theme::field, theme::accent, theme::rgb(0xc93a40), theme::rgb(0x4a3c25)};
    constexpr std::array inks{theme::text, theme::well, theme::rgb(0xffffff), theme::accent};
    const ImU32 fill = theme::mixed(fills.at(std::to_underlying(tone)), theme::text,
                                    ImGui::IsItemActive() ? 0.2F : (ImGui::IsItemHovered() ? 0.1F : 0));
    surface().AddRectFilled(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(), ImGui::GetColorU32(fill), px(4));
    const Font font(tone == Tone::primary || tone == Tone::danger ? theme::fonts().strong : nullptr);
    draw_centered(item_box(), words, inks.at(std::to_underlying(tone)));
    return pressed;
}

bool icon_button(std::string_view name, Icon icon, std::string_view tip, bool on) {
    const bool pressed = pressable("button", name, {ImGui::GetFrameHeight(), ImGui::GetFrameHeight()});
    if (on || ImGui::IsItemHovered()) {
        surface().AddRectFilled(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(),
                                on ? theme::faded(theme::accent, 0.2F) : theme::hover, px(4));
    }
    draw_icon(surface(), icon, item_box().center(), px(12),
              ImGui::GetColorU32(on ? theme::accent : (ImGui::IsItemHovered() ? theme::text : theme::dim)));
    tooltip(tip);
    return pressed;
}

bool chip(std::string_view words, ImU32 color, bool filled) {
    const float height = ImGui::GetFrameHeight();
    const Font font(theme::fonts().strong, theme::small_size);
    const bool pressed = pressable("chip", words, {width_of(words) + px(20), height});
    const Box box{item_box().low + px(0, 2.5F), item_box().high - px(0, 2.5F)};
    surface().AddRectFilled(box.low, box.high,
                            filled ? color : theme::faded(color, ImGui::IsItemHovered() ? 0.26F : 0.16F), height);
    draw_centered(box, words, filled ? theme::well : color);
    return pressed;
}

bool tab(std::string_view words, bool selected, std::string_view badge, ImU32 badge_color) {
    const float width = width_of(words) + px(20);
    const float extra = badge.empty() ? 0 : width_of(badge) + px(10);
    const bool pressed = pressable("tab", words, {width + extra, ImGui::GetFrameHeight()});
    const Box box = item_box();
    if (selected) {
        surface().AddRectFilled({box.low.x + px(8), box.high.y + px(2)}, {box.high.x - px(8), box.high.y + px(4)},
                                theme::accent);
    }
    draw_centered({box.low, {box.low.x + width, box.high.y}}, words,
                  selected || ImGui::IsItemHovered() ? theme::text : theme::dim);
    if (!badge.empty()) {
        const Box pill{{box.low.x + width - px(5), box.low.y + px(5)}, box.high - px(4, 4)};
        surface().AddRectFilled(pill.low, pill.high, badge_color, px(9));
        const Font font(theme::fonts().strong, 14);
        draw_centered(pill, badge, theme::well);
    }
    return pressed;
}

bool toggle(std::string_view name, bool on) {
    const bool pressed = pressable("field", name, {px(34), ImGui::GetFrameHeight()});
    const ImVec2 middle = item_box().center();
    surface().AddRectFilled(
        middle - px(16, 9), middle + px(16, 9),
        ImGui::GetColorU32(on ? theme::accent : (ImGui::IsItemHovered() ? theme::hover : theme::field)), px(9));
    surface().AddCircleFilled(middle + px(on ? 7.0F : -7.0F, 0), px(6), on ? theme::well : theme::dim);
    return pressed;
}

bool menu_item(const char* words, const char* keys, bool enabled, bool checked) {
    const bool chosen = ImGui::MenuItem(words, keys, checked, enabled);
    mark("item", words, item_box());
    return chosen;
}

bool row(std::string_view name, bool selected, Box& box, float height) {
    const bool pressed =
        pressable("row", name, {ImGui::GetContentRegionAvail().x, height == 0 ? ImGui::GetFrameHeight() : height});
    box = item_box();
    if (selected || ImGui::IsItemHovered()) {
        surface().AddRectFilled(box.low, box.high, selected ? theme::faded(theme::accent, 0.16F) : theme::field, px(4));
    }
    return pressed;
}

float splitter(const char* name, Box box, bool upright) {
    ImGui::SetCursorScreenPos(box.low);
    pressable("splitter", name, box.size());
    if (ImGui::IsItemHovered() || ImGui::IsItemActive()) {
        ImGui::SetMouseCursor(upright ? ImGuiMouseCursor_ResizeEW : ImGuiMouseCursor_ResizeNS);
        surface().AddRectFilled(box.low, box.high, theme::faded(theme::accent, 0.5F));
    }
    const ImVec2 pull = ImGui::IsItemActive() ? ImGui::GetMousePos() - box.center() : ImVec2();
    return upright ? pull.x : pull.y;
}

void begin_panel(const char* name, Box box, ImU32 color, bool padded, ImGuiWindowFlags flags) {
    ImGui::SetCursorScreenPos(box.low);
    ImGui::PushStyleColor(ImGuiCol_ChildBg, color);
    ImGui::BeginChild(name, ImMax(box.size(), {1, 1}), padded ? ImGuiChildFlags_AlwaysUseWindowPadding : 0, flags);
    ImGui::PopStyleColor();
    mark("panel", name, box);
}

bool begin_dialog(const char* name, std::string_view heading, float width) {
    ImGui::SetNextWindowPos(ImGui::GetIO().DisplaySize * ImVec2(0.5F, 0.45F), ImGuiCond_Always, {0.5F, 0.5F});
    ImGui::SetNextWindowSize({std::min(px(width), ImGui::GetIO().DisplaySize.x - px(20)), 0});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, px(22, 18));
    const bool open = ImGui::BeginPopupModal(
        name, nullptr, ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
    ImGui::PopStyleVar();
    if (open) {
        ImGui::GetCurrentContext()->DimBgRatio = 1; // There are no frames to fade it in with.
        title(heading, 22);
        ImGui::Dummy(px(0, 2));
    }
    return open;
}

Box item_box() { return {ImGui::GetItemRectMin(), ImGui::GetItemRectMax()}; }

Box free_box() { return {ImGui::GetCursorScreenPos(), ImGui::GetCursorScreenPos() + ImGui::GetContentRegionAvail()}; }

Box fit(Box frame, ImVec2 shape) {
    const ImVec2 half = shape * (std::min(frame.size().x / shape.x, frame.size().y / shape.y) / 2);
    return {ImFloor(frame.center() - half + ImVec2(0.5F, 0.5F)), ImFloor(frame.center() + half + ImVec2(0.5F, 0.5F))};
}

bool marking() { return marks.has_value(); }

void want_marks() { marks.emplace(); }

void mark(std::string_view kind, std::string_view name, Box box) {
    if (marks) {
        *marks +=
            fmt::format("{}{}: [{}, {}, {}, {}]", marks->empty() ? "" : ",\n", quote(fmt::format("{} {}", kind, name)),
                        spell(box.low.x), spell(box.low.y), spell(box.size().x), spell(box.size().y));
    }
}

std::string take_marks() { return marks ? '{' + std::exchange(*marks, "") + "}\n" : ""; }

} // namespace ghost::editor::ui
