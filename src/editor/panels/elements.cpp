#include "editor/panels/elements.hpp"

#include "show/reader.hpp"

#include <fmt/format.h>
#include <imgui_internal.h>

#include <algorithm>

namespace ghost::editor {
namespace {

std::string spell_color(ImVec4 color, bool as_hex) {
    const auto level = [](float part) { return static_cast<int>(std::lround(std::clamp(part, 0.0F, 1.0F) * 255)); };
    if (as_hex) {
        return fmt::format(R"("#{:02x}{:02x}{:02x}{}")", level(color.x), level(color.y), level(color.z),
                           level(color.w) == 255 ? "" : fmt::format("{:02x}", level(color.w)));
    }
    const auto part = [](float value) { return std::round(value * 1000.0) / 1000; };
    return spell(std::array{part(color.x), part(color.y), part(color.z), part(color.w)});
}

std::optional<std::string> edit_color(std::string_view name, Value element) {
    const ui::Id id(name);
    ImVec4 color = ui::color_in(element).value_or(ImVec4(1, 1, 1, 1));
    const float width = ImGui::CalcItemWidth();
    std::optional<std::string> edited;
    if (ImGui::ColorButton("##swatch", color,
                           ImGuiColorEditFlags_AlphaPreviewHalf | ImGuiColorEditFlags_NoTooltip |
                               ImGuiColorEditFlags_NoDragDrop,
                           {std::max(width - px(98), px(24)), ImGui::GetFrameHeight()})) {
        ImGui::OpenPopup("picker");
    }
    ui::mark("swatch", name, ui::item_box());
    ImGui::SameLine(0, px(4));
    ImGui::SetNextItemWidth(px(94));
    if (const auto typed = ui::text_field(name, Value{spell_color(color, true)}.string())) {
        edited = quote(typed->starts_with('#') ? *typed : '#' + *typed);
    }
    if (ImGui::BeginPopup("picker")) {
        ImGui::SetNextItemWidth(px(240));
        if (ImGui::ColorPicker4("##picker", &color.x,
                                ImGuiColorEditFlags_AlphaBar | ImGuiColorEditFlags_NoSidePreview |
                                    ImGuiColorEditFlags_DisplayHSV | ImGuiColorEditFlags_NoSmallPreview |
                                    ImGuiColorEditFlags_NoOptions)) {
            edited = spell_color(color, element.is_string());
        }
        ui::mark("picker", name, ui::item_box());
        ImGui::EndPopup();
    }
    return edited;
}

std::optional<std::string> edit_vector(std::string_view name, const Pin& pin, std::vector<double> parts) {
    constexpr std::array marks{theme::rgb(0xf0606a), theme::rgb(0x7fd060), theme::cool, theme::dim};
    const auto count = static_cast<float>(parts.size());
    const float width = (ImGui::CalcItemWidth() - (px(3) * (count - 1))) / count;
    bool changed = false;
    for (std::size_t index = 0; index < parts.size(); ++index) {
        if (index != 0) {
            ImGui::SameLine(0, px(3));
        }
        ImGui::SetNextItemWidth(width);
        const ui::Range range{pin.limited ? pin.low : std::nullopt, pin.limited ? pin.high : std::nullopt, pin.limited,
                              false, marks.at(index)};
        if (const auto next = ui::number_field(fmt::format("{}.{}", name, "xyzw"[index]), parts[index], range)) {
            parts[index] = *next;
            changed = true;
        }
    }
    return changed ? std::optional(spell(parts)) : std::nullopt;
}

/// What is typed is JSON, or else a string.
std::optional<std::string> edit_json(std::string_view name, Value element) {
    const auto typed = ui::text_field(name, element.text, "Any JSON value");
    if (!typed) {
        return std::nullopt;
    }
    try {
        std::string text = *typed;
        text.reserve(text.size() + show::read_padding);
        show::Source source(text, "the value", show::Origin::file);
        return std::string(show::check_json(source, 8));
    } catch (const Error&) {
        return quote(*typed);
    }
}

} // namespace

std::vector<std::string> elements_of(Value literal, Type type) {
    const std::vector<Value> items = literal.items();
    if (!literal.is_list() || (graph::width(type) > 1 && !items.empty() && items[0].is_number())) {
        return {std::string(literal.text)};
    }
    std::vector<std::string> elements;
    elements.reserve(items.size());
    for (const Value item : items) {
        elements.emplace_back(item.text);
    }
    return elements;
}

std::string literal_of(std::span<const std::string> elements, Type type) {
    if (elements.size() == 1 && (graph::width(type) > 1 || !Value{elements[0]}.is_list())) {
        return elements[0];
    }
    std::vector<std::string> alike(elements.begin(), elements.end());
    for (std::string& element : alike) { // A list of vectors cannot hold the short forms.
        const Value value{element};
        const bool mixed =
            value.is_string() != Value{elements[0]}.is_string() ||
            std::ranges::any_of(elements, [](const std::string& other) { return !Value{other}.is_string(); });
        if (type == Type::color && (value.is_number() || (value.is_string() && mixed))) {
            element = spell_color(ui::color_in(value).value_or(ImVec4()), false);
        } else if (graph::is_vector(type) && value.is_number()) {
            element = spell(std::vector<double>(graph::width(type), value.number()));
        }
    }
    return list_of(alike);
}

std::optional<std::string> edit_element(std::string_view name, const Pin& pin, Value element) {
    const std::vector<double> numbers = element.numbers();
    if (pin.type == Type::color) {
        return edit_color(name, element);
    }
    if (graph::is_vector(pin.type)) {
        std::vector<double> parts = numbers;
        parts.resize(graph::width(pin.type), element.number());
        return edit_vector(name, pin, parts);
    }
    if (element.is_list() && numbers.size() >= 2 && numbers.size() <= 4 && element.at(0).is_number()) {
        return edit_vector(name, pin, numbers);
    }
    if (pin.type == Type::choice && !pin.choices.empty()) {
        const std::string chosen =
            element.is_number()
                ? pin.choices[static_cast<std::size_t>(std::abs(element.integer())) % pin.choices.size()]
                : element.string();
        return ui::choice_field(name, pin.choices, chosen).transform([&](std::size_t index) {
            return quote(pin.choices[index]);
        });
    }
    if (pin.type == Type::boolean || pin.type == Type::trigger || element.text == "true" || element.text == "false") {
        return ui::toggle(name, element.flag()) ? std::optional<std::string>(element.flag() ? "false" : "true")
                                                : std::nullopt;
    }
    if (pin.type == Type::string || element.is_string()) {
        const std::string words = element.is_number() ? std::string(element.text) : element.string();
        return ui::text_field(name, words, "", words.contains('\n') || pin.name == "text" ? 3 : 1).transform(quote);
    }
    if (element.is_number() || graph::is_scalar(pin.type)) {
        const auto next =
            ui::number_field(name, element.number(), {pin.low, pin.high, pin.limited, pin.type == Type::integer});
        return next ? std::optional(spell(*next)) : std::nullopt;
    }
    return edit_json(name, element);
}

std::optional<std::vector<double>> edit_bars(std::vector<double> numbers, const Pin& pin) {
    static std::pair<double, double> held; // The scale stays while it is drawn on.
    ImGui::InvisibleButton("bars", {std::max(ImGui::GetContentRegionAvail().x, 1.0F), px(56)});
    const Box box = ui::item_box();
    ui::mark("bars", pin.name, box);
    const auto [least, most] = std::ranges::minmax(numbers);
    std::pair range(std::min(least, pin.low.value_or(0)), std::max(most, pin.high.value_or(most > 0 ? most : 1)));
    if (ImGui::IsItemActivated()) {
        held = range;
    }
    range = ImGui::IsItemActive() ? held : range;
    const double low = range.first;
    const double high = range.second;
    const auto count = static_cast<float>(numbers.size());
    bool changed = false;
    if (ImGui::IsItemActive()) {
        const auto column = [&](float x) {
            return static_cast<std::size_t>(std::clamp((x - box.low.x) / box.size().x * count, 0.0F, count - 1));
        };
        const ImVec2 mouse = ImGui::GetMousePos();
        const double level = low + ((high - low) * std::clamp((box.high.y - mouse.y) / box.size().y, 0.0F, 1.0F));
        const auto [first, last] = std::minmax(
            {column(mouse.x), column(mouse.x - (ImGui::IsItemActivated() ? 0 : ImGui::GetIO().MouseDelta.x))});
        for (std::size_t index = first; index <= last; ++index) {
            const double next = pin.type == Type::integer ? std::round(level) : std::round(level * 1000) / 1000;
            changed |= std::exchange(numbers[index], next) != next;
        }
    }
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(box.low, box.high, theme::canvas, px(4));
    const auto level_of = [&](double number) {
        return box.high.y -
               (box.size().y * static_cast<float>((std::clamp(number, low, high) - low) / std::max(high - low, 1e-12)));
    };
    const float step = box.size().x / count;
    for (std::size_t index = 0; index < numbers.size(); index += 1 + static_cast<std::size_t>(1 / step)) {
        const float x = box.low.x + (step * static_cast<float>(index));
        const float right = x + std::max(step - (step > 4 ? 1.0F : 0.0F), 1.0F);
        const float y = level_of(numbers[index]);
        list.AddRectFilled({x, std::min(y, level_of(0))}, {right, std::max(y, level_of(0))},
                           theme::faded(theme::accent, 0.3F));
        list.AddRectFilled({x, y - 1}, {right, y + 1}, theme::accent);
    }
    return changed ? std::optional(std::move(numbers)) : std::nullopt;
}

void draw_ramp(std::span<const std::string> colors) {
    ImGui::Dummy({ImGui::GetContentRegionAvail().x, px(14)});
    const Box box = ui::item_box();
    const std::size_t stops = std::min<std::size_t>(colors.size(), 128);
    const auto color = [&](std::size_t stop) {
        return ImGui::ColorConvertFloat4ToU32(
            ui::color_in({colors[stop * (colors.size() - 1) / (stops - 1)]}).value_or(ImVec4()));
    };
    const auto x = [&](std::size_t stop) {
        return box.low.x + (box.size().x * static_cast<float>(stop) / static_cast<float>(stops - 1));
    };
    for (std::size_t stop = 1; stop < stops; ++stop) {
        ImGui::GetWindowDrawList()->AddRectFilledMultiColor({x(stop - 1), box.low.y}, {x(stop), box.high.y},
                                                            color(stop - 1), color(stop), color(stop), color(stop - 1));
    }
}

} // namespace ghost::editor
