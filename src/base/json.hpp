#pragma once

#include <nlohmann/json_fwd.hpp>

#include <string>

namespace ghost {

/// For replies, reports and other small trees. Shows have a form of their own.
using Json = nlohmann::ordered_json;

/// On one line unless `indent` is given. Bytes that are not UTF-8, as in some paths, become U+FFFD.
std::string to_text(const Json& json, int indent = -1);

} // namespace ghost
