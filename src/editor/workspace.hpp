#pragma once

#include "editor/canvas/canvas.hpp"
#include "editor/panels/shader_pane.hpp"
#include "editor/preferences.hpp"

namespace ghost::editor {

/// The window while a show is attached: the menus, the panels and the splitters between them.
class Workspace {
public:
    /// What the user wants that is more than this show.
    enum class Wish : std::uint8_t { none, welcome, close, end_show };

    Workspace(Descriptor socket, std::function<void()> wake, Preferences& preferences);

    /// Over the whole of the current window.
    void draw();
    /// Between frames. Returns when to call it again.
    Clock::time_point attend();
    /// Asks about unsaved edits first, if there are any. `granted` then has it.
    void wish(Wish wanted);

    bool ends_show(Wish wanted) const { return wanted == Wish::end_show || ends_with_editor; }
    const ShaderPane& shader() const { return shader_; }

    Desk desk;
    Canvas canvas{desk};
    Wish granted = Wish::none;
    bool ends_with_editor = false; ///< The show has no window, and nobody else started it.

private:
    void draw_panels(Box area);
    void draw_dock(Box box);
    void draw_notices(Box area);
    /// Returns what is left of the area.
    Box draw_banners(Box area);

    // menus.cpp

    void draw_top_bar();
    void draw_menus();
    void draw_transport();
    void take_keys();
    void draw_dialogs();
    void draw_unsaved_dialog();
    void draw_recovery_dialog();
    /// Once a field that is being typed in has made its edit, which takes a frame.
    void after_typing(std::function<void()> action);
    bool save();
    void toggle_pause();
    void zoom(float factor);

    Preferences& preferences_;
    ShaderPane shader_;
    std::unique_ptr<Panel> viewer_ = make_viewer();
    std::unique_ptr<Panel> inspector_ = make_inspector();
    std::map<Tab, std::unique_ptr<Panel>> docked_;
    std::function<void()> after_typing_;
    Wish wish_ = Wish::none;
    const char* dialog_ = nullptr; ///< One to open.
    double fader_ = 1;
    bool offered_recovery_ = false;
    bool dock_is_large_ = false;
};

} // namespace ghost::editor
