#include "editor/workspace.hpp"

#include <fmt/format.h>
#include <imgui_internal.h>

#include <algorithm>

/// A Workspace's menus, keys and dialogs.
namespace ghost::editor {
namespace {

/// Opens under its title, and follows the pointer from one title to the next.
bool begin_menu(const char* name) {
    static const char* open = nullptr;
    ui::tab(name, false);
    const Box title = ui::item_box();
    const bool other = open != nullptr && open != name && ImGui::IsPopupOpen(open) && title.holds(ImGui::GetMousePos());
    if (ImGui::IsItemActivated() || other) {
        ImGui::OpenPopup(open = name);
    }
    ImGui::SameLine(0, 0);
    if (ImGui::IsPopupOpen(name)) {
        ImGui::SetNextWindowPos({title.low.x, title.high.y + px(4)});
    }
    return ImGui::BeginPopup(name, ImGuiWindowFlags_NoMove);
}

constexpr auto gestures = std::to_array<std::pair<const char*, const char*>>({
    {"Tab, or a double click", "Add a node. On a wire, put it into the wire"},
    {"Drag from a pin", "Draw a wire. Let go in the open to add a node that suits it"},
    {"Drag from a wired input", "Move the wire, or pull it out"},
    {"Shift, with a wire", "Join it to those that the input has"},
    {"Drag a lone node onto a wire", "Put it into the wire"},
    {"Right or middle drag, Alt+drag", "Pan"},
    {"Wheel", "Zoom"},
    {"Drag, Shift+click", "Select several"},
    {"Double-click a node", "Step into a subpatch, edit a shader, or view an image"},
    {"Drag or click a number", "Change it, or type it. Alt is finer and Shift coarser"},
    {"Right-click", "Everything else, with its key"},
});

} // namespace

bool Workspace::save() {
    shader_.attend(desk, true);
    const bool venue = !desk.client.status()["venue"]["edited"].flag() || desk.client.command("venue_save");
    const bool saved = desk.client.command("show_save") && venue && !shader_.unwritten();
    if (shader_.unwritten()) {
        desk.client.notify("What was typed in the shader pane could not be written", true);
        desk.open(Tab::shader);
    }
    if (saved) {
        desk.client.notify("Saved " + desk.client.file().filename().string());
    }
    return saved;
}

void Workspace::toggle_pause() {
    if (desk.client.paused() || desk.client.may_edit()) {
        desk.client.send(desk.client.paused() ? "clock_resume" : "clock_pause");
    }
}

void Workspace::zoom(float factor) {
    preferences_.zoom = std::clamp(factor == 0 ? 1 : preferences_.zoom * factor, 0.6F, 3.0F);
}

void Workspace::after_typing(std::function<void()> action) {
    ui::finish_typing();
    after_typing_ = std::move(action);
    desk.client.touch();
}

void Workspace::wish(Wish wanted) {
    after_typing([this, wanted] {
        wish_ = wanted;
        if (ends_show(wanted) && !desk.client.may_edit()) {
            return;
        }
        shader_.attend(desk, true);
        const Reply info = desk.client.link().ask("show_info", R"({"compare":true})");
        if (Value{info.json}["edited"].flag() || shader_.unwritten() ||
            desk.client.status()["venue"]["edited"].flag()) {
            dialog_ = "unsaved";
        } else if (wish_ == Wish::end_show && !ends_with_editor) {
            dialog_ = "end";
        } else {
            granted = wish_;
        }
    });
}

void Workspace::draw_menus() {
    Client& client = desk.client;
    if (begin_menu("File")) {
        if (ui::menu_item("New or open…", "Ctrl+O")) {
            wish(Wish::welcome);
        }
        if (ui::menu_item("Save", "Ctrl+S")) {
            desk.later([this] { save(); });
        }
        if (ui::menu_item("Revert to the saved show", nullptr, client.edited() && !client.locked)) {
            desk.later([&client] { client.command("show_reload", R"({"discard":true})"); });
        }
        if (ui::menu_item("Recover unsaved edits…", nullptr,
                          !client.status()["journal"]["recoverable"].items().empty() && !client.locked)) {
            dialog_ = "recovery";
        }
        ImGui::Separator();
        if (ui::menu_item("Close the editor", "Ctrl+Q")) {
            wish(Wish::close);
        }
        if (ui::menu_item("End the show and close", nullptr, !client.locked)) {
            wish(Wish::end_show);
        }
        ImGui::EndPopup();
    }
    if (begin_menu("Edit")) {
        if (ui::menu_item("Undo", "Ctrl+Z", !client.locked)) {
            desk.later([&client] { client.undo(); });
        }
        if (ui::menu_item("Redo", "Ctrl+Shift+Z", !client.locked)) {
            desk.later([&client] { client.redo(); });
        }
        if (client.undo_is_blocked &&
            ui::menu_item("Give up the step that cannot be undone", nullptr, !client.locked)) {
            desk.later([&client] { client.skip_undo(); });
        }
        ImGui::Separator();
        canvas.draw_actions();
        ImGui::EndPopup();
    }
    if (begin_menu("View")) {
        desk.viewer_is_large ^= ui::menu_item("Large viewer", "Ctrl+E", true, desk.viewer_is_large);
        desk.dock_open ^= ui::menu_item("Lower panel", "Ctrl+J", true, desk.dock_open);
        ImGui::Separator();
        for (const auto& [words, keys, factor] :
             {std::tuple("Larger text", "Ctrl+=", 1.125F), std::tuple("Smaller text", "Ctrl+-", 1 / 1.125F),
              std::tuple("Usual size", "Ctrl+0", 0.0F)}) {
            if (ui::menu_item(words, keys)) {
                zoom(factor);
            }
        }
        ImGui::Separator();
        dialog_ = ui::menu_item("Mouse and keys", "F1") ? "help" : dialog_;
        ImGui::EndPopup();
    }
}

void Workspace::draw_transport() {
    Client& client = desk.client;
    const Value master = client.status()["master"];
    const std::string_view lock = client.locked ? "Locked" : "Lock";
    ui::align_right((2 * ImGui::GetFrameHeight()) + ui::button_width("Tap") + px(120) +
                    (master ? ui::button_width("Blackout") + px(132) : 0));
    if (ui::icon_button("play", client.paused() ? ui::Icon::play : ui::Icon::pause,
                        client.paused() ? "Play (Ctrl+P)" : "Pause (Ctrl+P)", client.paused())) {
        toggle_pause();
    }
    ImGui::SameLine(0, px(2));
    if (ui::icon_button("step", ui::Icon::step, "One frame (Ctrl+.)") && client.may_edit()) {
        client.send("clock_step");
    }
    ImGui::SameLine();
    ui::button("Tap");
    if (ImGui::IsItemActivated()) {
        client.send("clock_tap");
    }
    ui::tooltip("Tap the tempo (Ctrl+T)");
    if (master) {
        ImGui::SameLine(0, px(16));
        ImGui::SetNextItemWidth(px(110));
        fader_ = ImGui::IsAnyItemActive() ? fader_ : master["fader"].number();
        if (const auto fader = ui::number_field("master", fader_, {0, 1, true})) {
            client.send("master", fmt::format(R"({{"fader":{}}})", spell(fader_ = *fader)));
        }
        ui::tooltip("The master fader");
        ImGui::SameLine();
        if (ui::button("Blackout", master["blackout"].flag() ? ui::Tone::danger : ui::Tone::plain)) {
            client.send("master", R"({"toggle":"blackout"})");
        }
        ui::tooltip("Ctrl+B");
    }
    ImGui::SameLine(0, px(16));
    client.locked ^= ui::icon_button("lock", client.locked ? ui::Icon::lock : ui::Icon::unlock, "", client.locked);
    ImGui::SameLine(0, px(2));
    client.locked ^= ui::button(lock, client.locked ? ui::Tone::primary : ui::Tone::plain, px(68, 0));
    ui::tooltip("For show time: nothing can be edited or paused, and decks and cues still play (Ctrl+L)");
}

void Workspace::draw_top_bar() {
    ImGui::Dummy({px(20), ImGui::GetFrameHeight()});
    ui::draw_lamp(*ImGui::GetWindowDrawList(), ui::item_box().center(), px(5));
    ImGui::SameLine();
    draw_menus();
    const std::string name = desk.client.file().filename();
    ImGui::SameLine(
        std::max((ImGui::GetWindowWidth() - ui::width_of(name)) / 2 - px(60), ImGui::GetCursorPosX() + px(10)));
    {
        const ui::Font font(theme::fonts().strong);
        ui::label(name, theme::text);
    }
    ui::tooltip(desk.client.file().native());
    if (desk.unsaved()) {
        ImGui::SameLine();
        ui::label("Unsaved", theme::accent);
    }
    draw_transport();
}

void Workspace::take_keys() {
    Client& client = desk.client;
    const auto pressed = [](ImGuiKeyChord chord) { return ImGui::IsKeyChordPressed(chord); };
    const auto repeated = [](ImGuiKeyChord chord) {
        return ImGui::IsKeyChordPressed(chord, ImGuiInputFlags_Repeat, ImGuiKeyOwner_Any);
    };
    constexpr ImGuiKeyChord ctrl = ImGuiMod_Ctrl;
    if (pressed(ctrl | ImGuiKey_B) && client.status()["master"]) {
        client.send("master", R"({"toggle":"blackout"})");
    }
    if (ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) {
        if (pressed(ImGuiKey_Escape) && ImGui::GetTopMostPopupModal() == nullptr) {
            ImGui::ClosePopupToLevel(0, true);
        }
        return;
    }
    const auto keys = std::to_array<std::pair<ImGuiKeyChord, std::function<void()>>>({
        {ctrl | ImGuiKey_S, [&] { after_typing([this] { save(); }); }},
        {ctrl | ImGuiKey_O, [&] { wish(Wish::welcome); }},
        {ctrl | ImGuiKey_Q, [&] { wish(Wish::close); }},
        {ctrl | ImGuiKey_P, [&] { toggle_pause(); }},
        {ctrl | ImGuiKey_Period, [&] { client.may_edit() ? client.send("clock_step") : void(); }},
        {ctrl | ImGuiKey_T, [&] { client.send("clock_tap"); }},
        {ctrl | ImGuiKey_L, [&] { client.locked = !client.locked; }},
        {ctrl | ImGuiKey_E, [&] { desk.viewer_is_large = !desk.viewer_is_large; }},
        {ctrl | ImGuiKey_J, [&] { desk.dock_open = !desk.dock_open; }},
        {ctrl | ImGuiKey_Equal, [&] { zoom(1.125F); }},
        {ctrl | ImGuiKey_Minus, [&] { zoom(1 / 1.125F); }},
        {ctrl | ImGuiKey_0, [&] { zoom(0); }},
        {ImGuiKey_F1, [&] { dialog_ = "help"; }},
        {ImGuiKey_F11, [&] { pin_hitch(desk); }},
        {ImGuiKey_F12, [&] { export_hitches(desk); }},
    });
    for (const auto& [chord, act] : keys) {
        if (pressed(chord)) {
            act();
        }
    }
    if (ImGui::GetIO().WantTextInput || ImGui::IsAnyItemActive()) {
        return;
    }
    if (const bool again = repeated(ctrl | ImGuiMod_Shift | ImGuiKey_Z) || repeated(ctrl | ImGuiKey_Y);
        again || repeated(ctrl | ImGuiKey_Z)) {
        desk.later([this, &client, again] {
            shader_.attend(desk, true);
            again ? client.redo() : client.undo();
        });
    }
    if ((!desk.dock_open || !dock_is_large_) && !desk.delete_taken) {
        canvas.take_keys();
    }
}

void Workspace::draw_unsaved_dialog() {
    const bool ends = ends_show(wish_);
    ui::wrapped(ends ? "The show will end, and edits that are not saved will be lost."
                     : "The show keeps playing with these edits, and they can still be saved later. They are not in "
                       "its file yet.");
    if (shader_.unwritten()) {
        ui::wrapped("What was typed in the shader pane could not be written, and will be lost.", theme::bad);
    }
    ImGui::Dummy(px(0, 8));
    bool done = ui::button("Cancel") || ImGui::IsKeyPressed(ImGuiKey_Escape);
    const std::string_view other = ends ? "Don't save" : "Leave them unsaved";
    ui::align_right(ui::button_width(other) + px(96));
    if (ui::button(other, ends ? ui::Tone::danger : ui::Tone::plain)) {
        granted = wish_;
        done = true;
    }
    ImGui::SameLine();
    if (ui::button("Save", ui::Tone::primary, px(90, 0)) || ImGui::IsKeyPressed(ImGuiKey_Enter)) {
        desk.later([this] { granted = save() ? wish_ : Wish::none; });
        done = true;
    }
    if (done) {
        ImGui::CloseCurrentPopup();
    }
}

void Workspace::draw_recovery_dialog() {
    const Value journal = desk.client.status()["journal"]["recoverable"].at(0);
    std::string time = journal["time"].string();
    std::ranges::replace(time, 'T', ' ');
    ui::wrapped(fmt::format(
        "This show {} at {} UTC with edits that were not saved. They come back as one step that can be undone.",
        journal["interrupted"].flag() ? "was interrupted" : "was ended", time.substr(0, 16)));
    ImGui::Dummy(px(0, 8));
    bool done = ui::button("Not now") || ImGui::IsKeyPressed(ImGuiKey_Escape) || !journal;
    ui::align_right(px(186));
    const bool discards = ui::button("Discard", ui::Tone::plain, px(90, 0));
    ImGui::SameLine();
    if (ui::button("Recover", ui::Tone::primary, px(90, 0)) || discards) {
        desk.later([this, arguments = fmt::format(R"({{"name":{},"discard":{}}})", journal["name"].text, discards)] {
            desk.client.command("show_recover", arguments);
        });
        done = true;
    }
    if (done) {
        ImGui::CloseCurrentPopup();
    }
}

void Workspace::draw_dialogs() {
    if (const Value status = desk.client.status(); !offered_recovery_ && status["journal"]) {
        offered_recovery_ = true;
        dialog_ = status["journal"]["recoverable"].at(0)["interrupted"].flag() ? "recovery" : dialog_;
    }
    if (dialog_ != nullptr) {
        ImGui::OpenPopup(std::exchange(dialog_, nullptr));
    }
    if (ui::begin_dialog("unsaved", "Save the edits to " + desk.client.file().filename().string() + '?')) {
        draw_unsaved_dialog();
        ImGui::EndPopup();
    }
    if (ui::begin_dialog("recovery", "Recover unsaved edits?")) {
        draw_recovery_dialog();
        ImGui::EndPopup();
    }
    if (ui::begin_dialog("end", "End the show?")) {
        ui::wrapped("Its picture and sound will stop.");
        ImGui::Dummy(px(0, 8));
        const bool cancelled = ui::button("Cancel") || ImGui::IsKeyPressed(ImGuiKey_Escape);
        ui::align_right(ui::button_width("End the show") + px(4));
        granted = ui::button("End the show", ui::Tone::danger, {ui::button_width("End the show") + px(4), 0}) ? wish_
                                                                                                              : granted;
        if (cancelled || granted != Wish::none) {
            ImGui::CloseCurrentPopup();
        }
        ImGui::EndPopup();
    }
    if (ui::begin_dialog("help", "Mouse and keys", 660)) {
        for (const auto& [gesture, effect] : gestures) {
            ui::text(gesture);
            ImGui::SameLine(px(240));
            ui::text(effect, theme::dim);
        }
        ImGui::Dummy(px(0, 8));
        if (ui::button("Close", ui::Tone::primary, px(90, 0)) || ImGui::IsKeyPressed(ImGuiKey_Escape)) {
            ImGui::CloseCurrentPopup();
        }
        ImGui::EndPopup();
    }
}

} // namespace ghost::editor
