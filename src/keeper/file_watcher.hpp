#pragma once

#include "base/descriptor.hpp"

#include <filesystem>
#include <map>
#include <set>
#include <vector>

namespace ghost::keeper {

/// Learns from the system when files have been written, however their editors save them, and also when they or their
/// folders come to exist or their symbolic links are redirected.
class FileWatcher {
public:
    FileWatcher();

    /// Readable when there may be changes.
    int descriptor() const { return events_.get(); }

    /// Replaces the files that are watched. The paths are absolute.
    void watch(std::vector<std::filesystem::path> files);

    /// The files, as `watch` was given them, that have changed since the last call and exist. It never blocks.
    std::set<std::filesystem::path> take_changes();

private:
    /// The watch on a folder: for the folder itself if the flag is set, and otherwise for the names in it.
    using Folders = std::map<std::pair<std::filesystem::path, bool>, int>;

    void place_watches();
    /// Watches for any step of `path` to change.
    void watch_path(const std::filesystem::path& path, std::size_t file, Folders& folders);

    Descriptor events_;
    std::vector<std::filesystem::path> files_;
    std::multimap<std::pair<int, std::string>, std::size_t> names_; ///< From a folder's watch and a name, to a file.
    bool warned_ = false;
};

} // namespace ghost::keeper
