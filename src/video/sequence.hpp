#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace ghost::video {

/// The pictures that a name such as frame_%04d.png stands for.
struct Sequence {
    /// Whether the name has a place for a number, and is not that of a file.
    static bool is_pattern(const std::filesystem::path& path);

    explicit Sequence(const std::filesystem::path& pattern);

    std::vector<std::string> files; ///< By their numbers, which may start anywhere and have gaps.
    std::string next;               ///< The name that one more would have.
};

} // namespace ghost::video
