#pragma once

#include "engine/board.hpp"
#include "engine/command.hpp"
#include "engine/error_list.hpp"
#include "engine/feed.hpp"
#include "engine/journal.hpp"
#include "engine/message.hpp"
#include "engine/open_show.hpp"
#include "engine/perform/orders.hpp"
#include "engine/quarantine.hpp"
#include "engine/turnstile.hpp"

namespace ghost::engine {

class OutputDesk;

/// The keeper's side of a running show: it holds the document, runs commands, and tells an engine what it needs. It
/// outlives engines, and knows nothing of processes, windows or sockets. For one thread.
class Session : public OpenShow::Listener {
public:
    /// Throws Error if the file is no show.
    Session(const std::filesystem::path& file, bool paused, std::optional<std::string> text = {});
    ~Session() override;

    void call(RequestId id, Request request);
    /// Drops a request without a reply, and any frames of it that have not run.
    void cancel(RequestId id);
    /// Runs and answers the requests that have waited long enough. Returns when the next will have.
    Clock::time_point attend();
    void fail_requests(std::string_view reason);

    /// `send` takes packed messages to the new engine, beginning with the show.
    void engine_started(int process_id, std::function<void(std::string_view)> send);
    void receive(const Message& message);
    /// Quarantines a node, unless it was edited after its last call began. False if there is no new such node.
    bool blame(std::uint64_t key, std::string_view reason);
    /// Requests for the engine wait for the next one, unless the keeper has `given_up` expecting it to work.
    void engine_stopped(std::string_view reason, bool given_up);
    /// Does nothing while there is no engine.
    void send(const Message& message) const;
    /// Whether any engine has drawn a picture.
    bool has_drawn() const { return !gpu_.empty(); }
    const Board& board() const { return board_; }
    Board& board() { return board_; }
    bool engine_ready() const { return engine_ready_; }
    bool given_up() const { return given_up_; }
    /// From a device loss that could not be mended until an engine draws again.
    bool gpu_failed() const { return gpu_state_ == "failed"; }
    void add_event(std::string_view kind, const Json& details);

    /// The show's file and those that it names. They change only when the version does.
    std::vector<std::filesystem::path> files() const;
    std::uint64_t files_version() const { return (file_lists_ << 32) + show_->checker().version(); }
    void files_changed() { ++file_lists_; }
    void file_changed(const std::filesystem::path& file);
    /// Absolute, or empty if the show has none. The version changes when the file does.
    std::filesystem::path safe_image() const;
    std::uint64_t safe_image_version() const { return safe_image_version_; }

    void quit() { quitting_ = true; }
    bool quitting() const { return quitting_; }

    // For the commands.

    OpenShow& show() { return *show_; }
    OutputDesk& outputs() const { return *outputs_; }
    Journal& journal() { return journal_; }
    void open(const std::filesystem::path& file, std::optional<std::string> text, bool discard);
    std::optional<Reply> status(const Call& call);
    /// Has the next frame that runs, in this engine or a later one, take these events.
    void order(const control::Events& events) { send(orders_.add(events, board_.read().orders)); }
    /// Throws unless the node is quarantined. "" is every node.
    Reply release(std::string_view node);
    /// Pauses or resumes on behalf of an engine that is not there. Otherwise it leaves that to the engine.
    std::optional<Reply> set_paused(bool paused);
    /// Throws unless the pin exists and is an image, or is not. Leaves the reply to the engine.
    std::optional<Reply> check_output(std::string_view pin, bool image) const;
    /// Leaves the reply to the engine if the node's file declares its pins.
    std::optional<Reply> list_pins(std::string_view node) const;
    const Feed& events() const { return events_; }
    const Feed& changes() const { return changes_; }
    std::optional<Reply> follow(const Feed& feed, const Call& call);

private:
    /// A request that has no reply yet.
    struct Waiting {
        std::function<void(Reply)> done;
        bool in_engine = false;
        std::optional<Call> call; ///< If its command has more to do after the engine.
        std::string unsent;       ///< Its message, while there is no engine to take it.
    };
    /// A request that waits for news on a feed or, with none, for the first picture.
    struct Watcher {
        const Feed* feed = nullptr;
        std::int64_t after = 0;
        Clock::time_point deadline = Clock::time_point::max();
    };

    void patched(std::string_view patch, std::string_view client) override;
    void subpatch_changed() override;
    void file_event(std::string_view kind, const std::filesystem::path& file, std::string_view message) override;

    void send_show(Message::Kind kind);
    void send_subpatches();
    void run(const Call& call);
    void engine_replied(RequestId id, Reply reply);
    void answer(RequestId id, Reply reply);
    /// Gathers the errors of the document and of the engine, and makes events of what has changed.
    /// The engine says when it found its own, since it may have run on by now.
    void update_errors(std::optional<std::int64_t> frames_run = {});
    /// Logs those that are new.
    void update_warnings();
    Reply status_reply();
    /// Tells the engine and the clients, if these nodes are not none.
    void released(const std::vector<std::string>& nodes);
    void send_quarantine();

    std::unique_ptr<OpenShow> show_;
    Journal journal_;
    Board board_;
    std::unique_ptr<OutputDesk> outputs_;
    Feed events_{"events", "cursor"};
    Feed changes_{"changes", "revision"};
    std::map<RequestId, Waiting> waiting_;
    std::map<RequestId, Watcher> watchers_;
    Turnstile turnstile_;
    OrderBook orders_;
    std::function<void(std::string_view)> send_;
    std::uint64_t subpatches_sent_ = 0;     ///< The highest serial.
    std::vector<std::string> loaded_files_; ///< What the engine holds, computed paths included.
    std::uint64_t file_lists_ = 0;          ///< Counts those lists, and the shows opened.
    std::uint64_t safe_image_version_ = 0;
    std::uint64_t errors_version_ = 0;
    std::set<ErrorList::Entry> engine_errors_;
    ErrorList errors_;
    std::set<std::pair<std::string, std::string>> warnings_; ///< Node and message.
    Quarantine quarantine_;
    std::vector<std::string> late_patches_; ///< Those that came during one call of a node,
    std::uint64_t late_call_ = 0;           ///< and which call that was.
    std::string gpu_;
    std::string gpu_state_ = "starting";
    int recoveries_ = 0;
    int engine_id_ = 0;
    int restarts_ = -1;
    bool engine_ready_ = false;
    bool given_up_ = false;
    bool quitting_ = false;
};

} // namespace ghost::engine
