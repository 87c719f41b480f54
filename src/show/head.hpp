#pragma once

#include "show/contents.hpp"
#include "show/json_text.hpp"
#include "show/source.hpp"

namespace ghost::show {

/// Reads the version and the settings from the checked JSON `root` and its members. Throws Unreadable.
Head read_head(Source& source, std::string_view root, const std::vector<json::Member>& members);

/// Whether any key that Ghostlight knows has another value.
bool settings_differ(const Head& a, const Head& b);

} // namespace ghost::show
