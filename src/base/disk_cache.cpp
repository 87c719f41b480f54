#include "base/disk_cache.hpp"

#include "base/files.hpp"
#include "base/hash.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <vector>

namespace ghost {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t checksum_bytes = 16;

/// Removes the least recently used files until the rest fit. Another process may be doing the same.
void trim(const fs::path& folder, std::size_t most_bytes) {
    struct Entry {
        fs::file_time_type used;
        std::uintmax_t bytes;
        fs::path file;
    };
    std::vector<Entry> entries;
    std::error_code gone;
    for (const fs::path& file : fs::directory_iterator(folder)) {
        Entry entry{fs::last_write_time(file, gone), fs::file_size(file, gone), file};
        if (!gone) {
            entries.push_back(std::move(entry));
        }
    }
    std::ranges::sort(entries, std::greater{}, &Entry::used);
    std::uintmax_t total = 0;
    for (const Entry& entry : entries) {
        total += entry.bytes;
        if (total > most_bytes) {
            fs::remove(entry.file, gone);
        }
    }
}

} // namespace

std::optional<std::string> DiskCache::find(std::string_view request) const try {
    const fs::path file = file_for(request);
    const std::string entry = read_file(file, most_bytes_);
    std::string result = entry.substr(std::min(entry.size(), checksum_bytes));
    if (!entry.starts_with(checksum(request, result))) {
        return std::nullopt;
    }
    utimensat(AT_FDCWD, file.c_str(), nullptr, 0);
    return result;
} catch (const std::runtime_error&) {
    return std::nullopt;
}

void DiskCache::store(std::string_view request, std::string_view result) try {
    const fs::path file = file_for(request);
    const std::string entry = checksum(request, result).append(result);
    fs::create_directories(file.parent_path());
    write_file(file, entry, Durability::crash);
    room_ -= std::ssize(entry);
    if (room_ < 0) {
        const std::size_t slack = most_bytes_ / 8;
        room_ = static_cast<std::int64_t>(slack);
        trim(file.parent_path(), most_bytes_ - slack);
    }
} catch (const std::runtime_error&) {
    return; // It will be worked out again next time.
}

fs::path DiskCache::file_for(std::string_view request) const {
    return cache_folder() / folder_ / fmt::format("{:016x}", hash(request, version_));
}

/// Covers the request under a second seed, so that two requests with one file name are told apart too.
std::string DiskCache::checksum(std::string_view request, std::string_view result) const {
    return fmt::format("{:0{}x}", hash(result, hash(request, ~version_)), checksum_bytes);
}

} // namespace ghost
