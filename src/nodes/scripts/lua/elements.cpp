#include "nodes/scripts/lua/elements.hpp"

#include "base/error.hpp"
#include "graph/element.hpp"
#include "nodes/scripts/lua/library.hpp"

#include <fmt/format.h>

#include <cmath>

namespace ghost::nodes::lua {
namespace {

using graph::Type;

/// Elements are read so many at a time, and popped together.
constexpr std::size_t batch = 256;

void push_numbers(lua_State* lua, const double* numbers, std::uint32_t count) {
    lua_createtable(lua, static_cast<int>(count), 0);
    for (std::uint32_t index = 0; index < count; ++index) {
        lua_pushnumber(lua, numbers[index]);
        lua_rawseti(lua, -2, index + 1);
    }
}

void push_element(lua_State* lua, const graph::DeclaredPin& pin, const graph::View& elements, std::size_t index) {
    const double* words = elements.element(index);
    if (pin.type == Type::number) {
        lua_pushnumber(lua, *words);
    } else if (pin.type == Type::integer) {
        lua_pushinteger(lua, graph::to_integer(*words));
    } else if (pin.type == Type::boolean || pin.type == Type::trigger) {
        lua_pushboolean(lua, *words != 0 ? 1 : 0);
    } else if (pin.type == Type::choice || pin.type == Type::string) {
        const std::string_view text =
            pin.type == Type::string ? elements.string(index) : pin.choices[static_cast<std::size_t>(*words)];
        lua_pushlstring(lua, text.data(), text.size());
    } else {
        push_numbers(lua, words, elements.width);
    }
}

[[noreturn]] void refuse(lua_State* lua, std::string_view expected) {
    fail("expected {}, not {}", expected,
         lua_istable(lua, -1) ? fmt::format("a list of {}", lua_rawlen(lua, -1))
                              : fmt::format("{}{}", lua_isnil(lua, -1) ? "" : "a ", luaL_typename(lua, -1)));
}

/// Reads the first `count` values of the list on top of the stack.
void read_numbers(lua_State* lua, double* numbers, std::size_t count) {
    const int list = lua_gettop(lua);
    lua_checkstack(lua, static_cast<int>(std::min(count, batch)));
    for (std::size_t index = 0; index < count; ++index) {
        if (lua_rawgeti(lua, list, static_cast<lua_Integer>(index) + 1) != LUA_TNUMBER) {
            refuse(lua, fmt::format("a number as element {}", index + 1));
        }
        numbers[index] = lua_tonumber(lua, -1);
        if (index % batch == batch - 1) {
            lua_settop(lua, list);
        }
    }
    lua_settop(lua, list);
}

/// `found` is the Lua type of the value on top of the stack.
void read_element(lua_State* lua, int found, Type type, graph::Spread& elements) {
    if (type == Type::string) {
        if (lua_tolstring(lua, -1, nullptr) == nullptr) {
            refuse(lua, "a string");
        }
        elements.append(text_at(lua, -1));
    } else if (type == Type::boolean || type == Type::trigger) {
        if (found != LUA_TNIL && found != LUA_TBOOLEAN && found != LUA_TNUMBER) {
            refuse(lua, "true or false");
        }
        *elements.append() = (found == LUA_TNUMBER ? lua_tonumber(lua, -1) != 0 : lua_toboolean(lua, -1) != 0) ? 1 : 0;
    } else if (graph::is_scalar(type)) {
        if (found != LUA_TNUMBER) {
            refuse(lua, "a number");
        }
        const double number = lua_tonumber(lua, -1);
        *elements.append() =
            type == Type::integer ? static_cast<double>(graph::to_integer(std::floor(number))) : number;
    } else {
        const std::size_t given = found == LUA_TTABLE ? lua_rawlen(lua, -1) : 0;
        if (given != graph::width(type) && (type != Type::color || given != 3)) {
            refuse(lua, fmt::format("a list of {} numbers", graph::width(type)));
        }
        double* words = elements.append();
        words[graph::width(type) - 1] = 1;
        read_numbers(lua, words, given);
    }
}

} // namespace

void push_elements(lua_State* lua, const graph::DeclaredPin& pin, const graph::View& elements) {
    if (pin.single) {
        push_element(lua, pin, elements, 0);
    } else if (pin.type == Type::number) {
        push_numbers(lua, elements.words, elements.count);
    } else {
        lua_createtable(lua, static_cast<int>(elements.count), 0);
        for (std::uint32_t index = 0; index < elements.count; ++index) {
            push_element(lua, pin, elements, index);
            lua_rawseti(lua, -2, index + 1);
        }
    }
}

void pop_elements(lua_State* lua, const graph::DeclaredPin& pin, graph::Spread& elements) {
    const int found = lua_type(lua, -1);
    if (pin.single) {
        read_element(lua, found, pin.type, elements);
    } else if (found != LUA_TTABLE) {
        refuse(lua, "a list");
    } else if (const std::size_t count = lua_rawlen(lua, -1); pin.type == Type::number) {
        read_numbers(lua, elements.resize(count), count);
    } else {
        for (std::size_t index = 1; index <= count; ++index) {
            read_element(lua, lua_rawgeti(lua, -1, static_cast<lua_Integer>(index)), pin.type, elements);
            lua_pop(lua, 1);
        }
    }
    lua_pop(lua, 1);
}

} // namespace ghost::nodes::lua
