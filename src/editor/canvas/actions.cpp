#include "editor/canvas/canvas.hpp"
#include "show/operation.hpp"

#include <fmt/format.h>

#include <algorithm>

/// What the canvas's menus and keys do.
namespace ghost::editor {

void Canvas::copy() { ImGui::SetClipboardText(edits::copy(graph(), graph().selection()).c_str()); }

void Canvas::remove() {
    if (const Wire* wire = find_wire(graph(), std::exchange(chosen_wire_, {}).value_or(PinName()))) {
        desk_.edit(edits::keep_layout(graph()).append(edits::disconnect(graph(), *wire)));
    } else if (!note_.empty()) {
        desk_.edit(Patch().remove(show::path_to("/editor/notes", std::exchange(note_, ""))));
    } else if (const std::vector<const Node*> nodes = graph().selection(); !nodes.empty()) {
        desk_.edit(edits::keep_layout(graph()).append(edits::remove(graph(), nodes)));
    }
}

void Canvas::duplicate() {
    const Box box = graph().bounds(true);
    desk_.add(edits::paste(graph(), edits::copy(graph(), graph().selection()), {box.low.x, box.high.y + 24}));
}

void Canvas::bypass() {
    const std::string gesture = std::to_string(Clock::now().time_since_epoch().count());
    std::vector<const Node*> nodes = graph().selection();
    // A chain is bypassed from its start, and put back from its end.
    std::ranges::sort(nodes, {},
                      [](const Node* node) { return node->bypassed ? -node->position.x : node->position.x; });
    for (const Node* selected : nodes) {
        desk_.later([this, gesture, name = selected->name] {
            if (const Node* node = graph().find(name)) {
                desk_.client.edit(edits::toggle_bypass(graph(), *node), gesture);
            }
        });
    }
}

void Canvas::group() {
    if (!desk_.client.may_edit()) {
        return;
    }
    const std::filesystem::path folder = desk_.client.level().folder; // Beside this file, so that paths stay right.
    const std::string name = edits::free_name("group", [&](const std::string& wanted) {
        std::error_code unknown;
        return graph().find(wanted) != nullptr || std::filesystem::exists(folder / (wanted + ".json"), unknown);
    });
    const auto type_of = [&](const Node& node, std::uint32_t output) {
        const Reply reply = desk_.client.link().ask(
            "pins_get", fmt::format(R"({{"pins":[{}],"limit":0}})", quote(desk_.path_of(node.source(output)))));
        const Value pin = Value{reply.json}["pins"].at(0);
        return pin ? type_named(pin["type"].string()) : desk_.type_of(node, output);
    };
    edits::Grouping grouping = edits::group(graph(), graph().selection(), name, name + ".json", type_of);
    if (desk_.client.command("file_write",
                             fmt::format(R"({{"file":{},"text":{}}})", quote((folder / (name + ".json")).native()),
                                         quote(grouping.subpatch)))) {
        desk_.add(std::move(grouping.addition));
    }
}

void Canvas::add_note() {
    const bool frames = !graph().selection().empty();
    const Box round = graph().bounds(true).grown(24);
    const Box box = frames ? Box{round.low - ImVec2(0, 28), round.high} : Box{spot(), spot() + ImVec2(280, 120)};
    const std::string name = edits::free_name(
        "note", [&](const std::string& wanted) { return std::ranges::contains(graph().notes, wanted, &Note::name); });
    Patch patch = edits::keep_layout(graph());
    for (const char* path : {"/editor", "/editor/notes"}) {
        if (graph().json(path).empty()) {
            patch.add(path, "{}");
        }
    }
    patch.add(show::path_to("/editor/notes", name),
              fmt::format(R"({{"text": "Note", "position": {}, "size": {}}})", edits::spell_point(box.low),
                          edits::spell_point(box.size())));
    if (desk_.client.edit(patch)) {
        note_ = name;
        note_text_.clear();
        popup_ = "note";
    }
}

std::span<const Canvas::Action> Canvas::actions() {
    using enum Action::Needs;
    constexpr ImGuiKeyChord ctrl = ImGuiMod_Ctrl;
    static const auto all = std::to_array<Action>({
        {"Add a node…", "Tab", 0, nothing, [](Canvas& on) { on.search_.open({on.spot()}); }},
        {"Add a file…", "Ctrl+I", ctrl | ImGuiKey_I, nothing,
         [](Canvas& on) {
             on.desk_.picker.open({"Add a shader, video, image, sound or model",
                                   on.desk_.client.level().folder,
                                   {},
                                   [&desk = on.desk_, at = on.spot()](const auto& file) { desk.add_file(file, at); }});
         }},
        {"Add a note", "C", ImGuiKey_C, nothing, [](Canvas& on) { on.add_note(); }, true},
        {"Cut", "Ctrl+X", ctrl | ImGuiKey_X, selection,
         [](Canvas& on) {
             on.copy();
             on.remove();
         }},
        {"Copy", "Ctrl+C", ctrl | ImGuiKey_C, selection, [](Canvas& on) { on.copy(); }},
        {"Paste", "Ctrl+V", ctrl | ImGuiKey_V, nothing,
         [](Canvas& on) {
             const char* text = ImGui::GetClipboardText();
             on.desk_.add(edits::paste(on.graph(), text != nullptr ? text : "", on.spot()));
         }},
        {"Duplicate", "Ctrl+D", ctrl | ImGuiKey_D, selection, [](Canvas& on) { on.duplicate(); }},
        {"Delete", "Del", ImGuiKey_Delete, nothing, [](Canvas& on) { on.remove(); }},
        {"Select all", "Ctrl+A", ctrl | ImGuiKey_A, nothing,
         [](Canvas& on) { std::ranges::for_each(on.graph().nodes, [](Node& each) { each.selected = true; }); }, true},
        {"Make it the output", "O", ImGuiKey_O, image,
         [](Canvas& on) { on.desk_.edit(Patch().add("/output", quote(on.graph().current()->source(0)))); }},
        {"Keep it in the viewer", "V", ImGuiKey_V, image,
         [](Canvas& on) {
             const std::string path = on.desk_.path_of(on.graph().current_name);
             on.desk_.viewed = on.desk_.viewed == path ? "" : path;
         }},
        {"Bypass", "B", ImGuiKey_B, selection, [](Canvas& on) { on.bypass(); }},
        {"Rename", "F2", ImGuiKey_F2, node, [](Canvas& on) { on.desk_.rename = true; }, true},
        {"Group into a subpatch", "Ctrl+G", ctrl | ImGuiKey_G, selection, [](Canvas& on) { on.group(); }},
        {"Step inside", "Enter", ImGuiKey_Enter, subpatch,
         [](Canvas& on) { on.desk_.client.enter(*on.graph().current()); }},
        {"Step out", "U", ImGuiKey_U, depth,
         [](Canvas& on) { on.desk_.client.leave(on.desk_.client.levels().size() - 1); }, true},
        {"Find a node…", "Ctrl+F", ctrl | ImGuiKey_F, nothing,
         [](Canvas& on) { on.search_.open({.finds_nodes = true}); }},
        {"Zoom to the selection", "F", ImGuiKey_F, selection, [](Canvas& on) { on.desk_.show_selection = true; }},
        {"Zoom to everything", "H", ImGuiKey_H, nothing, [](Canvas& on) { on.show_all(); }},
        {"Tidy the layout", nullptr, 0, nothing, [](Canvas& on) { on.desk_.edit(edits::tidy(on.graph())); }},
    });
    return all;
}

bool Canvas::can(const Action& action) const {
    const Node* current = graph().current();
    switch (action.needs) {
    case Action::Needs::selection:
        return std::ranges::any_of(graph().nodes, &Node::selected);
    case Action::Needs::node:
        return current != nullptr;
    case Action::Needs::image:
        return current != nullptr && !current->type->outputs.empty() && desk_.type_of(*current, 0) == Type::image;
    case Action::Needs::subpatch:
        return current != nullptr && current->type->name == "subpatch";
    case Action::Needs::depth:
        return desk_.client.levels().size() > 1;
    default:
        return true;
    }
}

void Canvas::draw_actions() {
    for (const Action& action : actions()) {
        if (ui::menu_item(action.words, action.keys, can(action))) {
            desk_.later([this, &action] { action.run(*this); });
        }
        if (action.ends_group) {
            ImGui::Separator();
        }
    }
}

void Canvas::take_keys() {
    for (const Action& action :
         mode_ == Mode::idle && (hovered_ || last_clicked_) ? actions() : std::span<const Action>()) {
        if (action.chord != 0 && ImGui::IsKeyChordPressed(action.chord)) {
            desk_.later([this, &action] {
                if (can(action)) {
                    action.run(*this);
                }
            });
        }
    }
}

} // namespace ghost::editor
