#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace ghost::engine {

/// The JSON Pointer of something that two diffs from one show both change, or nothing if both can be applied.
/// An input's value counts as one thing, as does a setting.
std::optional<std::string> overlap(std::string_view ours, std::string_view theirs);

} // namespace ghost::engine
