#pragma once

#include "engine/journaled.hpp"
#include "output/venue.hpp"
#include "show/history.hpp"

#include <map>

namespace ghost::engine {

/// The venue of a running show: its edits, each client's undo, and how it stands with its file.
/// What is refused throws Error and changes nothing.
class OpenVenue : public Journaled {
public:
    /// `changed` is told of each patch, once it has been made. With `create`, the file need not exist.
    OpenVenue(const std::filesystem::path& file, bool create, std::int64_t revision,
              std::function<void(std::string_view patch)> changed);

    const std::shared_ptr<const output::Venue>& venue() const { return venue_; }
    /// On one line.
    const std::string& text() const { return text_; }
    /// Why a change on disk could not be taken in, or nothing.
    const std::string& stale() const { return stale_; }

    void patch(std::string_view client, std::string_view patch, std::string_view gesture);
    void undo(std::string_view client, bool skip);
    void redo(std::string_view client);

    void save(bool overwrite);
    /// Becomes what the file holds, as an edit of this client's.
    void revert(std::string_view client, bool discard);
    /// Takes in a change on disk, keeping unsaved edits. Returns the kind of event that comes of it, or nothing.
    std::string_view file_changed();

    std::string_view noun() const override { return "venue"; }
    std::filesystem::path own_file() const override { return file_; }
    const std::string& saved_text() const override { return saved_text_; }
    std::int64_t revision() const override { return revision_; }
    bool edited() const override { return revision_ != saved_revision_; }
    bool has_unsaved_edits() const override;
    Summary summary() const override;
    void take_in_edits(std::string_view client, std::string_view base, std::span<const std::string_view> patches,
                       std::string& theirs) override;

private:
    show::History& history(std::string_view client);
    show::Change apply(std::string_view patch, show::PatchKind kind);
    /// Throws unless the file holds a venue.
    std::string read() const;
    void matches_file(std::string text);

    std::filesystem::path file_;
    std::function<void(std::string_view)> changed_;
    std::string saved_text_;
    std::string text_;
    std::shared_ptr<const output::Venue> venue_;
    std::int64_t revision_;
    std::int64_t saved_revision_;
    std::map<std::string, std::pair<std::int64_t, show::History>, std::less<>> histories_; ///< With when each was used.
    std::string stale_;
};

} // namespace ghost::engine
