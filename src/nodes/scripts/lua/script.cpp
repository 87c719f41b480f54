#include "nodes/scripts/lua/script.hpp"

#include "base/files.hpp"
#include "base/log.hpp"
#include "nodes/follower.hpp"
#include "nodes/scripts/lua/elements.hpp"
#include "nodes/scripts/lua/library.hpp"

#include <bit>
#include <cstring>
#include <ranges>

namespace ghost::nodes::lua {
namespace {

/// What lies on the frozen stack, above the Machine's own. The names of the inputs come last.
enum Slot : std::uint8_t { function = 2, inputs, clock, first_name };

/// A spread on an input brings this much budget with each element.
constexpr Budget for_an_element{.steps = 30, .bytes = 128};

void set_clock(lua_State* lua, const graph::Frame& frame) {
    for (const auto& [name, value] : {std::pair("seconds", frame.seconds), std::pair("delta", frame.delta),
                                      std::pair("beat", frame.beat), std::pair("beat_delta", frame.beat_delta),
                                      std::pair("phase", frame.phase()), std::pair("tempo", frame.tempo)}) {
        lua_pushnumber(lua, value);
        lua_setfield(lua, Slot::clock, name);
    }
    constexpr std::array sources{"system", "tap", "link", "mtc", "ltc", "midi"};
    lua_pushstring(lua, sources.at(std::to_underlying(frame.source)));
    lua_setfield(lua, Slot::clock, "source");
    lua_pushinteger(lua, frame.index);
    lua_setfield(lua, Slot::clock, "frame");
}

} // namespace

Script::Script(const std::filesystem::path& file) : machine_(file) {
    lua_State* lua = machine_.lua();
    open_library(lua);
    Heading heading = run_file(machine_, read_file(file, most_file_bytes));
    budget_ = heading.budget;
    first_random_ = machine_.random;

    lua_pushglobaltable(lua);
    lua_pushliteral(lua, "run");
    if (lua_rawget(lua, -2) != LUA_TFUNCTION) {
        fail("{}: a script needs a global function run(inputs, state, clock)", file.string());
    }
    lua_replace(lua, Slot::function);
    lua_Debug about{};
    lua_pushvalue(lua, Slot::function);
    lua_getinfo(lua, ">Su", &about);
    line_ = about.linedefined;
    heading.declaration.timed = about.nparams > 2 || about.isvararg != 0;
    pins = graph::seal(file, std::move(heading.declaration));

    lua_checkstack(lua, static_cast<int>(pins->inputs.size() + pins->outputs.size()) + (2 * LUA_MINSTACK));
    lua_createtable(lua, 0, static_cast<int>(pins->inputs.size()));
    lua_newtable(lua);
    set_clock(lua, {});
    for (const graph::DeclaredPin& pin : pins->inputs) {
        lua_pushlstring(lua, pin.name.data(), pin.name.size());
        lua_pushvalue(lua, -1);
        lua_pushboolean(lua, 0);
        lua_rawset(lua, Slot::inputs);
    }
    machine_.freeze();
    variables_ = survey_variables(lua);
}

void Script::run(graph::Context& context) {
    machine_.rewind();
    push_arguments(context);
    Budget budget = budget_;
    for (const auto& [pin, view] : std::views::zip(pins->inputs, declared_inputs(context))) {
        budget.steps += pin.single ? 0 : for_an_element.steps * view.count;
        budget.bytes += pin.single ? 0 : for_an_element.bytes * view.count;
    }
    machine_.quiet = context.held;
    machine_.allow(budget);
    machine_.call(pins->timed ? 3 : 2, static_cast<int>(pins->outputs.size()));
    take_results(context);
    if (!variables_.empty() && std::has_single_bit(++calls_)) { // Ever more seldom, so that it costs nothing.
        check_variables();
    }
}

// The state is that of `math.random`, and then the table.
void Script::push_arguments(const graph::Context& context) {
    lua_State* lua = machine_.lua();
    std::span<const std::byte> state = *context.state_bytes;
    machine_.random = first_random_ + context.key;
    if (!state.empty()) {
        std::memcpy(&machine_.random, state.data(), sizeof machine_.random);
        state = state.subspan(sizeof machine_.random);
    }
    for (int name = Slot::first_name;
         const auto& [pin, view] : std::views::zip(pins->inputs, declared_inputs(context))) {
        lua_pushvalue(lua, name++);
        push_elements(lua, pin, view);
        lua_rawset(lua, Slot::inputs);
    }
    StateCodec::push(lua, state);
    lua_pushvalue(lua, Slot::function);
    lua_pushvalue(lua, Slot::inputs);
    lua_pushvalue(lua, -3);
    if (pins->timed) {
        set_clock(lua, *context.frame);
        lua_pushvalue(lua, Slot::clock);
    }
}

void Script::take_results(graph::Context& context) {
    for (const auto& [pin, elements] : std::views::zip(pins->outputs, context.outputs) | std::views::reverse) {
        try {
            pop_elements(machine_.lua(), pin, elements);
        } catch (const Error& error) {
            fail("{}:{}: output \"{}\": {}", machine_.file(), line_, pin.name, error.what());
        }
    }
    try {
        context.state_bytes->assign_range(std::as_bytes(std::span(&machine_.random, 1)));
        codec_.pop(machine_.lua(), *context.state_bytes);
    } catch (const Error& error) {
        fail("{}:{}: {}", machine_.file(), line_, error.what());
    }
}

void Script::check_variables() {
    machine_.allow({.bytes = Arena::capacity});
    for (const auto& [name, value] : survey_variables(machine_.lua())) {
        if (const auto before = variables_.find(name); before == variables_.end() || before->second != value) {
            log::warning("{}:{}: run changes \"{}\", which is put back after every call; what should last belongs in "
                         "its state, and the rest in a local",
                         machine_.file(), line_, name);
            variables_.clear();
            return;
        }
    }
}

} // namespace ghost::nodes::lua
