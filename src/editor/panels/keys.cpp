#include "editor/panels/keys.hpp"

#include "editor/panels/elements.hpp"

#include <fmt/format.h>
#include <imgui_internal.h>

#include <algorithm>
#include <numeric>
#include <ranges>

namespace ghost::editor {
namespace {

void write(Desk& desk, const Node& node, const Keys& keys) {
    Patch patch;
    patch.add(input_path(node.name, "times"), spell(keys.times))
        .add(input_path(node.name, "values"), list_of(keys.values));
    if (keys.own_curves) {
        patch.add(input_path(node.name, "curve"), list_of(keys.curves));
    }
    if (!keys.handles.empty()) {
        patch.add(input_path(node.name, "handles"), list_of(keys.handles));
    }
    desk.edit(std::move(patch));
}

void for_each_list(Keys& keys, const auto& change) {
    change(keys.times);
    change(keys.values);
    change(keys.curves);
    if (!keys.handles.empty()) {
        change(keys.handles);
    }
}

/// How far a curve has come, at this share of its time. Splines and Béziers are drawn as if they were smooth.
double eased(std::string_view curve, double t) {
    if (curve == R"("linear")" || curve == R"("step")") {
        return curve == R"("step")" ? 0 : t;
    }
    if (curve == R"("in")" || curve == R"("out")") {
        return curve == R"("in")" ? t * t : t * (2 - t);
    }
    return t * t * (3 - (2 * t));
}

double rounded(double value, double range) {
    const double step = std::pow(10.0, std::floor(std::log10(range / 200)));
    return std::round(value / step) * step;
}

/// Keeps a key between its neighbours.
double held_in_place(const Keys& keys, std::size_t key, double time) {
    return std::clamp(time, key == 0 ? std::min(0.0, keys.times[0]) : keys.times[key - 1],
                      key + 1 == keys.times.size() ? 1e9 : keys.times[key + 1]);
}

class Lane {
public:
    Lane(Keys& keys, Box box, double length) : keys_(keys), box_(box), length_(length) {
        numeric = std::ranges::all_of(keys.values, [](const std::string& value) { return Value{value}.is_number(); });
        if (numeric && !keys.values.empty()) {
            const auto [least, most] = std::ranges::minmax(
                keys.values | std::views::transform([](const std::string& value) { return Value{value}.number(); }));
            low = std::min(least, 0.0);
            high = std::max(most, low + 1);
        }
    }

    ImVec2 place(double time, double value) const {
        return {box_.low.x + (box_.size().x * static_cast<float>(time / length_)),
                numeric ? box_.high.y - px(9) -
                              ((box_.size().y - px(18)) * static_cast<float>((value - low) / (high - low)))
                        : box_.center().y};
    }
    ImVec2 place(std::size_t key) const { return place(keys_.times[key], value(key)); }
    double value(std::size_t key) const { return Value{keys_.values[key]}.number(); }
    double time_at(float x) const { return rounded((x - box_.low.x) / box_.size().x * length_, length_); }
    std::string value_at(float y) const {
        return spell(rounded(low + ((high - low) * (box_.high.y - px(9) - y) / (box_.size().y - px(18))), high - low));
    }

    std::optional<std::size_t> key_at(ImVec2 point) const {
        std::optional<std::size_t> found;
        for (std::size_t key = 0; key < keys_.times.size(); ++key) {
            found = ImLengthSqr(place(key) - point) < px(9) * px(9) ? key : found;
        }
        return found;
    }

    void paint(const Node& node, std::optional<std::size_t> selected) const {
        ImDrawList& list = *ImGui::GetWindowDrawList();
        const std::size_t count = keys_.times.size();
        list.PushClipRect(box_.low - px(6, 0), box_.high + px(6, 0), true);
        if (count != 0) {
            list.PathLineToMergeDuplicate({box_.low.x, place(0).y});
            for (std::size_t key = 0; key + 1 < count; ++key) {
                const int pieces = std::clamp(static_cast<int>((place(key + 1).x - place(key).x) / 4), 1, 24);
                for (int piece = 0; piece <= pieces; ++piece) {
                    const double t = static_cast<double>(piece) / pieces;
                    list.PathLineToMergeDuplicate(
                        place(std::lerp(keys_.times[key], keys_.times[key + 1], t),
                              std::lerp(value(key), value(key + 1), eased(keys_.curves[key], t))));
                }
            }
            list.PathLineToMergeDuplicate(place(count - 1));
            list.PathLineToMergeDuplicate({box_.high.x, place(count - 1).y});
            list.PathStroke(numeric ? theme::cool : theme::hover, px(1.5F));
        }
        for (std::size_t key = 0; key < count; ++key) {
            const Value written{keys_.values[key]};
            const auto color =
                written.is_string() || written.items().size() == 4 ? ui::color_in(written) : std::nullopt;
            list.AddNgonFilled(place(key), px(7), key == selected ? theme::accent : theme::text, 4);
            list.AddNgonFilled(
                place(key), px(4.5F),
                color ? ImGui::ColorConvertFloat4ToU32(*color) : (key == selected ? theme::accent : theme::canvas), 4);
            if (!numeric && !color) {
                const float room = (key + 1 < count ? place(key + 1).x : box_.high.x) - place(key).x - px(16);
                ui::draw_text(list, theme::fonts().regular, px(14), place(key) + px(9, -10), room, ui::brief(written),
                              theme::dim);
            }
            ui::mark("key", fmt::format("{}.{}", node.name, key), {place(key), place(key)});
        }
        list.PopClipRect();
    }

