#include "nodes/scripts/lua/library.hpp"

#include "base/log.hpp"
#include "nodes/scripts/lua/machine.hpp"
#include "nodes/scripts/lua/pattern_cost.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace ghost::nodes::lua {
namespace {

/// The steps that a call of the library is about to take, from its arguments. What allocates as much as it works
/// needs none, since memory has its own budget.
using Cost = double (*)(lua_State*);

double number_or(lua_State* lua, int index, double fallback) {
    return lua_isnumber(lua, index) != 0 ? lua_tonumber(lua, index) : fallback;
}

/// Numbers become strings, as the function itself would make them.
std::string_view argument(lua_State* lua, int index) {
    lua_tolstring(lua, index, nullptr);
    return text_at(lua, index);
}

double size_of(std::string_view text) { return static_cast<double>(text.size()); }

/// A `__len` could give one answer here and another to the function.
double length(lua_State* lua) {
    if (luaL_getmetafield(lua, 1, "__len") != LUA_TNIL) {
        luaL_argerror(lua, 1, "a table with __len is not supported here");
    }
    return static_cast<double>(lua_rawlen(lua, 1));
}

/// Comparing strings takes as long as they are.
double sorting(lua_State* lua) {
    const double count = length(lua);
    const double steps = 6 * count * std::log2(count + 1);
    double longest = 0;
    if (lua_istable(lua, 1) && steps <= Machine::of(lua).steps_left()) {
        for (lua_Integer at = 1; at <= static_cast<lua_Integer>(count); ++at) {
            const bool is_text = lua_rawgeti(lua, 1, at) == LUA_TSTRING;
            longest = std::max(longest, is_text ? static_cast<double>(lua_rawlen(lua, -1)) : 0);
            lua_pop(lua, 1);
        }
    }
    return steps * (1 + (longest / 64));
}

double range(lua_State* lua, int first) { return number_or(lua, first + 1, length(lua)) - number_or(lua, first, 1); }

/// The text from a position such as `string.find` takes.
std::string_view from_position(lua_State* lua, int index) {
    const std::string_view text = argument(lua, 1);
    const double start = number_or(lua, index, 1);
    const double skipped = start < 0 ? size_of(text) + start : start - 1;
    return text.substr(skipped > 0 ? static_cast<std::size_t>(std::min(skipped, size_of(text))) : 0);
}

double matching(lua_State* lua, std::string_view text, std::string_view pattern, bool all) {
    return pattern_cost(text, pattern, all, Machine::of(lua).steps_left());
}

double finding(lua_State* lua) {
    const std::string_view text = from_position(lua, 3);
    const std::string_view pattern = argument(lua, 2);
    if (lua_toboolean(lua, 4) == 0) {
        return matching(lua, text, pattern, false);
    }
    double steps = 0;
    for (std::size_t at = 0; at < text.size() && steps <= Machine::of(lua).steps_left(); ++at) {
        steps += pattern.starts_with(text[at]) ? 1 + (size_of(pattern) / 32) : 1.0 / 16;
        if (text.substr(at).starts_with(pattern)) {
            break;
        }
    }
    return steps;
}

double iterating(lua_State* lua) {
    const std::string_view pattern = argument(lua, 2);
    luaL_argcheck(lua, !pattern.starts_with('^'), 2, "a ^ cannot anchor here; write %^ for the character");
    return matching(lua, from_position(lua, 3), pattern, true);
}

double substituting(lua_State* lua) {
    const std::string_view text = argument(lua, 1);
    // A replacement is read through for each match, even if it comes to nothing.
    return matching(lua, text, argument(lua, 2), true) +
           (size_of(text) * static_cast<double>(std::ranges::count(text_at(lua, 3), '%')));
}

double scanning(lua_State* lua) { return size_of(text_at(lua, 1)); }

/// A finaliser runs with the count of instructions switched off.
double refuse_finaliser(lua_State* lua) {
    if (lua_istable(lua, 2)) {
        lua_pushliteral(lua, "__gc");
        luaL_argcheck(lua, lua_rawget(lua, 2) == LUA_TNIL, 2, "__gc is not supported");
        lua_pop(lua, 1);
    }
    return 0;
}

struct Metered {
    const char* library;
    const char* name;
    Cost cost;
};

constexpr auto metered = std::to_array<Metered>({
    {"_G", "setmetatable", refuse_finaliser},
    {"_G", "tonumber", scanning},
    {"string", "find", finding},
    {"string", "match", [](lua_State* lua) { return matching(lua, from_position(lua, 3), argument(lua, 2), false); }},
    {"string", "gmatch", iterating},
    {"string", "gsub", substituting},
    {"string", "rep", [](lua_State* lua) { return number_or(lua, 2, 0); }},
    {"string", "byte", [](lua_State* lua) { return lua_gettop(lua) > 2 ? scanning(lua) / 4 : 0; }},
    {"string", "format", [](lua_State* lua) { return 50.0 * lua_gettop(lua) + scanning(lua); }},
    {"string", "pack", scanning},
    {"string", "packsize", scanning},
    {"string", "unpack", scanning},
    {"utf8", "len", scanning},
    {"utf8", "offset", [](lua_State* lua) { return std::min(scanning(lua), std::abs(number_or(lua, 2, 0))); }},
    {"utf8", "codepoint", [](lua_State* lua) { return lua_gettop(lua) > 2 ? scanning(lua) / 4 : 0; }},
    {"table", "concat", [](lua_State* lua) { return 4 * range(lua, 3); }},
    {"table", "unpack", [](lua_State* lua) { return range(lua, 2); }},
    {"table", "insert",
     [](lua_State* lua) { return lua_gettop(lua) > 2 ? 2 * (length(lua) - number_or(lua, 2, 0)) : 0; }},
    {"table", "remove",
     [](lua_State* lua) { return lua_gettop(lua) > 1 ? 2 * (length(lua) - number_or(lua, 2, 0)) : 0; }},
    {"table", "move", [](lua_State* lua) { return 2 * (number_or(lua, 3, 0) - number_or(lua, 2, 0)); }},
    {"table", "sort", sorting},
});

int call_metered(lua_State* lua) {
    Machine::of(lua).charge(lua, metered[lua_tointeger(lua, lua_upvalueindex(1))].cost(lua));
    return lua_tocfunction(lua, lua_upvalueindex(2))(lua);
}

/// SplitMix64 (Steele, Lea and Flood, 2014), whose whole state fits a node's.
std::uint64_t draw(lua_State* lua) {
    std::uint64_t bits = Machine::of(lua).random += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
}

int random(lua_State* lua) {
    const int given = lua_gettop(lua);
    if (given == 0) {
        lua_pushnumber(lua, static_cast<double>(draw(lua) >> 11) * 0x1p-53);
        return 1;
    }
    const lua_Integer low = given == 1 ? 1 : luaL_checkinteger(lua, 1);
    const lua_Integer high = luaL_checkinteger(lua, given == 1 ? 1 : 2);
    luaL_argcheck(lua, low <= high || (given == 1 && high == 0), given == 1 ? 1 : 2, "interval is empty");
    const std::uint64_t count = static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low) + 1;
    lua_pushinteger(lua, static_cast<lua_Integer>((count == 0 ? draw(lua) : draw(lua) % count) + low));
    return 1;
}

