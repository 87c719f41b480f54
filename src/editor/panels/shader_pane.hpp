#pragma once

#include "editor/desk.hpp"
#include "editor/model/highlight.hpp"

namespace ghost::editor {

/// Edits the file of the shader or script that was last selected. What is typed is written to the file a moment later,
/// and the show takes it from there.
class ShaderPane : public Panel {
public:
    void draw(Desk& desk) override;
    /// Whether it is drawn or not: writes what is due, or with `now` all that is left. Returns when more will be due.
    Clock::time_point attend(Desk& desk, bool now = false);
    /// Whether something that was typed is not in the file.
    bool unwritten() const { return text_ != written_; }

    /// Puts that into the state folder, and says where. Empty if there is none.
    std::string rescue() const;

private:
    void follow_selection(Desk& desk);
    /// Returns false if it cannot be read.
    bool read(Desk& desk);
    void write(Desk& desk);
    void set_text(std::string text);
    void draw_offer(Desk& desk);
    void draw_heading(Desk& desk, std::span<const Diagnostic> diagnostics);
    void draw_code(Desk& desk, std::span<const Diagnostic> diagnostics);
    void paint_lines(ImDrawList& list, Box box, ImVec2 origin, std::span<const Diagnostic> diagnostics) const;
    static int on_edit(ImGuiInputTextCallbackData* data);

    std::string node_; ///< Its path.
    SharedType type_;
    std::filesystem::path file_;
    std::string text_;
    std::string written_;
    std::string hash_;
    std::string bytes_;                                  ///< `written_`, with the file's own line ends.
    std::map<std::filesystem::path, Version> originals_; ///< By file: its text before the typing, and its hash after.
    std::string gesture_; ///< All that is typed in one visit to the box is one step of undo.
    std::uint64_t files_restored_ = 0;
    std::string problem_; ///< Why it cannot be read or written.
    std::vector<std::vector<Span>> lines_;
    Clock::time_point due_ = Clock::time_point::max();
    std::size_t go_to_line_ = 0;
    bool reload_ = false;
    bool crlf_ = false;
};

} // namespace ghost::editor
