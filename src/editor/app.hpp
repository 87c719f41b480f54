#pragma once

#include "editor/model/launcher.hpp"
#include "editor/welcome.hpp"
#include "editor/workspace.hpp"

namespace ghost::editor {

struct Options {
    std::filesystem::path show;    ///< Empty for the welcome screen.
    std::vector<std::string> play; ///< For `ghostlight play`, when a show has to be started.
};

/// The editor without its window: it finds or starts a show, and stays with it through its ends and returns.
class App {
public:
    /// There must be a Dear ImGui context. `wake` is called from any thread when `attend` has something to do.
    App(Options options, std::function<void()> wake);
    ~App();

    /// Between frames. Returns when to call it again. Throws Error if the show of the command line cannot start.
    Clock::time_point attend();
    /// Differs from what it was at the last `draw` when there is something new to draw.
    std::uint64_t changes() const { return changes_ + (workspace_ ? workspace_->desk.client.changes() : 0); }
    void draw();

    /// While the window cannot be seen: nothing is asked of the show until it is drawn again.
    void look_away();

    std::string title() const;
    float zoom() const { return preferences_.zoom; }
    void drop(std::vector<std::filesystem::path> files);
    void ask_to_close();
    bool closed() const { return closed_; }
    /// Null unless a show is attached.
    Workspace* workspace() const { return workspace_.get(); }

private:
    void open(const std::filesystem::path& file);
    /// False if none plays that file.
    bool attach_to_running();
    void attach(Descriptor socket);
    void detach();
    /// It is there while the show is locked, so that an editor that comes back is locked too.
    std::filesystem::path lock_file() const;
    void keep_lock();
    void grant(Workspace::Wish wish);
    void connect();
    void draw_waiting();

    Options options_;
    std::function<void()> wake_;
    Preferences preferences_ = Preferences::load();
    std::filesystem::path file_; ///< Of the show that is attached or awaited.
    std::optional<StartedShow> starting_;
    std::unique_ptr<Workspace> workspace_;
    std::unique_ptr<Welcome> welcome_;
    Welcome::Choice choice_;
    std::string problem_;
    std::string rescued_; ///< What became of a shader's text that the show ended without.
    Clock::time_point next_look_;
    std::uint64_t changes_ = 1;
    bool was_locked_ = false;
    bool first_ = true; ///< It is waiting for the show of the command line.
    bool closed_ = false;
};

} // namespace ghost::editor
