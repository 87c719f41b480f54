#include "editor/canvas/canvas.hpp"

#include "show/operation.hpp"

#include <imgui_internal.h>
#include <imgui_stdlib.h>

#include <algorithm>

/// How the canvas answers the mouse.
namespace ghost::editor {
namespace {

constexpr float least_zoom = 0.004F;
constexpr float most_zoom = 2.5F;
/// Below this, pins are too small to aim at.
constexpr float zoom_for_pins = 0.3F;

float distance(ImVec2 a, ImVec2 b) { return std::sqrt(ImLengthSqr(a - b)); }

std::string note_path(std::string_view note) { return show::path_to("/editor/notes", note); }

} // namespace

Box Canvas::box_of(const Note& note) const {
    if (note.name != note_ || (mode_ != Mode::moving_note && mode_ != Mode::sizing_note)) {
        return note.box;
    }
    const ImVec2 corner = note.box.high + (to_graph(ImGui::GetMousePos()) - pressed_at_);
    return mode_ == Mode::moving_note ? Box{note.box.low + pull_, note.box.high + pull_}
                                      : Box{note.box.low, ImMax(corner, note.box.low + ImVec2(80, 40))};
}

Canvas::Curve Canvas::curve(ImVec2 from, ImVec2 to) const {
    const ImVec2 reach(std::clamp(std::abs(to.x - from.x) / 2, 36 * scale_, 220 * scale_), 0);
    return {from, from + reach, to - reach, to};
}

Canvas::Curve Canvas::curve_of(const Wire& wire) const {
    return curve(to_screen(place_of(graph().nodes[wire.from]) + wire.start),
                 to_screen(place_of(graph().nodes[wire.to]) + wire.end));
}

ImVec2 Canvas::spot() const {
    return menu_at_.value_or(hovered_ ? to_graph(ImGui::GetMousePos())
                                      : to_graph(area_.center()) - ImVec2(shape::width / 2, 60));
}

PinName Canvas::name_of(const Wire& wire) const {
    const Node& to = graph().nodes[wire.to];
    return {to.name, to.type->inputs[wire.input].name, false, wire.index};
}

void Canvas::look_at(Box box, float least) {
    Level& level = desk_.client.level();
    const ImVec2 fits = (area_.size() - px(48, 96)) / px(1) / ImMax(box.size(), {1, 1});
    level.zoom = std::clamp(std::min(fits.x, fits.y), least, 1.0F);
    level.center = box.center();
    desk_.client.touch();
}

void Canvas::show_all() { look_at(graph().bounds(), least_zoom); }

void Canvas::take_view() {
    Level& level = desk_.client.level();
    if (level.zoom == 0) { // A show too large to read at once opens at its end.
        look_at(graph().bounds(), least_zoom);
        if (level.zoom < 0.25F) {
            const auto output = graph().resolve(graph().document.settings().output);
            level.zoom = 0.7F;
            level.center =
                graph().nodes[output && graph().nodes.size() < 500 ? output->first : graph().nodes.size() / 2].position;
        }
    }
    if (std::exchange(desk_.show_selection, false)) {
        look_at(graph().bounds(true), least_zoom);
    }
    const ImGuiIO& io = ImGui::GetIO();
    if (mode_ == Mode::panning) {
        level.center -= io.MouseDelta / scale();
    }
    if (hovered_ && (io.MouseWheel != 0 || io.MouseWheelH != 0)) {
        const ImVec2 from_middle = io.MousePos - area_.center();
        level.center += (from_middle / scale()) - ImVec2(io.MouseWheelH * px(40) / scale(), 0);
        level.zoom = std::clamp(level.zoom * std::pow(1.18F, io.MouseWheel), least_zoom, most_zoom);
        level.center -= from_middle / scale();
    }
    scale_ = scale();
    origin_ = ImFloor(area_.center() - (level.center * scale_));
}

const Wire* Canvas::find_wire_near(ImVec2 at, float reach) const {
    const Wire* nearest = nullptr;
    for (const Wire& wire : graph().wires) {
        const Curve points = curve_of(wire);
        const Box round = Box{ImMin(points[0], points[2]), ImMax(points[0], points[2])}.with(
            {ImMin(points[1], points[3]), ImMax(points[1], points[3])});
        if (round.grown(reach).holds(at)) {
            if (const float away =
                    distance(at, ImBezierCubicClosestPoint(points[0], points[1], points[2], points[3], at, 24));
                away < reach) {
                nearest = &wire;
                reach = away;
            }
        }
    }
    return nearest;
}

Canvas::Hit Canvas::find_hit(ImVec2 at) const {
    const ImVec2 point = to_graph(at);
    const bool close = desk_.client.level().zoom >= zoom_for_pins;
    const bool wiring = mode_ == Mode::wiring;
    const float reach = !close ? 0 : std::max(px(wiring ? 20 : 8) / scale_, wiring ? 20.0F : 9.0F);
    Hit hit;
    float nearest = reach;
    for (const Node& node : graph().nodes) {
        if (!node.box().grown(reach).holds(point)) {
            continue;
        }
        if (node.box().holds(point) && (!wiring || nearest == reach)) {
            hit = {&node};
            nearest = reach;
        }
        for (const std::uint32_t input : wiring && !loose_.is_output ? std::span<const std::uint32_t>() : node.rows) {
            // A wire that is dropped on an input's row goes there.
            const ImVec2 away = point - node.position - node.input_place(input);
            if (const float gap = wiring && away.x > 0 && away.x < shape::width ? std::abs(away.y) * reach / 10.5F
                                                                                : distance(away, {});
                gap < nearest) {
                hit = {.node = &node, .input = input};
                nearest = gap;
            }
        }
        for (std::uint32_t output = 0; (!wiring || !loose_.is_output) && output < node.type->outputs.size(); ++output) {
            if (const float gap = distance(point, node.position + node.output_place(output)); gap < nearest) {
                hit = {.node = &node, .output = output};
                nearest = gap;
            }
        }
    }
    if (hit.node != nullptr || wiring) {
        return hit;
    }
    hit.wire = close ? find_wire_near(at, px(6)) : nullptr;
    for (const Note& note : hit.wire != nullptr ? std::span<const Note>() : graph().notes) {
        const bool on_corner = distance(at, to_screen(note.box.high)) < px(14);
        if (on_corner || Box{note.box.low, {note.box.high.x, note.box.low.y + 34}}.holds(point)) {
            hit = {.note = &note, .on_corner = on_corner};
        }
    }
    return hit;
}

void Canvas::press() {
    const ImGuiIO& io = ImGui::GetIO();
    const bool adds = io.KeyShift || io.KeyCtrl;
    chosen_wire_ = hit_.wire != nullptr ? std::optional(name_of(*hit_.wire)) : std::nullopt;
    note_ = hit_.note != nullptr ? hit_.note->name : "";
    if (hit_.input || hit_.output) {
        if (!desk_.client.may_edit()) {
            return;
        }
        mode_ = Mode::wiring;
        const NodeType& type = *hit_.node->type;
        loose_ = {hit_.node->name,
                  hit_.input ? type.inputs[*hit_.input].name : type.outputs[hit_.output.value_or(0)].name, !hit_.input};
        for (const Wire& wire : graph().wires) { // Pulling at a wired input lifts its last wire out.
            if (const Node& from = graph().nodes[wire.from];
                &graph().nodes[wire.to] == hit_.node && wire.input == hit_.input && !adds) {
                lifted_ = name_of(wire);
                loose_ = {from.name, from.type->outputs[wire.output].name, true};
            }
        }
    } else if (hit_.node != nullptr) {
        Node& node = graph().nodes[graph().index_of(*hit_.node)];
        if (!adds && !node.selected) {
            graph().select(node.name);
        }
        node.selected = !adds || !node.selected;
        graph().current_name = node.name;
        mode_ = Mode::moving;
    } else if (hit_.note != nullptr) {
        mode_ = desk_.client.locked ? Mode::idle : (hit_.on_corner ? Mode::sizing_note : Mode::moving_note);
        for (Node& node : graph().nodes) { // What it frames goes with it.
            node.selected = !hit_.on_corner && hit_.note->box.holds(node.box().center());
        }
    } else {
        if (!adds) {
            graph().select(std::span<const std::string>());
        }
        mode_ = hit_.wire != nullptr ? Mode::idle : Mode::boxing;
    }
}

void Canvas::double_click() {
    if (hit_.note != nullptr) {
        note_text_ = hit_.note->text;
        popup_ = "note";
    } else if (hit_.node == nullptr) {
        search_.open({spot(), std::nullopt, hit_.wire != nullptr ? std::optional(name_of(*hit_.wire)) : std::nullopt});
    } else if (hit_.node->type->name == "subpatch") {
        desk_.later([this, node = *hit_.node] { desk_.client.enter(node); });
    } else if (has_source(*hit_.node->type)) {
        desk_.open(Tab::shader);
    } else if (hit_.node->pictured) {
        desk_.viewed = desk_.path_of(hit_.node->name);
    }
}

void Canvas::drag() {
    const ImVec2 mouse = ImGui::GetMousePos();
    dragged_ |= distance(mouse, to_screen(pressed_at_)) > px(4) ||
                (mode_ == Mode::panning && ImGui::GetIO().MouseDelta != ImVec2());
    if (mode_ != Mode::panning && dragged_ && !area_.holds(mouse)) { // Dragging past the edge scrolls.
        desk_.client.level().center +=
            (mouse - ImClamp(mouse, area_.low, area_.high)) * std::min(ImGui::GetIO().DeltaTime, 0.05F) * 6 / scale_;
    }
    if (!dragged_ || (mode_ != Mode::moving && mode_ != Mode::moving_note) || !desk_.client.may_edit()) {
        return;
    }
    pull_ = to_graph(mouse) - pressed_at_;
    crossing_.reset();
    const std::vector<const Node*> moved = graph().selection();
    const auto touches = [&](const Wire& wire) {
        return graph().nodes[wire.from].selected || graph().nodes[wire.to].selected;
    };
    if (mode_ == Mode::moving && moved.size() == 1 && std::ranges::none_of(graph().wires, touches)) {
        if (const Wire* wire = find_wire_near(mouse, px(24));
            wire != nullptr &&
            edits::insert(graph(), *wire, desk_.type_of(graph().nodes[wire->from], wire->output), *moved[0])) {
            crossing_ = name_of(*wire);
        }
    }
}

void Canvas::finish_move() {
    const std::vector<const Node*> moved = graph().selection();
    Patch patch = edits::keep_layout(graph()).append(edits::move(moved, pull_));
    if (const Wire* wire = crossing_ && !moved.empty() ? find_wire(graph(), *crossing_) : nullptr) {
        patch.append(edits::insert(graph(), *wire, desk_.type_of(graph().nodes[wire->from], wire->output), *moved[0])
                         .value_or(Patch()));
    }
    for (const Note& note : graph().notes) {
        if (note.name == note_) {
            patch.add(note_path(note_) + "/position", edits::spell_point(box_of(note).low))
                .add(note_path(note_) + "/size", edits::spell_point(box_of(note).size()));
        }
    }
    desk_.edit(std::move(patch));
}

std::string Canvas::refusal_of(const Node& node, std::uint32_t pin) {
    const Node* held = graph().find(loose_.node);
    const auto end = held == nullptr
                         ? std::nullopt
                         : (loose_.is_output ? held->type->output(loose_.pin) : held->type->input(loose_.pin));
    if (!end) {
        return "The wire's other end has gone";
    }
    if (held == &node) {
        return "A node cannot feed itself. A loop needs flow.delay or image.feedback";
    }
    return loose_.is_output ? refusal(desk_.type_of(*held, *end), *node.type, node.type->inputs[pin])
                            : refusal(desk_.type_of(node, pin), *held->type, held->type->inputs[*end]);
}

void Canvas::join(const Node& node, std::uint32_t pin) {
    if (const std::string reason = refusal_of(node, pin); !reason.empty()) {
        desk_.client.notify(reason, true);
        return;
    }
    const Node& held = *graph().find(loose_.node);
    const Wire* lifted = lifted_ ? find_wire(graph(), *lifted_) : nullptr;
    if (lifted != nullptr && &graph().nodes[lifted->to] == &node && lifted->input == pin) {
        return;
    }
    const bool joins = ImGui::GetIO().KeyShift;
    Patch patch = edits::keep_layout(graph()).append(lifted != nullptr ? edits::disconnect(graph(), *lifted) : Patch());
    desk_.edit(patch.append(
        loose_.is_output
            ? edits::connect(graph(), held.source(held.type->output(loose_.pin).value_or(0)), node, pin, joins)
            : edits::connect(graph(), node.source(pin), held, held.type->input(loose_.pin).value_or(0), joins)));
}

void Canvas::finish_wire() {
    if (hit_.input || hit_.output) {
        join(*hit_.node, hit_.input.value_or(hit_.output.value_or(0)));
    } else if (hit_.node != nullptr) { // On its body: the one pin that fits, or else a list of them.
        std::vector<std::uint32_t> fitting;
        for (std::uint32_t pin = 0;
             pin < (loose_.is_output ? hit_.node->type->inputs : hit_.node->type->outputs).size(); ++pin) {
            if (refusal_of(*hit_.node, pin).empty()) {
                fitting.push_back(pin);
            }
        }
        if (fitting.size() == 1) {
            join(*hit_.node, fitting[0]);
        } else if (!fitting.empty()) {
            target_ = hit_.node->name;
            popup_ = "pins";
        } else if (hit_.node->name != loose_.node) {
            desk_.client.notify('"' + hit_.node->name + "\" has no pin that suits this wire", true);
        }
    } else if (const Wire* lifted = lifted_ ? find_wire(graph(), *lifted_) : nullptr) {
        desk_.edit(edits::keep_layout(graph()).append(edits::disconnect(graph(), *lifted)));
    } else if (area_.holds(ImGui::GetMousePos())) {
        search_.open({to_graph(ImGui::GetMousePos()) - ImVec2(0, shape::header / 2), loose_});
    }
}

void Canvas::release() {
    const ImVec2 point = to_graph(ImGui::GetMousePos());
    if (mode_ == Mode::boxing) {
        for (Node& node : graph().nodes) {
            if (dragged_ && node.box().meets({ImMin(point, pressed_at_), ImMax(point, pressed_at_)})) {
                node.selected = true;
                graph().current_name = node.name;
            }
        }
    } else if (mode_ == Mode::wiring && dragged_) {
        finish_wire();
    } else if (mode_ == Mode::panning) {
        if (ImGui::IsMouseReleased(ImGuiMouseButton_Right) &&
            ImGui::GetIO().MouseDragMaxDistanceSqr[1] < px(4) * px(4)) {
            if (hit_.node != nullptr && !hit_.node->selected) {
                graph().select(hit_.node->name);
            }
            menu_at_ = point;
            popup_ = "actions";
        }
    } else if (dragged_ && !desk_.client.locked) {
        finish_move();
    } else if (mode_ == Mode::moving && hit_.node != nullptr && ImGui::GetIO().KeyMods == 0) {
        graph().select(hit_.node->name);
    }
}

void Canvas::take_mouse() {
    const ImGuiIO& io = ImGui::GetIO();
    if (mode_ == Mode::idle && hovered_ && (io.MouseClicked[0] || io.MouseClicked[1] || io.MouseClicked[2])) {
        pressed_at_ = to_graph(io.MousePos);
        dragged_ = false;
        lifted_.reset();
        if (!io.MouseClicked[0] || io.KeyAlt || ImGui::IsKeyDown(ImGuiKey_Space)) {
            mode_ = Mode::panning;
        } else if (io.MouseClickedCount[0] == 2 && !hit_.input && !hit_.output) {
            double_click();
        } else {
            press();
        }
    } else if (mode_ != Mode::idle) {
        const bool cancelled = ImGui::IsKeyPressed(ImGuiKey_Escape);
        drag();
        if (ImGui::IsAnyMouseDown() && !cancelled) {
            return;
        }
        if (!cancelled) {
            release();
        }
        mode_ = Mode::idle;
        crossing_.reset();
        desk_.later([this] { pull_ = {}; }); // Once the nodes are there.
    }
}

void Canvas::draw_popups() {
    if (popup_ != nullptr) {
        ImGui::OpenPopup(std::exchange(popup_, nullptr));
    }
    if (ImGui::BeginPopup("actions")) {
        draw_actions();
        ImGui::EndPopup();
    } else {
        menu_at_.reset();
    }
    if (const Node* node = graph().find(target_); ImGui::BeginPopup("pins")) {
        ui::section(loose_.is_output ? "Wire into" : "Wire from");
        for (std::uint32_t pin = 0;
             node != nullptr && pin < (loose_.is_output ? node->type->inputs : node->type->outputs).size(); ++pin) {
            const Pin& offered = (loose_.is_output ? node->type->inputs : node->type->outputs)[pin];
            if (refusal_of(*node, pin).empty() &&
                ui::menu_item(offered.name.c_str(), std::string(graph::name(offered.type)).c_str())) {
                join(*node, pin);
            }
        }
        ImGui::EndPopup();
    }
    if (ui::begin_dialog("note", "Note")) {
        if (ImGui::IsWindowAppearing()) {
            ImGui::SetKeyboardFocusHere();
        }
        const bool entered =
            ImGui::InputTextMultiline("##note", &note_text_, {-FLT_MIN, px(110)},
                                      ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_CtrlEnterForNewLine);
        ui::label("Ctrl+Enter starts a new line", theme::faint);
        ui::align_right(px(90));
        if (ui::button("Done", ui::Tone::primary, px(90, 0)) || entered) {
            desk_.edit(Patch().add(note_path(note_) + "/text", quote(note_text_)));
            ImGui::CloseCurrentPopup();
        } else if (ImGui::IsKeyPressed(ImGuiKey_Escape)) {
            ImGui::CloseCurrentPopup();
        }
        ImGui::EndPopup();
    }
    search_.draw(desk_);
}

void Canvas::draw() {
    if (const Box before = std::exchange(area_, ui::free_box()); before.low == area_.low && scale() != 0) {
        desk_.client.level().center += (area_.center() - before.center()) / scale(); // A splitter moves no node.
    }
    ImGui::SetNextItemAllowOverlap();
    ImGui::InvisibleButton("canvas", ImMax(area_.size(), {1, 1}), ImGuiButtonFlags_MouseButtonMask_);
    hovered_ = ImGui::IsItemHovered();
    if (ImGui::IsMouseClicked(ImGuiMouseButton_Left) && !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) {
        last_clicked_ = area_.holds(ImGui::GetMousePos());
    }
    if (hovered_ && !ImGui::GetIO().WantTextInput) { // Or Tab would also go to a field.
        ImGui::SetKeyOwner(ImGuiKey_Tab, ImGui::GetItemID());
        if (ImGui::IsKeyPressed(ImGuiKey_Tab, 0, ImGui::GetItemID()) && ImGui::GetIO().KeyMods == 0 &&
            desk_.client.may_edit()) {
            search_.open({spot(), std::nullopt, chosen_wire_});
        }
    }
    take_view();
    hit_ = hovered_ || mode_ == Mode::wiring || mode_ == Mode::moving ? find_hit(ImGui::GetMousePos()) : Hit();
    take_mouse();
    ImVec2 place = area_.holds(ImGui::GetMousePos()) ? to_graph(ImGui::GetMousePos()) : spot();
    for (const std::filesystem::path& file : std::exchange(desk_.dropped, {})) {
        desk_.add_file(file, std::exchange(place, place + ImVec2(shape::width + 24, 0)));
    }
    paint();
    draw_overlay();
    draw_popups();
}

} // namespace ghost::editor
