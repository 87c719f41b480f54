#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace ghost {

/// The bytes of a regular file. Throws Error, naming the file, if it cannot be read or is over `limit` bytes.
/// The string has room for at least `padding` more bytes.
std::string read_file(const std::filesystem::path& file, std::size_t limit, std::size_t padding = 0);

enum class Durability : std::uint8_t {
    crash,     ///< Whole or untouched if the process dies. For what can be made again.
    power_cut, ///< Also if the machine does.
};

/// Replaces a file in one step. A symbolic link is followed, and the file keeps its permissions.
void write_file(const std::filesystem::path& file, std::string_view content, Durability durability);

/// The absolute path with its symbolic links followed, as far as it exists.
std::filesystem::path real_path(const std::filesystem::path& file);

/// Ghostlight's folder under XDG_CACHE_HOME. It may not exist yet.
std::filesystem::path cache_folder();
/// Likewise under XDG_STATE_HOME.
std::filesystem::path state_folder();

/// The running program's own file.
std::filesystem::path program_file();

} // namespace ghost
