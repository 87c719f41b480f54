#include "nodes/scripts/lua/state_codec.hpp"

#include "base/error.hpp"
#include "nodes/scripts/lua/library.hpp"

#include <algorithm>
#include <cstring>

namespace ghost::nodes::lua {
namespace {

enum class Tag : std::uint8_t { no, yes, integer, number, string, table };

/// A table's list comes first, and then its other keys and values.
struct TableHead {
    std::uint32_t listed;
    std::uint32_t others;
};

void put(graph::Bytes& bytes, const auto&... values) {
    (bytes.append_range(std::as_bytes(std::span(&values, 1))), ...);
}

template <typename T>
T take(const std::byte*& at) {
    T value;
    std::memcpy(&value, at, sizeof value);
    at += sizeof value;
    return value;
}

void read(lua_State* lua, const std::byte*& at) {
    switch (const Tag tag = take<Tag>(at)) {
    case Tag::no:
    case Tag::yes:
        lua_pushboolean(lua, tag == Tag::yes ? 1 : 0);
        break;
    case Tag::integer:
        lua_pushinteger(lua, take<lua_Integer>(at));
        break;
    case Tag::number:
        lua_pushnumber(lua, take<double>(at));
        break;
    case Tag::string: {
        const auto size = take<std::uint32_t>(at);
        lua_pushlstring(lua, reinterpret_cast<const char*>(at), size);
        at += size;
        break;
    }
    case Tag::table:
        const auto head = take<TableHead>(at);
        lua_checkstack(lua, 4);
        lua_createtable(lua, static_cast<int>(head.listed), static_cast<int>(head.others));
        for (std::uint32_t index = 1; index <= head.listed; ++index) {
            read(lua, at);
            lua_rawseti(lua, -2, index);
        }
        for (std::uint32_t index = 0; index < head.others; ++index) {
            read(lua, at);
            read(lua, at);
            lua_rawset(lua, -3);
        }
    }
}

} // namespace

void StateCodec::push(lua_State* lua, std::span<const std::byte> bytes) {
    const std::byte* at = bytes.data();
    bytes.empty() ? lua_newtable(lua) : read(lua, at);
}

void StateCodec::pop(lua_State* lua, graph::Bytes& bytes) {
    members_.clear();
    write(lua, LUA_TTABLE, bytes, 0);
}

void StateCodec::write(lua_State* lua, int type, graph::Bytes& bytes, int depth) {
    if (type == LUA_TNUMBER) {
        lua_isinteger(lua, -1) != 0 ? put(bytes, Tag::integer, lua_tointeger(lua, -1))
                                    : put(bytes, Tag::number, lua_tonumber(lua, -1));
    } else if (type == LUA_TBOOLEAN) {
        put(bytes, lua_toboolean(lua, -1) != 0 ? Tag::yes : Tag::no);
    } else if (type == LUA_TSTRING) {
        const std::string_view text = text_at(lua, -1).substr(0, most_bytes);
        put(bytes, Tag::string, static_cast<std::uint32_t>(text.size()));
        bytes.append_range(std::as_bytes(std::span(text)));
    } else if (type == LUA_TTABLE) {
        write_table(lua, bytes, depth + 1);
    } else {
        fail("the state cannot keep a {}, only booleans, numbers, strings and tables", lua_typename(lua, type));
    }
    if (bytes.size() > most_bytes) {
        fail("the state is over the limit of {} MB", most_bytes >> 20);
    }
    lua_pop(lua, 1);
}

void StateCodec::write_table(lua_State* lua, graph::Bytes& bytes, int depth) {
    if (depth > most_depth) {
        fail("a table in the state contains itself, or they nest deeper than the limit of {}", most_depth);
    }
    if (lua_getmetatable(lua, -1) != 0) {
        fail("the state cannot keep a table's metatable");
    }
    lua_checkstack(lua, 4);
    TableHead head{};
    put(bytes, Tag::table, head);
    const std::size_t head_at = bytes.size() - sizeof head;
    for (int type = 0; (type = lua_rawgeti(lua, -1, head.listed + 1)) != LUA_TNIL; ++head.listed) {
        write(lua, type, bytes, depth);
    }
    const std::size_t first = members_.size();
    while (lua_next(lua, -2) != 0) { // From the nil that ended the list.
        if (lua_isinteger(lua, -2) != 0 && lua_tointeger(lua, -2) >= 1 && lua_tointeger(lua, -2) <= head.listed) {
            lua_pop(lua, 1);
            continue;
        }
        if (lua_istable(lua, -2)) {
            fail("the state cannot keep a table as a key");
        }
        const std::size_t begin = bytes.size();
        lua_pushvalue(lua, -2);
        write(lua, lua_type(lua, -1), bytes, depth);
        write(lua, lua_type(lua, -1), bytes, depth);
        members_.emplace_back(begin, bytes.size());
        ++head.others;
    }
    std::memcpy(&bytes[head_at], &head, sizeof head);
    sort_members(bytes, first);
    members_.resize(first);
}

void StateCodec::sort_members(graph::Bytes& bytes, std::size_t first) {
    const std::span members = std::span(members_).subspan(first);
    if (members.size() < 2) {
        return;
    }
    const std::size_t begin = members[0].begin;
    const auto text = [&](const Member& member) {
        return std::string_view(reinterpret_cast<const char*>(&bytes[member.begin]), member.end - member.begin);
    };
    std::ranges::sort(members, {}, text);
    sorted_.clear();
    for (const Member& member : members) {
        sorted_.append_range(std::as_bytes(std::span(text(member))));
    }
    std::ranges::copy(sorted_, &bytes[begin]);
}

} // namespace ghost::nodes::lua
