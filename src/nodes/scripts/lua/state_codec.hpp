#pragma once

#include "graph/spread.hpp"

#include <lua.hpp>

namespace ghost::nodes::lua {

/// Between a table of plain values and a node's state. Tables with equal contents give equal bytes, so a script whose
/// state stands still can sleep.
class StateCodec {
public:
    static constexpr std::size_t most_bytes = std::size_t{4} << 20;
    static constexpr int most_depth = 64;

    /// No bytes are an empty table.
    static void push(lua_State* lua, std::span<const std::byte> bytes);
    /// Appends the table on top of the stack, and pops it. Throws Error, with no place, if it cannot be kept.
    void pop(lua_State* lua, graph::Bytes& bytes);

private:
    /// A key and its value, by where they lie in the bytes.
    struct Member {
        std::size_t begin;
        std::size_t end;
    };

    void write(lua_State* lua, int type, graph::Bytes& bytes, int depth);
    void write_table(lua_State* lua, graph::Bytes& bytes, int depth);
    void sort_members(graph::Bytes& bytes, std::size_t first);

    std::vector<Member> members_; ///< Of the tables that are being written.
    graph::Bytes sorted_;
};

} // namespace ghost::nodes::lua
