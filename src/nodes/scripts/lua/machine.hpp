#pragma once

#include "base/error.hpp"
#include "base/time.hpp"
#include "nodes/scripts/lua/arena.hpp"

#include <lua.hpp>

#include <cstdint>
#include <string>

namespace ghost::nodes::lua {

struct Budget {
    double steps; ///< Instructions, and the like work in the library.
    double bytes;
};

/// A budget is spent.
class Overrun : public Error {
public:
    using Error::Error;
};

/// A Lua interpreter that runs within a budget, and starts every call from the same frozen memory.
///
/// So it never has to be left in order. Whatever must end a call is a C++ exception, which passes through Lua's frames
/// and past any `pcall`. Lua's own errors are long jumps: a C function that can meet one holds nothing with a
/// destructor. Running out of memory is not among them, so raw accesses need no protection.
class Machine {
public:
    /// `file` is for messages.
    explicit Machine(std::string file);
    Machine(const Machine&) = delete;
    Machine& operator=(const Machine&) = delete;

    static Machine& of(lua_State* lua) { return **static_cast<Machine**>(lua_getextraspace(lua)); }
    lua_State* lua() const { return lua_; }
    const std::string& file() const { return file_; }

    /// Leaves the text on the stack as a function. Throws Error.
    void compile(std::string_view text);
    /// As `lua_call`. Throws Error with the file and line.
    void call(int arguments, int results);

    /// What may be used from now on.
    void allow(const Budget& budget);
    void charge(lua_State* thread, double steps);
    double steps_left() const { return budget_.steps - steps_; }
    /// "file:line: " for where a thread is.
    std::string position(lua_State* thread) const;

    /// Stops the collector, whose work `rewind` does from now on.
    void freeze();
    /// Also lifts the budget, as far as the arena goes.
    void rewind();

    std::uint64_t random = 0; ///< The state of `math.random`.
    bool quiet = false;       ///< `print` does nothing.

private:
    static void* allocate(void* self, void* block, std::size_t old_size, std::size_t size);
    static void tick(lua_State* thread, lua_Debug*);
    void watch_time(lua_State* thread);
    [[noreturn]] void overrun_memory(lua_State* thread) const;
    [[noreturn]] void throw_top() const;

    std::string file_;
    Arena arena_;
    Budget budget_{};
    double steps_ = 0;
    std::size_t most_used_ = Arena::capacity;
    Clock::time_point next_look_;
    double began_ = 0; ///< The thread's processor time, in seconds, at the first look.
    lua_State* lua_;
};

} // namespace ghost::nodes::lua
