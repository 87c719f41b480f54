#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ghost::editor {

enum class Ink : std::uint8_t { plain, keyword, type, call, number, string, comment, directive, punctuation };

struct Span {
    std::uint32_t start;
    std::uint32_t end;
    Ink ink;
};

/// For each line of WGSL, GLSL or Lua, the spans that cover it.
std::vector<std::vector<Span>> highlight(std::string_view text, bool is_lua);

struct Diagnostic {
    std::size_t line = 0; ///< From 1, or 0 if the message names none in that file.
    std::size_t column = 0;
    std::string message;
};

/// Takes apart a node's error, in which lines start with `PATH:LINE:COLUMN:`.
std::vector<Diagnostic> find_diagnostics(std::string_view error, std::string_view file_name);

} // namespace ghost::editor
