#pragma once

#include "editor/model/edits.hpp"
#include "editor/model/live.hpp"
#include "editor/ui/file_picker.hpp"
#include "editor/ui/widgets.hpp"

namespace ghost::editor {

enum class Tab : std::uint8_t { shader, problems, profiler, hitches, decks, cues, timeline, outputs };

/// What the panels of one attached show share. An edit replaces the graph's nodes, so panels never make one while they
/// draw: they leave it for `later`.
class Desk {
public:
    Desk(Descriptor socket, std::function<void()> wake) : client(std::move(socket), std::move(wake)) {}

    Graph& graph() { return client.graph(); }
    /// A node of this level, as commands name it.
    std::string path_of(std::string_view node) { return client.level().prefix + std::string(node); }
    /// What the output carries now, as far as that is known.
    Type type_of(const Node& node, std::uint32_t output);

    /// After the frame's panels. An Error that it throws is shown to the user.
    void later(std::function<void()> action) { actions_.push_back(std::move(action)); }
    /// Later. All the edits during one press of the mouse are one step of undo.
    void edit(Patch patch);
    /// The same for the show itself, whatever level is open.
    void edit_show(Patch patch);
    void set_input(const Node& node, std::string_view pin, std::string_view json) {
        edit(Patch().add(input_path(node.name, pin), json));
    }
    /// Later. It selects the new nodes.
    void add(edits::Addition addition);
    /// Names the press of the mouse that is under way. Empty if there is none.
    std::string gesture() const;

    bool unsaved() const { return client.edited() || client.status()["venue"]["edited"].flag(); }
    void begin_frame();
    void end_frame();

    /// Later: opens the level that holds the node, selects it and brings it into view.
    void reveal(const std::string& path);
    void open(Tab wanted);
    /// A file as a node of this level should name it.
    std::string relative(const std::filesystem::path& file);
    /// Later: makes the node that plays this file.
    void add_file(const std::filesystem::path& file, ImVec2 position);

    Client client;
    Live live{client};
    FilePicker picker;
    Tab tab = Tab::shader;
    bool dock_open = false;
    bool viewer_is_large = false;
    bool delete_taken = false;   ///< A panel has used this frame's Delete key.
    bool show_selection = false; ///< The canvas is to move to it.
    bool rename = false;         ///< The inspector is to start on the name.
    std::string viewed;          ///< The path of the node that the viewer keeps to, if any.
    std::vector<std::filesystem::path> dropped;
    Clock::time_point next_frame = Clock::time_point::max(); ///< If a panel needs one without any news.

private:
    std::vector<std::function<void()>> actions_;
    std::string gesture_;
};

/// Those of the files that a type's `file` pin takes; none if any may do.
std::vector<std::string> extensions_for(std::string_view type);
/// Whether the shader pane can edit its file.
bool has_source(const NodeType& type);

class Panel {
public:
    virtual ~Panel() = default;
    /// Into the current window.
    virtual void draw(Desk& desk) = 0;
};

std::unique_ptr<Panel> make_inspector();
std::unique_ptr<Panel> make_viewer();
std::unique_ptr<Panel> make_problems();
std::unique_ptr<Panel> make_profiler();
std::unique_ptr<Panel> make_hitches();
std::unique_ptr<Panel> make_decks();
std::unique_ptr<Panel> make_cues();
std::unique_ptr<Panel> make_timeline();
std::unique_ptr<Panel> make_outputs();
void draw_status_bar(Desk& desk);
void pin_hitch(Desk& desk);
void export_hitches(Desk& desk);

} // namespace ghost::editor
