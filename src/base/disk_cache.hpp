#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace ghost {

/// Results kept in a `folder` of the cache, shared between threads and processes. Trouble with the disk is only a miss.
class DiskCache {
public:
    /// Entries stored under another `version` are never found. The least recently used go to stay in `most_bytes`.
    DiskCache(const char* folder, std::uint64_t version, std::size_t most_bytes)
        : folder_(folder), version_(version), most_bytes_(most_bytes) {}

    std::optional<std::string> find(std::string_view request) const;
    void store(std::string_view request, std::string_view result);

private:
    std::filesystem::path file_for(std::string_view request) const;
    std::string checksum(std::string_view request, std::string_view result) const;

    const char* folder_;
    std::uint64_t version_;
    std::size_t most_bytes_;
    std::atomic<std::int64_t> room_ = 0; ///< Bytes that may be added before the folder is measured again.
};

} // namespace ghost