    bool numeric = false;
    double low = 0;
    double high = 1;

private:
    Keys& keys_;
    Box box_;
    double length_;
};

} // namespace

std::optional<Keys> Keys::of(const Graph& graph, const Node& node) {
    if (!node.type->input("times") || !node.type->input("values") || !graph.sources(node, "times").empty() ||
        !graph.sources(node, "values").empty()) {
        return std::nullopt;
    }
    const std::vector<double> times = Value{graph.setting(node, "times")}.numbers();
    const auto spread = [&](std::string_view pin, Type type, const char* otherwise) {
        const std::string literal = graph.sources(node, pin).empty() ? graph.setting(node, pin) : "";
        const std::vector<std::string> elements =
            literal.empty() ? std::vector<std::string>() : elements_of({literal}, type);
        return elements.empty() ? std::vector<std::string>{otherwise} : elements;
    };
    const auto values = spread("values", Type::any, "0");
    const auto curves = spread("curve", Type::choice, R"("linear")");
    const auto handles = spread("handles", Type::vec4, "0");
    std::vector<std::size_t> order(times.size());
    std::ranges::iota(order, 0U);
    std::ranges::stable_sort(order, {}, [&](std::size_t key) { return times[key]; });
    Keys keys{.own_curves = curves.size() > 1};
    for (const std::size_t key : order) {
        keys.times.push_back(times[key]);
        keys.values.push_back(values[key % values.size()]);
        keys.curves.push_back(curves[key % curves.size()]);
        if (handles.size() > 1) {
            keys.handles.push_back(handles[key % handles.size()]);
        }
    }
    return keys;
}

double Keys::end() const { return times.empty() ? 0 : times.back(); }

void edit_lane(Desk& desk, const Node& node, Keys keys, ImVec2 size, double length, KeyCursor& cursor) {
    const ui::Id id(node.name);
    ImGui::InvisibleButton("lane", ImMax(size, {1, 1}));
    const Box box{ui::item_box().low + px(8, 0), ui::item_box().high - px(8, 0)};
    ui::mark("lane", node.name, box);
    ImGui::GetWindowDrawList()->AddRectFilled(ui::item_box().low, ui::item_box().high, theme::canvas, px(4));
    Lane lane(keys, box, length);
    const ImVec2 mouse = ImGui::GetMousePos();
    const std::optional<std::size_t> hovered = ImGui::IsItemHovered() ? lane.key_at(mouse) : std::nullopt;
    if (ImGui::IsItemActivated()) {
        cursor = {node.name, hovered.value_or(SIZE_MAX), lane.low, lane.high};
    }
    const std::size_t key = cursor.node == node.name ? cursor.key : SIZE_MAX;
    if (ImGui::IsItemActive() && key < keys.times.size()) {
        lane.low = cursor.low;
        lane.high = cursor.high;
        if (ImGui::IsMouseDragging(ImGuiMouseButton_Left) && ImGui::GetIO().MouseDelta != ImVec2()) {
            keys.times[key] = held_in_place(keys, key, lane.time_at(std::min(mouse.x, box.high.x)));
            keys.values[key] = lane.numeric ? lane.value_at(mouse.y) : keys.values[key];
            write(desk, node, keys);
        }
    } else if (const std::size_t doomed = hovered.value_or(key);
               ImGui::IsItemHovered() && doomed < keys.times.size() && keys.times.size() > 1 &&
               ((hovered && ImGui::IsMouseClicked(ImGuiMouseButton_Right)) ||
                (ImGui::IsKeyPressed(ImGuiKey_Delete, false) && !ImGui::GetIO().WantTextInput))) {
        desk.delete_taken = true;
        for_each_list(keys, [&](auto& list) { list.erase(list.begin() + static_cast<std::ptrdiff_t>(doomed)); });
        write(desk, node, keys);
    } else if (ImGui::IsItemHovered() && !hovered && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) {
        const double time = std::max(lane.time_at(mouse.x), 0.0);
        const std::ptrdiff_t at = std::ranges::upper_bound(keys.times, time) - keys.times.begin();
        if (keys.times.empty()) {
            keys = {{0}, {"0"}, {R"("linear")"}};
        } else {
            for_each_list(keys, [&](auto& list) {
                list.insert(list.begin() + at, auto(list[std::max<std::ptrdiff_t>(at - 1, 0)]));
            });
        }
        keys.times[at] = time;
        keys.values[at] = lane.numeric ? lane.value_at(mouse.y) : keys.values[at];
        cursor.key = at;
        write(desk, node, keys);
    }
    lane.paint(node, key);
    ui::tooltip("Drag a key. Double-click to add one, and right-click one to remove it");
}

void edit_key(Desk& desk, const Node& node, Keys keys, const KeyCursor& cursor) {
    const std::size_t key = cursor.key;
    if (cursor.node != node.name || key >= keys.times.size()) {
        return;
    }
    bool changed = false;
    ui::property("time", 56);
    if (const auto time = ui::number_field("key time", keys.times[key])) {
        keys.times[key] = held_in_place(keys, key, *time);
        changed = true;
    }
    ui::property("value", 56);
    const Value value{keys.values[key]};
    if (const auto next = edit_element(
            "key value", {.type = value.is_string() && ui::color_in(value) ? Type::color : Type::any}, value)) {
        keys.values[key] = *next;
        changed = true;
    }
    if (const auto pin = node.type->input("curve"); pin && desk.graph().sources(node, "curve").empty()) {
        ui::property("curve", 56);
        if (const auto curve = edit_element("key curve", node.type->inputs[*pin], {keys.curves[key]})) {
            keys.curves[key] = *curve;
            changed = keys.own_curves = true;
        }
    }
    if (changed) {
        write(desk, node, keys);
    }
}

} // namespace ghost::editor
