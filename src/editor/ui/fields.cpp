#include "editor/ui/widgets.hpp"

#include <fmt/format.h>
#include <imgui_internal.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <charconv>

namespace ghost::editor::ui {
namespace {

/// What is being typed into a field. A number that is half typed must never reach the show.
struct Typing {
    ImGuiID field = 0;
    double number = 0;
    std::string text;
};
/// Two, since the next field may start before the last one has been told that it has ended.
std::array<Typing, 2> typings;

Typing& typing_in(ImGuiID field) {
    if (typings[0].field != field) {
        std::swap(typings[0], typings[1]);
        typings[0].field = field;
    }
    return typings[0];
}

std::optional<Typing> finished(ImGuiID field) {
    const auto found = std::ranges::find(typings, field, &Typing::field);
    return found == typings.end() || ImGui::GetActiveID() == field ? std::nullopt
                                                                   : std::optional(std::exchange(*found, {}));
}

} // namespace

std::optional<double> number_field(std::string_view name, double value, const Range& range) {
    const Id id(name);
    const ImGuiID field = ImGui::GetID("##number");
    const Box box{ImGui::GetCursorScreenPos(),
                  ImGui::GetCursorScreenPos() + ImVec2(ImGui::CalcItemWidth(), ImGui::GetFrameHeight())};
    const double low = range.low.value_or(-1e15);
    const double high = range.high.value_or(1e15);
    const bool slides = range.low && range.high && high > low;
    const bool typed_before = ImGui::TempInputIsActive(field);
    const bool hot = ImGui::GetHoveredID() == field || ImGui::GetActiveID() == field;
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(box.low, box.high,
                       ImGui::GetColorU32(typed_before ? theme::well : (hot ? theme::hover : theme::field)), px(4));
    if (!typed_before && (slides || range.mark != 0)) {
        const float filled =
            range.mark != 0 ? px(3)
                            : box.size().x * static_cast<float>(std::clamp((value - low) / (high - low), 0.0, 1.0));
        list.PushClipRect(box.low, {box.low.x + filled, box.high.y}, true);
        list.AddRectFilled(box.low, box.high,
                           ImGui::GetColorU32(range.mark != 0 ? range.mark : theme::rgb(hot ? 0x4a5878 : 0x3e4a66)),
                           px(4));
        list.PopClipRect();
    }
    const double step =
        slides ? (high - low) / std::max(box.size().x, px(160)) : std::max(std::abs(value) / 200, 0.005);
    const int decimals = range.whole ? 0 : std::clamp(static_cast<int>(std::ceil(0.5 - std::log10(step))), 0, 6);
    // A value that was typed from outside the range can be dragged from there.
    const bool within = value >= low && value <= high;
    const double least = within || range.limited ? low : std::min(low, value);
    const double most = within || range.limited ? high : std::max(high, value);
    double next = value;
    for (const ImGuiCol part : {ImGuiCol_FrameBg, ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive}) {
        ImGui::PushStyleColor(part, 0U);
    }
    ImGui::PushStyleColor(ImGuiCol_Text, typed_before ? theme::text : 0U);
    const bool changed = ImGui::DragScalar("##number", ImGuiDataType_Double, &next,
                                           static_cast<float>(range.whole ? std::max(step, 0.05) : step), &least, &most,
                                           typed_before || ImGui::GetActiveID() != field || !ImGui::IsMouseDown(0)
                                               ? "%.10g"
                                               : fmt::format("%.{}f", decimals).c_str(),
                                           range.limited ? ImGuiSliderFlags_AlwaysClamp : 0);
    ImGui::PopStyleColor(4);
    mark("field", name, box);
    if (!typed_before) {
        draw_text(list, ImGui::GetFont(), ImGui::GetFontSize(), {box.low.x + px(4), box.center().y},
                  box.size().x - px(8), brief(next), ImGui::GetColorU32(theme::text), 0.5F);
    }
    if (typed_before) {
        if (changed) {
            typing_in(field).number = next;
        } else if (const ImGuiInputTextState* state = ImGui::GetInputTextState(field);
                   state != nullptr && state->EditedThisFrame) {
            typing_in(field).number = value;
        }
    }
    if (const auto typed = finished(field)) {
        next = ImGui::IsKeyPressed(ImGuiKey_Escape) ? value : typed->number;
    } else if (typed_before) {
        return std::nullopt;
    }
    next = range.whole && next != value ? std::round(next) : next;
    return next != value ? std::optional(next) : std::nullopt;
}

std::optional<std::string> text_field(std::string_view name, std::string_view value, const char* hint, int lines) {
    const Id id(name);
    const ImGuiID field = ImGui::GetID("##text");
    std::string words(value);
    const float height =
        (ImGui::GetTextLineHeight() * static_cast<float>(lines)) + (2 * ImGui::GetStyle().FramePadding.y);
    const bool changed = lines == 1 ? ImGui::InputTextWithHint("##text", hint, &words)
                                    : ImGui::InputTextMultiline("##text", &words, {ImGui::CalcItemWidth(), height});
    mark("field", name, item_box());
    if (changed || ImGui::GetActiveID() == field) {
        typing_in(field).text = words;
    }
    auto typed = finished(field);
    return typed && typed->text != value && !ImGui::IsKeyPressed(ImGuiKey_Escape)
               ? std::optional(std::move(typed->text))
               : std::nullopt;
}

std::optional<std::size_t> choice_field(std::string_view name, std::span<const std::string> choices,
                                        std::string_view chosen) {
    const Id id(name);
    const Box box{ImGui::GetCursorScreenPos(),
                  ImGui::GetCursorScreenPos() + ImVec2(ImGui::CalcItemWidth(), ImGui::GetFrameHeight())};
    ImDrawList& list = *ImGui::GetWindowDrawList();
    std::optional<std::size_t> picked;
    if (ImGui::BeginCombo("##choice", "", ImGuiComboFlags_NoArrowButton | ImGuiComboFlags_HeightLarge)) {
        for (std::size_t index = 0; index < choices.size(); ++index) {
            const Id each(index);
            if (menu_item(choices[index].c_str(), nullptr, true, choices[index] == chosen)) {
                picked = index;
            }
        }
        ImGui::EndCombo();
    }
    draw_text(list, ImGui::GetFont(), ImGui::GetFontSize(), {box.low.x + px(8), box.center().y}, box.size().x - px(30),
              chosen, ImGui::GetColorU32(theme::text));
    draw_icon(list, Icon::down, {box.high.x - px(13), box.center().y}, px(12), theme::dim);
    mark("field", name, box);
    return picked;
}

void finish_typing() {
    if (ImGui::GetActiveID() != 0 && std::ranges::contains(typings, ImGui::GetActiveID(), &Typing::field)) {
        ImGui::ClearActiveID();
    }
}

void property(std::string_view name, float label_width) {
    const float start = ImGui::GetCursorPosX();
    label(name);
    ImGui::SameLine(start + px(label_width));
    ImGui::SetNextItemWidth(-FLT_MIN);
}

std::string brief(double number) {
    const double size = std::abs(number);
    if (size >= 1e7 || (size < 1e-4 && size > 1e-12)) {
        return fmt::format("{:.2g}", number);
    }
    std::string digits = fmt::format("{:.{}f}", size <= 1e-12 ? 0 : number,
                                     size >= 1000 ? 0 : (size >= 100 ? 1 : (size >= 10 ? 2 : (size >= 0.01 ? 3 : 4))));
    if (digits.contains('.')) {
        digits.erase(digits.find_last_not_of('0') + 1);
        digits.erase(digits.find_last_not_of('.') + 1);
    }
    return digits;
}

std::string brief(Value element) {
    if (!element.is_list()) {
        return element.is_number()
                   ? brief(element.number())
                   : (element.is_string() ? element.string() : (element ? std::string(element.text) : "NaN"));
    }
    const std::vector<Value> parts = element.items();
    std::string words;
    for (const Value part : parts) {
        words += (words.empty() ? "" : ", ") +
                 (part.is_number() ? brief(std::round(part.number() * 100) / 100) : brief(part));
    }
    return parts.size() == 16 ? "4×4" : words;
}

std::optional<ImVec4> color_in(Value element) {
    if (element.is_number()) {
        return ImVec4(element.real(), element.real(), element.real(), 1);
    }
    if (element.is_list()) {
        return ImVec4(element.at(0).real(), element.at(1).real(), element.at(2).real(), element.at(3).real(1));
    }
    const std::string hex = element.string();
    if (!hex.starts_with('#') || (hex.size() != 4 && hex.size() != 7 && hex.size() != 9)) {
        return std::nullopt;
    }
    const std::size_t digits = hex.size() == 4 ? 1 : 2;
    const auto part = [&](std::size_t index) {
        int level = digits == 1 ? 15 : 255;
        if (const std::size_t at = 1 + (index * digits); at < hex.size()) {
            std::from_chars(hex.data() + at, hex.data() + at + digits, level, 16);
        }
        return static_cast<float>(level) / (digits == 1 ? 15.0F : 255.0F);
    };
    return ImVec4(part(0), part(1), part(2), part(3));
}

} // namespace ghost::editor::ui
