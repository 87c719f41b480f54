#include "nodes/scripts/lua/machine.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <limits>
#include <utility>

namespace ghost::nodes::lua {
namespace {

constexpr int steps_a_tick = 500;
/// A few instructions, such as comparing two long strings, are as slow as their operands are large. Only those can
/// make the mean step this long.
constexpr double most_seconds_a_step = 75e-9;

/// Lua cuts a long name short, so its messages get the file's name afterwards.
constexpr const char* chunk = "=script";
constexpr std::string_view chunk_prefix = "script:";
constexpr int handler_index = 1;

double processor_seconds() {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) + (static_cast<double>(time.tv_nsec) * 1e-9);
}

/// That of the innermost Lua function, or 0.
int current_line(lua_State* thread) {
    lua_Debug frame{};
    for (int level = 0; thread != nullptr && lua_getstack(thread, level, &frame) != 0; ++level) {
        if (lua_getinfo(thread, "l", &frame); frame.currentline > 0) {
            return frame.currentline;
        }
    }
    return 0;
}

/// Makes any error a text that starts with its place.
int place_error(lua_State* lua) {
    const char* message = luaL_tolstring(lua, 1, nullptr);
    if (!std::string_view(message).starts_with(chunk_prefix)) {
        lua_pushfstring(lua, "script:%d: %s", current_line(lua), message);
    }
    return 1;
}

} // namespace

Machine::Machine(std::string file) : file_(std::move(file)), lua_(lua_newstate(allocate, this, 0)) {
    *static_cast<Machine**>(lua_getextraspace(lua_)) = this;
    lua_pushcfunction(lua_, place_error);
    lua_sethook(lua_, tick, LUA_MASKCOUNT, steps_a_tick);
}

void Machine::compile(std::string_view text) {
    if (luaL_loadbufferx(lua_, text.data(), text.size(), chunk, "t") != LUA_OK) {
        throw_top();
    }
}

void Machine::call(int arguments, int results) {
    if (lua_pcall(lua_, arguments, results, handler_index) != LUA_OK) {
        throw_top();
    }
}

void Machine::throw_top() const {
    std::string_view message = lua_type(lua_, -1) == LUA_TSTRING ? lua_tostring(lua_, -1) : "an error with no text";
    const bool placed = message.starts_with(chunk_prefix);
    message.remove_prefix(placed ? chunk_prefix.size() : 0);
    fail("{}:{}{:.1000}", file_, placed ? "" : " ", message);
}

void Machine::allow(const Budget& budget) {
    budget_ = budget;
    steps_ = 0;
    next_look_ = {};
    began_ = std::numeric_limits<double>::infinity();
    most_used_ = std::min(arena_.used() + static_cast<std::size_t>(budget.bytes), Arena::capacity);
}

std::string Machine::position(lua_State* thread) const {
    const int line = current_line(thread);
    return line == 0 ? file_ + ": " : fmt::format("{}:{}: ", file_, line);
}

void Machine::charge(lua_State* thread, double steps) {
    steps_ += steps > 0 ? steps : 0;
    if (steps_ > budget_.steps) {
        throw Overrun(
            fmt::format("{}over the budget of {:.0f} steps; if that is meant, raise it with budget{{steps = N}}",
                        position(thread), budget_.steps));
    }
}

void Machine::tick(lua_State* thread, lua_Debug*) {
    Machine& self = of(thread);
    self.charge(thread, steps_a_tick);
    if (self.arena_.used() > self.most_used_) {
        self.overrun_memory(thread);
    }
    self.watch_time(thread);
}

void Machine::watch_time(lua_State* thread) {
    // Asking for processor time takes a system call, so it is not asked for in a short call, nor often in a long one.
    const Clock::time_point now = Clock::now();
    if (now < next_look_) {
        return;
    }
    if (std::exchange(next_look_, now + std::chrono::milliseconds(1)) == Clock::time_point()) {
        return;
    }
    const double seconds = processor_seconds();
    const double most = std::min(budget_.steps * most_seconds_a_step, 0.5);
    began_ = std::min(began_, seconds);
    if (seconds - began_ > most) {
        throw Overrun(fmt::format("{}over the budget of {:.3g} ms", position(thread), most * 1000));
    }
}

void Machine::overrun_memory(lua_State* thread) const {
    throw Overrun(fmt::format("{}over the budget of {:.4g} MB; if that is meant, raise it with budget{{megabytes = N}}",
                              position(thread), budget_.bytes / (1 << 20)));
}

void* Machine::allocate(void* self, void* block, std::size_t old_size, std::size_t size) {
    Machine& machine = *static_cast<Machine*>(self);
    if (size == 0) {
        return machine.arena_.resize(block, old_size, 0);
    }
    // A block that grows may be a stack, which cannot be asked for its line meanwhile. So it is let over the budget
    // once, and the next allocation or tick ends the call.
    const bool over = machine.arena_.used() > machine.most_used_;
    void* made = over ? nullptr : machine.arena_.resize(block, old_size, size);
    if (made == nullptr || (block == nullptr && machine.arena_.used() > machine.most_used_)) {
        machine.overrun_memory(block == nullptr ? machine.lua_ : nullptr);
    }
    if (block == nullptr &&
        old_size == LUA_TTHREAD) { // A coroutine counts by itself, and may end before its first tick.
        machine.steps_ += steps_a_tick;
    }
    return made;
}

void Machine::freeze() {
    lua_gc(lua_, LUA_GCCOLLECT);
    lua_gc(lua_, LUA_GCSTOP);
    lua_sethook(lua_, tick, LUA_MASKCOUNT, steps_a_tick);
    arena_.freeze();
}

void Machine::rewind() {
    arena_.rewind();
    most_used_ = Arena::capacity;
    budget_.bytes = Arena::capacity;
}

} // namespace ghost::nodes::lua
