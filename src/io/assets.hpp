#pragma once

#include "base/jobs.hpp"

#include <filesystem>
#include <map>
#include <memory>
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
        std::shared_ptr<void> content; ///< From the last load that worked.
        std::string error;             ///< From the last load.
        std::uint64_t loads = 0;       ///< Only the latest counts.
    };

    /// `arrived` is called, from any thread, when there is something for `poll`.
    explicit Assets(std::function<void()> arrived = [] {}) : arrived_(std::move(arrived)) {}

    /// Publishes the loads that have ended. True if any ticket may have changed.
    bool poll();

    /// Whether a load has yet to be published.
    bool pending() const { return unpublished_ != 0; }

    /// Blocks until `poll` can publish every load.
    void wait() { jobs_.wait(); }

    /// Loads a file again, if it is in use. Its content stays until the new is ready, and for good if that is broken.
    void reload(const std::filesystem::path& file);

    /// The files that tickets hold, and a number that changes when one is added.
    std::vector<std::string_view> files() const;
    std::uint64_t files_version() const { return opened_; }

    /// For Ticket.
    std::shared_ptr<Entry> open(const std::filesystem::path& file, Kind kind);

private:
    struct Arrival {
        std::weak_ptr<Entry> entry;
        Entry result;
    };

    void start(const std::filesystem::path& file, Kind kind, const std::shared_ptr<Entry>& entry);

    std::function<void()> arrived_;
    std::multimap<std::filesystem::path, std::pair<Kind, std::weak_ptr<Entry>>> entries_;
    std::size_t unpublished_ = 0;
    std::uint64_t opened_ = 0;
    std::mutex mutex_; ///< Guards `arrivals_`.
    std::vector<Arrival> arrivals_;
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
