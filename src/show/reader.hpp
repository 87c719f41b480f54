#pragma once

#include "show/contents.hpp"
#include "show/source.hpp"

/// All that runs simdjson. Each function throws Unreadable.
namespace ghost::show {

/// Text with room for this many more bytes is read without being copied.
constexpr std::size_t read_padding = 64;

Contents read_show(std::string text, std::string_view file, Origin origin);

/// One node as a patch left it. The entry owns its storage, and the node and its inputs are all on `line`.
Entry read_node(std::string_view name, std::string text, std::uint32_t line);

/// Checks that text, which must have `read_padding`, is JSON with no duplicate key and no more than `depth` levels.
/// Returns the value without the space around it.
std::string_view check_json(Source& source, std::uint32_t depth);

/// The characters of a checked JSON string.
std::string unescape(std::string_view string);

bool is_utf8(std::string_view text);

} // namespace ghost::show
