#pragma once

#include "base/jobs.hpp"

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace ghost::io {

/// Loads files in the background, each once however many tickets name it. Every call is for the frame thread, and
/// only `wait` blocks. What tickets show changes in `poll` alone.
class Assets {
public:
    /// A kind of asset is the function that loads it. It runs on any thread, and throws if the file is bad.
    using Kind = std::shared_ptr<void> (*)(const std::filesystem::path&);

    /// One file as one kind. It lives as long as a ticket holds it.
    struct Entry {
        std::shared_ptr<void> content;  ///< From the last load that worked.
        std::string error;              ///< From the last load.
        std::uint64_t loads = 0;        ///< How many have started.
        std::vector<std::string> needs; ///< Further files, a change to which loads it again.
        bool unwatched = false;         ///< Some of those may have changed before anything watched them.
        std::function<void(const std::shared_ptr<Entry>&)> start; ///< Starts one load, and does not block.
    };

    /// What a load has to tell. Whatever is absent stays as it was.
    struct News {
        std::shared_ptr<void> content;
        std::optional<std::string> error;
        std::optional<std::vector<std::string>> needs;
        std::size_t ended = 1;                  ///< How many loads end with this.
        std::optional<std::uint64_t> if_latest; ///< It counts only if no load has started after this one.
    };

    /// `arrived` is called, from any thread, when there is something for `poll`.
    explicit Assets(std::function<void()> arrived = [] {}) : arrived_(std::move(arrived)) {}

    /// Publishes the loads that have ended. True if any ticket may have changed.
    bool poll();

    /// Whether a load has yet to be published.
    bool pending() const { return unpublished_ != 0; }

    /// Blocks until `poll` can publish every load.
    void wait();

    /// Loads a file again, if it is in use. Its content stays until the new is ready, and for good if that is broken.
    void reload(const std::filesystem::path& file);
    /// Says that `files` are being watched from now on.
    void watched();

    /// The files that are held or needed, and a number that changes when one is added.
    std::vector<std::string_view> files() const;
    std::uint64_t files_version() const { return opened_; }

    /// For Ticket.
    std::shared_ptr<Entry> open(const std::filesystem::path& file, Kind kind);

    /// For what is worked out rather than read, in the background like any load. Those with one key share it.
    std::shared_ptr<Entry> make(std::uint64_t key, std::function<std::shared_ptr<void>()> work);

    /// For a kind that runs its own loads, and is known by an address. `start` is kept only if the entry is new.
    std::shared_ptr<Entry> open(const std::filesystem::path& file, const void* kind, decltype(Entry::start) start);
    /// From any thread. Every load that starts must end here. The entry must not be locked on that thread.
    void deliver(std::weak_ptr<Entry> entry, News news);

private:
    void start(const std::shared_ptr<Entry>& entry);
    /// An Entry::start that gives `load` to a thread of ours.
    decltype(Entry::start) starter(std::function<News()> load);
    void publish(Entry& entry, News news);

    std::function<void()> arrived_;
    std::multimap<std::filesystem::path, std::pair<const void*, std::weak_ptr<Entry>>> entries_;
    std::size_t unpublished_ = 0;
    std::uint64_t opened_ = 0;
    std::mutex mutex_; ///< Guards the next two.
    std::vector<std::pair<std::weak_ptr<Entry>, News>> arrivals_;
    std::size_t ended_ = 0; ///< Of the unpublished loads.
    std::condition_variable delivered_;
    Jobs jobs_; ///< Last, so that no job outlives the rest.
};

/// A node's hold on a file, which `Load` reads: `Ticket<read_png>`. It may outlive the Assets.
template <auto Load>
class Ticket {
public:
    using Content = std::invoke_result_t<decltype(Load), const std::filesystem::path&>;

    /// Names the file and returns what to show: its content, or while it is pending or broken the content shown
    /// before. Null if there is none, or if `file` is empty. Naming the same file again costs a comparison.
    ///
    /// Tickets for one file share the content, which is destroyed on the frame thread once it has been returned.
    Content* request(Assets& assets, std::string_view file) {
        if (file != file_) {
            entry_ = file.empty() ? nullptr : assets.open(file, load);
            file_ = file;
        }
        if (!entry_) {
            shown_ = nullptr;
        } else if (entry_->content && (entry_->error.empty() || !shown_)) {
            shown_ = entry_->content;
        }
        return static_cast<Content*>(shown_.get());
    }

    bool pending() const { return entry_ && !entry_->content && entry_->error.empty(); }

    /// Why the file could not be loaded, with its path. Empty unless that is so.
    std::string_view error() const { return entry_ ? entry_->error : std::string_view(); }

private:
    static std::shared_ptr<void> load(const std::filesystem::path& file) {
        return std::make_shared<Content>(Load(file));
    }

    std::string file_;
    std::shared_ptr<Assets::Entry> entry_;
    std::shared_ptr<void> shown_;
};

} // namespace ghost::io
