#pragma once

#include "base/jobs.hpp"
#include "engine/journal/format.hpp"
#include "engine/journaled.hpp"

#include <atomic>
#include <cstdio>

namespace ghost::engine::journal {

/// One host's journal file. Its functions only queue work: one thread writes, in order, and another syncs, so that a
/// slow sync holds up no write.
class Writer {
public:
    struct Start {
        std::filesystem::path show; ///< A real path.
        std::string base;
        std::vector<std::string> patches;
        Journaled::Summary now; ///< If given, its one patch stands for the patches.
    };

    /// `wake` is called from any thread when `done` or `error` has changed.
    explicit Writer(std::function<void()> wake) : wake_(std::move(wake)) {}
    ~Writer();

    /// Makes the file, or replaces it in one step.
    void start(Start start);
    void append(std::vector<std::string> patches);
    /// The journal of this name goes when the next `start` is on the disk, or with `remove`.
    void supersede(std::string name);
    void remove();
    void set_aside();
    /// Blocks until all that is queued is done.
    void wait() { writing_.wait(); }

    // These count the calls above.
    std::uint64_t queued() const { return queued_; }
    std::uint64_t done() const { return done_; }
    /// The size of the file after the last `start`.
    std::size_t start_bytes() const { return start_bytes_; }
    /// Why the file lacks edits, until a `start` succeeds. Empty if it does not.
    std::string error() const;

private:
    void queue(std::move_only_function<void()> work);
    void attempt(std::move_only_function<void()> work);
    void set_error(std::string error);
    void write_start(Start start);
    void erase_superseded();
    void sync_soon();

    std::function<void()> wake_;
    std::uint64_t queued_ = 0;
    std::atomic<std::uint64_t> done_ = 0;
    std::atomic<std::size_t> start_bytes_ = 0;

    mutable std::mutex mutex_; ///< Guards the next two.
    std::string error_;
    std::shared_ptr<std::FILE> unsynced_; ///< Set while a sync is queued.

    // The writing thread's.
    std::shared_ptr<std::FILE> file_;
    std::string name_;
    Encoder encoder_;
    std::vector<std::string> superseded_;

    Jobs syncing_{1};
    Jobs writing_{1};
};

} // namespace ghost::engine::journal
