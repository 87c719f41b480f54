#pragma once

#include "base/channel.hpp"
#include "base/mailbox.hpp"
#include "base/process.hpp"
#include "control/recorder.hpp"
#include "engine/outputs/desk.hpp"
#include "engine/session.hpp"
#include "keeper/back_off.hpp"
#include "keeper/condition.hpp"
#include "keeper/file_watcher.hpp"
#include "keeper/watchdog.hpp"

#include <atomic>

namespace ghost::keeper {

struct Options {
    std::filesystem::path show;
    std::string gpu;
    std::optional<Size> size;
    bool paused = false;
    std::optional<std::int64_t> frames; ///< Ends once so many have run.
    std::filesystem::path screenshot;   ///< Written at the end, if not empty.
    std::optional<std::string> text;    ///< The show, in place of what its file holds.
    std::filesystem::path record;       ///< Where to record the inputs, if not empty.
    bool isolated = false;              ///< It opens no port or source of time, and sends nothing.
    std::filesystem::path venue;        ///< If not empty.
};

/// Keeps a show playing: holds its session, and runs an engine process for it, and another when that one dies.
/// It uses no GPU. `run` has a thread to itself, and the other functions may be called from any, before or after.
class Keeper {
public:
    /// Throws Error if the file is no show.
    explicit Keeper(Options options);

    /// The size at which the show was to be drawn when it was opened.
    Size first_size() const { return first_size_; }

    /// Before `run`. If `recover`, the show starts with the unsaved edits of a host that was interrupted.
    void keep_journal(bool recover);
    /// After `run`, if it was ended on purpose.
    void set_journal_aside();
    /// Before `run`.
    void observe(Observer observer) { observers_.push_back(std::move(observer)); }
    /// Before `run`, or on the keeper's thread.
    Condition condition(bool ending = false);
    /// For engine::Still. Before any other thread uses it, one has read from it.
    SharedMemory& still() { return session_.board().memory(engine::Board::Part::still); }
    /// When an engine last handed a window a picture.
    Clock::time_point presented_at();
    /// With the fader where it is going.
    output::Master master() const { return session_.outputs().master().target(); }
    void place(engine::Placement placement);

    /// Plays, into an X11 window unless that is 0, until the show is told to quit or its frames have run. Throws Error
    /// if no engine can start, or the last screenshot cannot be written.
    void run(std::uint32_t window = 0);

    /// Each client's requests run in the order in which they are made (engine/turnstile.hpp). Those that have
    /// no reply when `run` ends, or are made later, fail.
    engine::RequestId call(engine::Request request);
    /// Waits for the reply.
    engine::Reply ask(engine::Request request);
    void cancel(engine::RequestId id);
    /// Drops a client's undo history.
    void forget(std::string client);

    bool paused() const { return session_.board().read().paused; }
    void repaint();
    /// Safe in a signal handler.
    void quit();

private:
    struct EngineProcess {
        std::unique_ptr<Process> process;
        Channel channel;
        std::optional<Clock::time_point> ready_at;
        std::string last_words;
        Watchdog watchdog;
        std::optional<std::string> hang; ///< What it did, once it has been killed for that.
    };

    void play();
    void start_engine();
    void hear_engine();
    /// Returns when to look again.
    Clock::time_point watch_engine();
    void bury_engine(const Exit& exit);
    void begin_ending();
    /// Returns when to tell them again.
    Clock::time_point tell_observers(bool ending);

    Options options_;
    Mailbox inbox_; ///< Before the session, whose journal wakes it.
    engine::Session session_;
    std::optional<control::Recorder> recorder_;
    Size first_size_;
    std::vector<Observer> observers_;
    FileWatcher watcher_;
    std::uint64_t watched_version_ = 0;
    std::uint32_t window_ = 0;
    std::unique_ptr<EngineProcess> engine_;
    Clock::time_point restart_at_;
    Clock::time_point last_word_; ///< When something last happened that may set a held engine to work.
    BackOff back_off_;
    std::uint64_t last_running_ = 0; ///< The node that the last engine died in.
    std::optional<Clock::time_point> ending_by_;
    std::optional<engine::Reply> last_screenshot_;
    std::atomic<bool> quitting_ = false;
    std::atomic<engine::RequestId> last_id_ = 0;
    std::mutex ended_mutex_;
    bool ended_ = false;
};

} // namespace ghost::keeper
