#include "base/files.hpp"
#include "base/log.hpp"
#include "keeper/file_watcher.hpp"

#include <sys/inotify.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <ranges>
#include <utility>

namespace ghost::keeper {

namespace fs = std::filesystem;

FileWatcher::FileWatcher() : events_(inotify_init1(IN_NONBLOCK | IN_CLOEXEC)) {}

void FileWatcher::watch(std::vector<fs::path> files) {
    if (files != files_) {
        files_ = std::move(files);
        place_watches();
    }
}

void FileWatcher::place_watches() {
    std::set<int> unused(std::from_range, names_ | std::views::keys | std::views::keys);
    names_.clear();
    Folders folders;
    for (std::size_t file = 0; file < files_.size(); ++file) {
        watch_path(files_[file], file, folders);
        if (const fs::path real = real_path(files_[file]); real != files_[file]) {
            watch_path(real, file, folders);
        }
    }
    for (const int kept : folders | std::views::values) {
        unused.erase(kept);
    }
    for (const int folder : unused) {
        inotify_rm_watch(events_.get(), folder);
    }
}

void FileWatcher::watch_path(const fs::path& path, std::size_t file, Folders& folders) {
    fs::path folder = path.root_path();
    for (const fs::path& name : path.relative_path()) {
        // A plain folder can tell of its own going, which spares hearing of all that happens beside it, as in /tmp.
        std::error_code unknown;
        const bool plain = fs::is_directory(fs::symlink_status(folder / name, unknown));
        const auto [watch, added] = folders.try_emplace({plain ? folder / name : folder, plain});
        if (added) {
            const std::uint32_t events =
                plain ? IN_MOVE_SELF | IN_DELETE_SELF : IN_CLOSE_WRITE | IN_MOVED_TO | IN_CREATE;
            watch->second =
                inotify_add_watch(events_.get(), watch->first.first.c_str(), events | IN_ONLYDIR | IN_MASK_ADD);
            if (watch->second < 0 && (errno == ENOSPC || !events_) && !std::exchange(warned_, true)) {
                log::warning("files will not reload when they change; raise fs.inotify.max_user_{}",
                             events_ ? "watches" : "instances");
            }
        }
        if (watch->second >= 0) {
            names_.emplace(std::pair(watch->second, plain ? "" : name.native()), file);
        }
        folder /= name;
    }
}

std::set<fs::path> FileWatcher::take_changes() {
    std::set<fs::path> changed;
    std::array<char, 16384> buffer; // NOLINT: written before read
    for (ssize_t size = 0; (size = read(events_.get(), buffer.data(), buffer.size())) > 0;) {
        inotify_event event{};
        for (std::size_t at = 0; std::cmp_less(at, size); at += sizeof event + event.len) {
            std::memcpy(&event, &buffer[at], sizeof event);
            if ((event.mask & IN_Q_OVERFLOW) != 0) {
                changed.insert_range(files_);
            }
            const auto [first, last] = names_.equal_range({event.wd, event.len == 0 ? "" : &buffer[at + sizeof event]});
            for (const std::size_t file : std::ranges::subrange(first, last) | std::views::values) {
                // A plain file that was just created is still being written, and closing it will tell.
                std::error_code unknown;
                const bool opening = event.mask == IN_CREATE && files_[file].filename() == first->first.second &&
                                     !fs::is_symlink(files_[file], unknown);
                if (!opening) {
                    changed.insert(files_[file]);
                }
            }
        }
    }
    if (!changed.empty()) {
        place_watches(); // A folder or a link on the way may be new.
    }
    std::erase_if(changed, [](const fs::path& file) {
        std::error_code unknown;
        return !fs::exists(file, unknown);
    });
    return changed;
}

} // namespace ghost::keeper
