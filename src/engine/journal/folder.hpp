#pragma once

#include <filesystem>
#include <string>
#include <vector>

/// The folder of journals. A host holds an exclusive lock on its own for as long as it lives, and no other is touched.
namespace ghost::engine::journal {

/// A journal's file is its name with one of these.
constexpr const char* interrupted_suffix = ".journal";
constexpr const char* aside_suffix = ".aside";
constexpr const char* draft_suffix = ".draft"; ///< Until it is whole.
constexpr const char* copy_suffix = ".json";   ///< The show with its edits, if they could not be applied.

/// A journal whose host has ended.
struct Left {
    std::string name;
    bool interrupted = false; ///< Otherwise it was set aside, and is recovered only on request.
    std::filesystem::file_time_type written;
};

std::filesystem::path folder();
std::filesystem::path path_of(std::string_view name, std::string_view suffix);

// `show` is a real path.

/// A name that no journal has had.
std::string new_name(const std::filesystem::path& show);
/// The interrupted first, and then the newest.
std::vector<Left> find_left(const std::filesystem::path& show);
/// Throws Error.
std::string read(std::string_view name);
void set_aside(std::string_view name);
void erase(std::string_view name);
/// Sets aside what was left of a show that has since been edited, and removes the oldest of what would pile up.
void tidy(const std::filesystem::path& show);

} // namespace ghost::engine::journal
