#pragma once

#include <lua.hpp>

#include <cstdint>
#include <map>
#include <string>

namespace ghost::nodes::lua {

/// A hash of each variable at the top of a script, by name: its globals, and the locals that its functions use. Only
/// the start of a large table counts.
using Variables = std::map<std::string, std::uint64_t>;

Variables survey_variables(lua_State* lua);

} // namespace ghost::nodes::lua
