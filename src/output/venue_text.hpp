#pragma once

#include <string>
#include <string_view>

/// Work on the checked JSON text of a venue, which keeps its order and its spellings.
namespace ghost::output {

constexpr std::string_view blank_venue = R"({"ghostlight_venue": 1, "outputs": {}, "fixtures": {}})";

/// A venue file's value, on one line.
std::string one_line(std::string_view file_text);

/// As it is saved: each setting of an output or a fixture on a line.
std::string saved_form(std::string_view value);

/// `base` with the changes of both sides. Throws Error, with the path alone, if both changed one value differently.
std::string merge(std::string_view base, std::string_view ours, std::string_view theirs, const std::string& path = "");

} // namespace ghost::output
