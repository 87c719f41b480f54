#include "editor/canvas/canvas.hpp"

#include <fmt/format.h>
#include <imgui_internal.h>

#include <algorithm>

/// How the canvas looks. The further out it is zoomed, the less of each node it draws and asks for.
namespace ghost::editor {
namespace {

constexpr float zoom_for_nodes = 0.16F;
constexpr float zoom_for_pins = 0.3F;
constexpr float zoom_for_text = 0.5F;
constexpr std::size_t most_drawn_in_full = 600;

/// A literal, in few words.
std::string summary(const show::Input* set, const Pin& pin) {
    if (set == nullptr) {
        return pin.type == Type::color ? "" : (pin.initial.empty() ? "" : ui::brief(Value{pin.initial}));
    }
    const std::size_t width = set->row_ends.empty() ? graph::width(pin.type) : std::max(set->row_ends[0], 1U);
    const std::size_t count = set->strings.size() + ((set->numbers.size() + width - 1) / width);
    if (set->form == show::Input::Form::other || count != 1) {
        return set->form == show::Input::Form::other ? "…" : fmt::format("×{}", count);
    }
    if (pin.type == Type::color) {
        return "";
    }
    if (!set->strings.empty()) {
        return std::string(pin.is_file ? set->strings[0].substr(set->strings[0].rfind('/') + 1) : set->strings[0]);
    }
    if (set->form == show::Input::Form::booleans) {
        return set->numbers[0] != 0 ? "true" : "false";
    }
    return set->numbers.size() == 1 ? ui::brief(set->numbers[0]) : ui::brief(Value{spell(set->numbers)});
}

void paint_swatch(ImDrawList& list, ImVec2 right, float scale, ImVec4 color) {
    list.AddRectFilled(right - (ImVec2(22, 5.5F) * scale), right + ImVec2(0, 5.5F * scale),
                       ImGui::ColorConvertFloat4ToU32(color), 3 * scale);
    list.AddRect(right - (ImVec2(22, 5.5F) * scale), right + ImVec2(0, 5.5F * scale), theme::hover, 3 * scale);
}

void paint_curve(ImDrawList& list, std::span<const ImVec2, 4> points, ImU32 color, float width) {
    const int pieces =
        std::clamp(static_cast<int>(std::sqrt(std::sqrt(ImLengthSqr(points[3] - points[0]))) * 1.6F), 4, 40);
    list.AddBezierCubic(points[0], points[1], points[2], points[3], color, width, pieces);
}

} // namespace

void Canvas::paint_grid(ImDrawList& list) const {
    float step = 32 * scale_;
    while (step < px(24)) {
        step *= 2;
    }
    const ImVec2 first = origin_ + (ImFloor((area_.low - origin_) / step) * step);
    const ImVec2 count = (area_.size() / step) + ImVec2(2, 2);
    const float size = std::round(px(1.4F));
    for (int row = 0; row < static_cast<int>(count.y); ++row) {
        for (int column = 0; column < static_cast<int>(count.x); ++column) {
            const ImVec2 at = ImFloor(first + (ImVec2(static_cast<float>(column), static_cast<float>(row)) * step));
            list.AddRectFilled(at, at + ImVec2(size, size), theme::line);
        }
    }
}

void Canvas::paint_notes(ImDrawList& list) const {
    for (const Note& note : graph().notes) {
        const Box box = to_screen(box_of(note));
        if (!box.meets(area_)) {
            continue;
        }
        list.AddRectFilled(box.low, box.high, theme::faded(theme::cool, 0.06F), 8 * scale_);
        list.AddRect(box.low, box.high, note.name == note_ ? theme::accent : theme::faded(theme::cool, 0.25F),
                     8 * scale_);
        list.AddLine(box.high - (ImVec2(14, 5) * scale_), box.high - (ImVec2(5, 14) * scale_), theme::faint);
        const ImVec4 clip(box.low.x, box.low.y, box.high.x, box.high.y);
        list.AddText(theme::fonts().strong, std::max(std::round(20 * scale_), 4.0F),
                     ImFloor(box.low + (ImVec2(12, 8) * scale_)), theme::dim, note.text.data(),
                     note.text.data() + note.text.size(), box.size().x - (24 * scale_), &clip);
        ui::mark("note", note.text, {box.low, {box.high.x, box.low.y + (30 * scale_)}});
    }
}

void Canvas::paint_wires(ImDrawList& list) {
    const Graph& shown = graph();
    const Box reach = Box{to_graph(area_.low), to_graph(area_.high)}.grown(60);
    const auto named = [&](const std::optional<PinName>& name) { return name ? find_wire(shown, *name) : nullptr; };
    const Wire* lifted = mode_ == Mode::wiring && dragged_ ? named(lifted_) : nullptr;
    const Wire* chosen = crossing_ ? named(crossing_) : named(chosen_wire_);
    for (const Wire& wire : shown.wires) {
        const Node& from = shown.nodes[wire.from];
        const Node& to = shown.nodes[wire.to];
        const ImVec2 start = place_of(from) + wire.start;
        const ImVec2 end = place_of(to) + wire.end;
        if (&wire == lifted || !reach.meets({ImMin(start, end), ImMax(start, end) + ImVec2(1, 1)})) {
            continue;
        }
        const bool lit = from.selected || to.selected || &wire == hit_.wire;
        const ImU32 color =
            theme::faded(theme::color_of(desk_.type_of(from, wire.output)), to.bypassed ? 0.25F : (lit ? 1 : 0.62F));
        const Curve points = curve_of(wire);
        paint_curve(list, points, &wire == chosen ? theme::accent : color,
                    std::max((&wire == chosen || &wire == hit_.wire ? 3.4F : 2) * scale_, 1.0F));
        if (ui::marking()) {
            const ImVec2 middle = ImBezierCubicCalc(points[0], points[1], points[2], points[3], 0.5F);
            ui::mark("wire", to.name + '.' + to.type->inputs[wire.input].name, {middle, middle});
        }
    }
}

/// Plain rectangles, without anti-aliasing.
void Canvas::paint_from_afar(ImDrawList& list) {
    const Graph& shown = graph();
    const ImVec2 white = list._Data->TexUvWhitePixel;
    for (const Wire& wire : shown.wires) {
        const ImVec2 start = to_screen(place_of(shown.nodes[wire.from]) + wire.start);
        const ImVec2 end = to_screen(place_of(shown.nodes[wire.to]) + wire.end);
        const ImVec2 along = end - start;
        if (ImLengthSqr(along) > 9 && area_.meets({ImMin(start, end), ImMax(start, end) + ImVec2(1, 1)})) {
            const ImVec2 across = std::abs(along.x) > std::abs(along.y) ? ImVec2(0, 1) : ImVec2(1, 0);
            list.PrimReserve(6, 4);
            list.PrimQuadUV(start, end, end + across, start + across, white, white, white, white,
                            theme::faded(theme::faint, 0.7F));
        }
    }
    std::unordered_map<const NodeType*, ImU32> colors;
    for (const Node& node : shown.nodes) {
        if (const Box box = to_screen(box_of(node)); box.meets(area_)) {
            ImU32& color = colors[node.type.get()];
            color =
                color != 0 ? color : theme::mixed(theme::raised, theme::color_of_family(node.type->family()), 0.45F);
            list.PrimReserve(6, 4);
            list.PrimRect(box.low, ImMax(box.high, box.low + ImVec2(1, 1)), node.selected ? theme::accent : color);
        }
    }
    const std::string& prefix = desk_.client.level().prefix;
    for (const Fault& fault : desk_.client.faults()) {
        const std::string_view rest =
            fault.node.starts_with(prefix) ? std::string_view(fault.node).substr(prefix.size()) : "";
        if (const Node* node = shown.find(rest.substr(0, rest.find('/'))); node != nullptr && !fault.is_warning) {
            list.AddCircleFilled(to_screen(box_of(*node).center()), px(5), theme::bad);
        }
    }
}

void Canvas::paint_picture(ImDrawList& list, const Node& node, Box box) {
    const Box frame{box.low + ImVec2(1, shape::header * scale_),
                    {box.high.x - 1, box.low.y + ((shape::header + shape::picture) * scale_)}};
    list.AddRectFilled(frame.low, frame.high, theme::rgb(0));
    const auto side = static_cast<std::uint32_t>(std::clamp(std::ceil(frame.size().x / 64) * 64, 64.0F, 448.0F));
    const Live::Picture& picture = desk_.live.thumbnail(desk_.path_of(node.source(0)), side);
    if (picture.full.area() != 0 && picture.error.empty()) {
        const Box fitted =
            ui::fit(frame, {static_cast<float>(picture.full.width), static_cast<float>(picture.full.height)});
        list.AddImage(picture.texture.id(), fitted.low, fitted.high, {0, 0}, {1, 1},
                      theme::rgb(0xffffff, node.bypassed ? 70 : 255));
        ui::mark("thumbnail", node.name, fitted);
    }
}

void Canvas::paint_reading(ImDrawList& list, const Node& node, std::uint32_t output, ImVec2 at, float width) {
    const Live::Reading& reading = desk_.live.reading(desk_.path_of(node.name + '.' + node.type->outputs[output].name));
    const Value first = Value{reading.first}.at(0);
    if (graph::is_handle(reading.type) || (reading.type == Type::any && reading.first.empty())) {
        return;
    }
    ImFont* font = theme::fonts().regular;
    if (reading.count != 1) {
        width -= ui::draw_text(list, font, 14 * scale_, at, width, fmt::format("×{}", reading.count), theme::faint, 1) +
                 (5 * scale_);
    }
    if (const auto color = reading.type == Type::color && first ? ui::color_in(first) : std::nullopt) {
        paint_swatch(list, at + ImVec2(width, 0), scale_, *color);
    } else if (!first.text.empty()) {
        ui::draw_text(list, font, 16 * scale_, at, width, ui::brief(first),
                      theme::mixed(theme::color_of(reading.type), theme::text, 0.35F), 1);
        if (ui::marking()) {
            ui::mark("value", node.name + '=' + ui::brief(first), {at, at});
        }
    }
}

void Canvas::paint_pins(ImDrawList& list, const Node& node, Box box) {
    const bool legible = desk_.client.level().zoom >= zoom_for_text;
    const bool wiring = mode_ == Mode::wiring && dragged_;
    const NodeType& type = *node.type;
    const float inset = 11 * scale_;
    const float room = box.size().x - (2 * inset);
    const float size = 16 * scale_;
    ImFont* font = theme::fonts().regular;
    const auto dot = [&](ImVec2 at, Type carried, bool filled, bool hot, bool refused) {
        const ImU32 color = theme::faded(theme::color_of(carried), refused ? 0.2F : 1);
        const float radius = (hot ? 6 : 4.2F) * scale_;
        list.AddCircleFilled(at, radius + (1.5F * scale_), theme::canvas, 12);
        list.AddCircleFilled(at, radius, color, 12);
        if (!filled) {
            list.AddCircleFilled(at, radius - (1.6F * scale_), theme::raised, 12);
        }
    };
    for (std::uint32_t output = 0; output < type.outputs.size(); ++output) {
        const ImVec2 at = box.low + (node.output_place(output) * scale_);
        dot(at, desk_.type_of(node, output), true, hit_.node == &node && hit_.output == output,
            wiring && !loose_.is_output && !refusal_of(node, output).empty());
        if (legible && (output != 0 || !node.output_on_header)) {
            const Pin& pin = type.outputs[output];
            const float name =
                ui::draw_text(list, font, size, {box.low.x + inset, at.y}, room, pin.name, theme::dim, 1);
            if (!graph::is_handle(pin.type)) {
                paint_reading(list, node, output, {box.low.x + inset, at.y}, room - name - (8 * scale_));
            }
        }
        if (ui::marking()) {
            ui::mark("output", node.name + '.' + type.outputs[output].name, {at, at});
        }
    }
    for (const std::uint32_t input : node.rows) {
        const Pin& pin = type.inputs[input];
        const show::Input* set = graph().input(node, pin.name);
        const bool wired = set != nullptr && set->form == show::Input::Form::wires;
        const bool refused = wiring && loose_.is_output && !refusal_of(node, input).empty();
        const ImVec2 at = box.low + (node.input_place(input) * scale_);
        dot(at, pin.type, wired, hit_.node == &node && hit_.input == input, refused);
        if (legible) {
            const float name = ui::draw_text(list, font, size, at + ImVec2(inset, 0), room, pin.name,
                                             theme::faded(wired ? theme::text : theme::dim, refused ? 0.35F : 1)) +
                               (8 * scale_);
            const std::string words = wired ? "" : summary(set, pin);
            ui::draw_text(list, font, size, at + ImVec2(inset + name, 0), room - name, words,
                          set != nullptr ? theme::dim : theme::faint, 1);
            if (pin.type == Type::color && !wired && words.empty()) {
                const std::string written = graph().setting(node, pin.name);
                const Value only = Value{written}.at(0).is_number() || !Value{written}.is_list() ? Value{written}
                                                                                                 : Value{written}.at(0);
                paint_swatch(list, at + ImVec2(inset + room, 0), scale_, ui::color_in(only).value_or(ImVec4()));
            }
        }
        if (ui::marking()) {
            ui::mark("input", node.name + '.' + pin.name, {at, at});
        }
    }
    if (legible && node.rows.size() < type.inputs.size()) {
        ui::draw_text(list, font, 14 * scale_,
                      {box.low.x + inset, box.high.y - ((shape::foot + (shape::row / 2)) * scale_)}, room,
                      fmt::format("{} more", type.inputs.size() - node.rows.size()), theme::faint);
    }
}

void Canvas::paint_node(ImDrawList& list, const Node& node) {
    const float zoom = desk_.client.level().zoom;
    const Box exact = to_screen(box_of(node));
    const Box box{ImFloor(exact.low), ImFloor(exact.high)};
    const float rounding = 6 * scale_;
    const Fault* fault = desk_.client.fault_of(node.name);
    const ImU32 family = node.bypassed ? theme::faint : theme::color_of_family(node.type->family());
    const Box header{box.low, {box.high.x, box.low.y + (shape::header * scale_)}};
    list.AddRectFilled(box.low + ImVec2(0, 3 * scale_), box.high + ImVec2(0, 3 * scale_), theme::rgb(0, 70), rounding);
    list.AddRectFilled(box.low, box.high, node.bypassed ? theme::panel : theme::raised, rounding);
    list.AddRectFilled(header.low, header.high, theme::mixed(theme::raised, family, 0.2F), rounding,
                       ImDrawFlags_RoundCornersTop);
    if (node.pictured) {
        paint_picture(list, node, box);
    }
    const bool failing = fault != nullptr && !fault->is_warning;
    list.AddRect(box.low, box.high,
                 node.selected ? theme::accent
                               : (failing ? theme::bad : (hit_.node == &node ? theme::faint : theme::hover)),
                 rounding, node.selected || failing ? std::max(1.6F * scale_, 1.0F) : 1.0F);
    ui::mark("node", node.name, header);
    ImVec2 at(box.low.x + (11 * scale_), header.center().y);
    if (fault != nullptr) {
        const float radius = std::max(5 * scale_, px(3));
        list.AddCircleFilled(at + ImVec2(3 * scale_, 0), radius, failing ? theme::bad : theme::caution);
        ui::mark(failing ? "error" : "warning", node.name,
                 Box{at + ImVec2(3 * scale_, 0), at + ImVec2(3 * scale_, 0)}.grown(radius));
        at.x += 14 * scale_;
    }
    if (zoom < zoom_for_pins) {
        return;
    }
    const float room = box.high.x - at.x - (12 * scale_);
    const float name = ui::draw_text(list, theme::fonts().strong, std::max(17 * scale_, px(11)), at, room, node.name,
                                     node.bypassed ? theme::dim : theme::text) +
                       (8 * scale_);
    if (zoom >= zoom_for_text && room - name > 30 * scale_) {
        const std::string_view type = node.bypassed ? "bypassed" : std::string_view(node.type->name);
        const bool fits =
            theme::fonts()
                .regular->CalcTextSizeA(std::round(14 * scale_), FLT_MAX, 0, type.data(), type.data() + type.size())
                .x < room - name;
        ui::draw_text(list, theme::fonts().regular, 14 * scale_, at + ImVec2(name, 0), room - name,
                      fits ? type : type.substr(type.find('.') + 1), theme::faded(family, 0.85F), 1);
    }
    paint_pins(list, node, box);
    if (zoom >= zoom_for_text) {
        const bool is_output =
            node.pictured && graph().resolve(graph().document.settings().output).value_or(std::pair(~0U, 0U)).first ==
                                 graph().index_of(node);
        if (is_output) {
            const ImVec2 corner(box.high.x - (6 * scale_), header.high.y + (6 * scale_));
            list.AddRectFilled(corner - ImVec2(54 * scale_, 0), corner + ImVec2(0, 16 * scale_), theme::accent,
                               3 * scale_);
            ui::draw_text(list, theme::fonts().strong, 13 * scale_, corner + (ImVec2(-54, 8) * scale_), 54 * scale_,
                          "OUTPUT", theme::well, 0.5F);
        }
        ui::draw_text(list, theme::fonts().regular, 15 * scale_, box.low + (ImVec2(2, -11) * scale_),
                      box.size().x * 1.3F, node.comment, theme::dim);
        if (failing) {
            ui::draw_text(list, theme::fonts().regular, 14 * scale_,
                          {box.low.x + (2 * scale_), box.high.y + (12 * scale_)}, box.size().x * 1.3F, fault->message,
                          theme::bad);
        }
    }
}

void Canvas::paint_loose_wire(ImDrawList& list) {
    const Node* held = graph().find(loose_.node);
    const auto pin = held == nullptr
                         ? std::nullopt
                         : (loose_.is_output ? held->type->output(loose_.pin) : held->type->input(loose_.pin));
    if (!pin) {
        return;
    }
    const ImVec2 fixed =
        to_screen(held->position + (loose_.is_output ? held->output_place(*pin) : held->input_place(*pin)));
    ImVec2 end = ImGui::GetMousePos();
    ImU32 color = theme::color_of(loose_.is_output ? desk_.type_of(*held, *pin) : held->type->inputs[*pin].type);
    if (const auto other = hit_.input ? hit_.input : hit_.output) {
        if (const std::string reason = refusal_of(*hit_.node, *other); reason.empty()) {
            end = to_screen(hit_.node->position +
                            (hit_.input ? hit_.node->input_place(*other) : hit_.node->output_place(*other)));
        } else if (ImGui::BeginTooltip()) {
            color = theme::bad;
            ui::text(reason, theme::bad);
            ImGui::EndTooltip();
        }
    }
    paint_curve(list, loose_.is_output ? curve(fixed, end) : curve(end, fixed), color, std::max(2.4F * scale_, 1.5F));
    list.AddCircleFilled(end, std::max(4 * scale_, 2.0F), color);
}

void Canvas::paint() {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    paint_grid(list);
    paint_notes(list);
    const Box reach = Box{to_graph(area_.low), to_graph(area_.high)}.grown(24);
    std::vector<const Node*> visible;
    const bool close = desk_.client.level().zoom >= zoom_for_nodes;
    for (const Node& node : close ? graph().nodes : std::span<const Node>()) {
        if (box_of(node).meets(reach)) {
            visible.push_back(&node);
        }
    }
    if (!close || visible.size() > most_drawn_in_full) {
        paint_from_afar(list);
    } else {
        paint_wires(list);
        std::ranges::stable_partition(visible, [](const Node* node) { return !node->selected; });
        std::ranges::for_each(visible, [&](const Node* node) { paint_node(list, *node); });
    }
    if (mode_ == Mode::wiring && dragged_) {
        paint_loose_wire(list);
    } else if (mode_ == Mode::boxing && dragged_) {
        const ImVec2 low = ImMin(to_screen(pressed_at_), ImGui::GetMousePos());
        const ImVec2 high = ImMax(to_screen(pressed_at_), ImGui::GetMousePos());
        list.AddRectFilled(low, high, theme::faded(theme::accent, 0.07F));
        list.AddRect(low, high, theme::faded(theme::accent, 0.6F));
    } else if (mode_ == Mode::idle && hit_.node != nullptr) {
        const Fault* fault = desk_.client.fault_of(hit_.node->name);
        if (hit_.input || hit_.output) {
            const Pin& pin =
                hit_.input ? hit_.node->type->inputs[*hit_.input] : hit_.node->type->outputs[hit_.output.value_or(0)];
            ui::tooltip(fmt::format("{}: {}{}{}", pin.name,
                                    graph::name(hit_.output ? desk_.type_of(*hit_.node, *hit_.output) : pin.type),
                                    pin.doc.empty() ? "" : "\n", pin.doc));
        } else if (fault != nullptr) {
            ui::tooltip(fault->message);
        }
    }
}

void Canvas::draw_overlay() {
    if (graph().nodes.empty()) {
        ImGui::SetCursorScreenPos(area_.low);
        ui::placeholder("An empty stage",
                        "Press Tab or double-click to add a node, or drop a shader, video or image here");
    }
    const auto levels = desk_.client.levels();
    ImGui::SetCursorScreenPos(area_.low + px(10, 10));
    for (std::size_t depth = 0; levels.size() > 1 && depth < levels.size(); ++depth) {
        const ui::Id id(depth);
        if (ui::button(depth == 0 ? desk_.client.file().filename().string() : levels[depth]->node,
                       depth + 1 == levels.size() ? ui::Tone::on : ui::Tone::plain)) {
            desk_.later([this, depth] { desk_.client.leave(depth + 1); });
        }
        ImGui::SameLine();
    }
    if (levels.size() > 1) {
        ui::label("Edits here are saved to " + graph().document.file().filename().string() + " at once", theme::faint);
    }
    ImGui::SetCursorScreenPos({area_.low.x + px(10), area_.high.y - ImGui::GetFrameHeight() - px(10)});
    if (!desk_.client.locked) {
        if (ui::button("+ Add a node")) {
            search_.open({spot()});
        }
        ImGui::SameLine();
    }
    if (ui::icon_button("zoom to everything", ui::Icon::fit, "Zoom to everything (H)")) {
        show_all();
    }
}

} // namespace ghost::editor
