#pragma once

#include <lua.hpp>

#include <string_view>

namespace ghost::nodes::lua {

/// Gives a Machine the part of Lua's library that touches nothing outside it, with its slow functions on the budget.
void open_library(lua_State* lua);

/// Empty unless the value is a string.
inline std::string_view text_at(lua_State* lua, int index) {
    std::size_t size = 0;
    const char* text = lua_type(lua, index) == LUA_TSTRING ? lua_tolstring(lua, index, &size) : "";
    return {text, size};
}

} // namespace ghost::nodes::lua
