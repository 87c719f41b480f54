#pragma once

#include <string_view>

namespace ghost::nodes::lua {

/// About how many steps it takes to find the first match of a Lua pattern in a text, or all of them. It stops counting
/// soon after `most`. Lua's own matcher cannot be interrupted, and backtracks for as long as it takes.
double pattern_cost(std::string_view text, std::string_view pattern, bool all, double most);

} // namespace ghost::nodes::lua
