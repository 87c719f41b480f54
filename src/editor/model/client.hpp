#pragma once

#include "editor/model/graph.hpp"
#include "editor/model/link.hpp"
#include "show/patch.hpp"

namespace ghost::editor {

/// One document that is open: the show, or a subpatch that has been stepped into.
struct Level {
    Graph graph;
    std::filesystem::path folder; ///< Where its paths start.
    std::string node;             ///< Of the level above that leads here.
    std::string prefix;           ///< Of its nodes' names in commands and messages.
    std::string hash;             ///< Of a subpatch's file, which is written with each edit.
    ImVec2 center;                ///< Of the canvas, while `zoom` is not 0.
    float zoom = 0;
};

/// What a source file holds at one time.
struct Version {
    std::string text;
    std::string hash;
};

struct Notice {
    std::string text;
    bool bad = false;
    Clock::time_point until;
};

struct Fault {
    std::string node;
    std::string message;
    bool is_warning = false;
};

/// The editor's copy of a running show, kept up to date, and its way of changing it. Edits wait for the keeper, which
/// never waits for a frame; whatever needs the engine is asked for in the background.
class Client {
public:
    /// Throws Error if the show does not answer.
    Client(Descriptor socket, std::function<void()> wake);

    /// Takes in what has come, and asks what is due. Returns when to call it again.
    Clock::time_point attend();
    /// Goes up when anything that is shown has changed.
    std::uint64_t changes() const { return changes_; }
    void touch() { ++changes_; }
    /// Changes when what the show computes may have, other than by playing on.
    std::uint64_t epoch() const { return epoch_; }
    /// Says that a file has been written, whose effect a held show has to be asked about.
    void expect_change();
    Link& link() { return link_; }

    const Catalog& catalog() const { return catalog_; }
    std::span<const std::unique_ptr<Level>> levels() const { return levels_; }
    Level& level() { return *levels_.back(); }
    Graph& graph() { return level().graph; }
    Graph& show() { return levels_.front()->graph; }
    void enter(const Node& subpatch);
    void leave(std::size_t levels_left);

    const std::filesystem::path& file() const { return file_; }
    bool edited() const { return edited_; }
    Value status() const { return {status_}; }
    bool paused() const { return paused_; }
    const std::vector<Fault>& faults() const { return faults_; }
    /// The first error of a node of this level, or of any inside it; or else its first warning.
    const Fault* fault_of(std::string_view node) const;
    /// Counts the events of a kind.
    std::uint64_t heard(std::string_view kind) const;

    // These tell the user why, and return false, if they are refused.

    /// Edits in a row with one gesture are one step of undo.
    bool edit(const Patch& patch, std::string_view gesture = "") { return edit(level(), patch, gesture); }
    bool edit(Level& level, const Patch& patch, std::string_view gesture);
    bool undo() { return travel(false); }
    bool redo() { return travel(true); }
    bool edit_venue(const Patch& patch, std::string_view gesture);
    /// Gives up the step that undo would take.
    void skip_undo();
    /// Any command that the keeper answers itself. The copy is up to date afterwards.
    std::optional<std::string> command(std::string_view name, std::string_view arguments = "{}");
    /// Any other. `done` gets the reply unless it is an error, which the user is told.
    void send(std::string_view name, std::string_view arguments = "{}", std::function<void(Value)> done = {});
    bool may_edit();

    /// Replaces a source file, as a step of undo. Returns its new hash. Throws Error.
    std::string write(const std::filesystem::path& file, const Version& before, std::string text,
                      std::string_view gesture);
    /// Counts the files that undo and redo have written.
    std::uint64_t files_restored() const { return files_restored_; }
    int process_id() const { return process_id_; }

    void notify(std::string text, bool bad = false);

    bool locked = false;
    bool undo_is_blocked = false; ///< The last undo was refused for another client's edit.
    bool conflict = false;        ///< The file has changed where there are unsaved edits.
    std::vector<Notice> notices;

private:
    /// The host keeps the histories of the show and of the venue. These say whose turn it is, and hold the files'.
    struct Step {
        enum class Of : std::uint8_t { show, venue, file } of;
        std::string gesture;
        std::filesystem::path file;
        Version before;
        Version after;
    };

    void record(Step step);
    std::string ask(std::string_view name, std::string_view arguments = "{}");
    void read_show();
    void take_changes(Value reply);
    void catch_up();
    void follow_changes();
    void follow_changes_after(Value reply);
    void follow_events(double cursor, bool quiet);
    void take_event(Value event);
    void ask_status();
    void take_status(const std::string& json);
    void take_info(Value info);
    void retype();
    Graph::Typer typer(const Level& level);
    SharedType subpatch(const std::filesystem::path& file);
    bool travel(bool forward);
    void edit_subpatch(Level& level, const Patch& patch, std::string_view gesture);
    void reread_subpatches();

    Link link_;
    Catalog catalog_;
    Catalog declared_; ///< By node.
    std::string declared_text_;
    std::map<std::filesystem::path, SharedType> subpatches_;
    std::vector<std::unique_ptr<Level>> levels_;
    std::deque<Step> done_;
    std::deque<Step> undone_;
    std::uint64_t files_restored_ = 0;
    int process_id_ = 0;
    std::filesystem::path file_;
    std::string status_ = "{}";
    std::vector<Fault> faults_;
    std::map<std::string, std::uint64_t, std::less<>> heard_;
    double revision_ = 0;
    double clean_revision_ = -1; ///< One that is known to match the file, though it is not the one that was saved.
    double links_ = -1;
    Clock::time_point status_due_;
    Clock::time_point compare_due_ = Clock::time_point::max();
    std::uint64_t changes_ = 0;
    std::uint64_t epoch_ = 0;
    bool asking_status_ = false;
    bool edited_ = false;
    bool paused_ = true;
};

} // namespace ghost::editor
