#pragma once

#include "graph/declarer.hpp"
#include "graph/spread.hpp"

#include <lua.hpp>

/// Between the elements on a pin and Lua's values. A spread is a list, and so is a vector, a colour or a matrix.
namespace ghost::nodes::lua {

void push_elements(lua_State* lua, const graph::DeclaredPin& pin, const graph::View& elements);

/// Appends the value on top of the stack, and pops it. Throws Error, with no place, if it does not fit the pin.
void pop_elements(lua_State* lua, const graph::DeclaredPin& pin, graph::Spread& elements);

} // namespace ghost::nodes::lua
