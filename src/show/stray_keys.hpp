#pragma once

#include <string>
#include <string_view>
#include <vector>

/// Unknown keys are kept for other programs' sake, but some are plainly mistakes. These return a warning, or nothing.
namespace ghost::show {

std::string near_miss(std::string_view key, const std::vector<std::string_view>& known);

/// For a key beside "type" and "inputs".
std::string stray_node_key(std::string_view key, std::string_view value);

} // namespace ghost::show