int seed_random(lua_State* lua) {
    if (!lua_isnoneornil(lua, 1)) {
        Machine::of(lua).random = std::bit_cast<std::uint64_t>(luaL_checknumber(lua, 1));
    }
    return 0;
}

int print(lua_State* lua) {
    constexpr double cost = 20'000; // So that no call can flood the log.
    Machine& machine = Machine::of(lua);
    machine.charge(lua, cost);
    const int given = lua_gettop(lua);
    lua_pushliteral(lua, "");
    for (int index = 1; index <= given; ++index) {
        lua_pushstring(lua, index == 1 ? "" : "\t");
        luaL_tolstring(lua, index, nullptr);
        lua_concat(lua, 3);
    }
    if (!machine.quiet) {
        log::info("{}{:.1000}", machine.position(lua), text_at(lua, -1));
    }
    return 0;
}

void replace(lua_State* lua, const char* library, const char* name, lua_CFunction function) {
    lua_getglobal(lua, library);
    function == nullptr ? lua_pushnil(lua) : lua_pushcfunction(lua, function);
    lua_setfield(lua, -2, name);
    lua_pop(lua, 1);
}

} // namespace

void open_library(lua_State* lua) {
    luaL_openselectedlibs(lua, LUA_GLIBK | LUA_COLIBK | LUA_MATHLIBK | LUA_STRLIBK | LUA_TABLIBK | LUA_UTF8LIBK, 0);
    for (const char* name : {"dofile", "loadfile", "load", "collectgarbage", "warn"}) {
        replace(lua, "_G", name, nullptr);
    }
    replace(lua, "string", "dump", nullptr);
    replace(lua, "_G", "print", print);
    replace(lua, "math", "random", random);
    replace(lua, "math", "randomseed", seed_random);
    for (lua_Integer index = 0; const Metered& function : metered) {
        lua_getglobal(lua, function.library);
        lua_pushinteger(lua, index++);
        lua_getfield(lua, -2, function.name);
        lua_pushcclosure(lua, call_metered, 2);
        lua_setfield(lua, -2, function.name);
        lua_pop(lua, 1);
    }
}

} // namespace ghost::nodes::lua
