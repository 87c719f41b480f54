#pragma once

#include <harfbuzz/hb.h>

#include <string_view>

/// What setting text needs to know of Unicode.
namespace ghost::image::text {

hb_script_t script_of(char32_t character);
/// Whether its letters join, so that they cannot be spaced out.
bool is_cursive(hb_script_t script);
/// Whether it needs no glyph, as joiners and selectors do not.
bool is_invisible(char32_t character);
/// Whether a line may end at it, and then leaves it out.
bool is_space(char32_t character);

/// How many characters at the start make one to a reader: a letter with its marks, a flag, or a joined emoji.
std::size_t cluster_length(std::u32string_view text);
/// Whether a cluster is to be a colour picture (UTS #51).
bool is_emoji(std::u32string_view cluster);
/// Whether a line may end between two clusters, given by their first characters. It is the core of UAX #14: spaces,
/// hyphens, ideographs, and the punctuation that may not start or end a line.
bool may_break(char32_t before, char32_t after);

} // namespace ghost::image::text
