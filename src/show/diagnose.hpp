#pragma once

#include "show/source.hpp"

namespace ghost::show {

constexpr std::string_view bare_backslash =
    R"(a backslash must be doubled in a string; in a Windows path, write \\ or /)";

/// Throws Unreadable for the first thing wrong in JSON text, in the words of someone who has seen the mistake before.
/// Returns if there is nothing. It is slow, and is for text that the real parser has turned down.
void diagnose(Source& source, std::uint32_t depth);

} // namespace ghost::show
