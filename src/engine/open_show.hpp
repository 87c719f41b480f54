#pragma once

#include "engine/checker.hpp"
#include "engine/journaled.hpp"
#include "show/history.hpp"

#include <list>

namespace ghost::engine {

/// The document of a running show: its edits, each client's undo, and how it stands with its file.
/// What is refused throws Error and changes nothing.
class OpenShow : public Journaled {
public:
    /// Who is told what happens, once it has.
    struct Listener {
        virtual ~Listener() = default;
        /// `client` is empty for a change that came from the disk.
        virtual void patched(std::string_view patch, std::string_view client) = 0;
        virtual void subpatch_changed() = 0;
        /// `kind` is that of an event.
        virtual void file_event(std::string_view kind, const std::filesystem::path& file, std::string_view message) = 0;
    };

    /// With `text`, the file only names the show and says where its paths start: it is never read or written.
    OpenShow(const std::filesystem::path& file, std::optional<std::string> text, std::int64_t revision,
             Listener& listener);

    const show::Document& document() const { return document_; }
    const Checker& checker() const { return checker_; }
    std::string_view noun() const override { return "show"; }
    std::filesystem::path own_file() const override { return has_file_ ? document_.file() : ""; }
    const std::string& saved_text() const override { return saved_text_; }
    std::int64_t revision() const override { return revision_; }
    bool edited() const override { return revision_ != saved_revision_; }
    bool has_unsaved_edits() const override;
    Summary summary() const override;
    void take_in_edits(std::string_view client, std::string_view base, std::span<const std::string_view> patches,
                       std::string& theirs) override;
    /// For each file that has changed on disk in a way that could not be taken in, why not.
    const std::map<std::filesystem::path, std::string>& stale_files() const { return stale_files_; }

    void patch(std::string_view client, std::string_view patch, std::string_view gesture);
    void undo(std::string_view client, bool skip);
    void redo(std::string_view client);
    void forget(std::string_view client);

    void declare(std::string_view packed) { checker_.declare(document_, packed); }

    void save(bool overwrite);
    /// Becomes what the file holds, as an edit of this client's.
    void revert(std::string_view client, bool discard);
    /// Takes in a change on disk to the show or a subpatch, keeping unsaved edits. It refuses by an event.
    void file_changed(const std::filesystem::path& file);

private:
    show::History& history(std::string_view client);
    show::Check check();
    void publish(std::string_view patch, std::string_view client);
    std::string read_text() const;
    /// Takes in what has changed in all these files, by their real paths, or throws and takes in none of it.
    void take_in(const std::vector<std::filesystem::path>& files);
    /// A show and its subpatches may be right only together.
    void retry_stale_files();
    /// Returns whether the file had changed.
    bool take_in_show();

    Listener& listener_;
    bool has_file_;
    std::string saved_text_;
    show::Document document_;
    Checker checker_;
    std::int64_t revision_;
    std::int64_t saved_revision_;
    std::list<std::pair<std::string, show::History>> histories_; ///< The last to be used is first.
    std::map<std::filesystem::path, std::string> stale_files_;
};

} // namespace ghost::engine
