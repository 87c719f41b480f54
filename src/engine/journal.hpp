#pragma once

#include "base/json.hpp"
#include "base/time.hpp"
#include "engine/journal/folder.hpp"

#include <deque>
#include <functional>
#include <memory>
#include <optional>

namespace ghost::engine {

class Journaled;

namespace journal {
class Writer;
} // namespace journal

/// Keeps a document's unsaved edits on disk, and brings back those that another host left. It does nothing until it is
/// enabled. For the keeper's thread, which it does not block while the show plays.
class Journal {
public:
    Journal();
    ~Journal();

    /// `wake` is called from any thread, to have `poll` called.
    void enable(std::function<void()> wake);
    /// A document has been opened, in place of any whose edits were given up.
    void opened(Journaled& document);
    void patched(std::string_view patch);
    /// The document has been saved or read again.
    void rebased() { rebased_ = true; }

    /// Runs `reply` once the edits so far would outlive this process, or when the disk is found to be stalled.
    void after_writing(std::move_only_function<void()> reply);
    /// Returns when it is next needed.
    Clock::time_point poll();
    /// Blocks until the edits are written and the replies have run.
    void flush();

    /// The host is ending on purpose: its edits can be recovered, but no longer by default.
    void set_aside();
    /// The host is ending, and its edits are not wanted.
    void abandon();

    Json status() const;
    /// Applies a journal that was left as one edit of this client's, or drops it. Throws Error, with nothing lost.
    Json recover(std::string_view client, const std::optional<std::string>& name, bool discard);
    /// Recovers the edits of a host that was interrupted, if there are any, and logs what came of it.
    void resume();

private:
    struct Held {
        std::uint64_t until_done;
        Clock::time_point deadline;
        std::move_only_function<void()> reply;
    };

    /// Hands the writer what has happened to the show. Call it between commands.
    void settle();
    void drop();
    void find_left();
    /// Returns whether all that it holds is now in the show.
    bool apply(std::string_view client, const std::string& name);

    Journaled* document_ = nullptr; ///< Null if there is nothing to keep.
    std::filesystem::path file_;
    std::unique_ptr<journal::Writer> writer_;
    std::vector<std::string> patches_; ///< Since the last `settle`.
    std::size_t appended_bytes_ = 0;   ///< Since the file was last started.
    std::deque<Held> held_;
    std::vector<journal::Left> left_;
    std::string error_;
    Clock::time_point retry_at_;
    bool started_ = false;
    bool rebased_ = false;
    bool stalled_ = false;
};

} // namespace ghost::engine
