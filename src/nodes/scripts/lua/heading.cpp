#include "nodes/scripts/lua/heading.hpp"

#include "base/nearest.hpp"
#include "nodes/scripts/lua/elements.hpp"
#include "nodes/scripts/lua/library.hpp"

#include <fmt/ranges.h>

#include <algorithm>

namespace ghost::nodes::lua {
namespace {

using graph::DeclaredPin;
using graph::Type;

constexpr double most_steps = 100e6;
constexpr double most_megabytes = 256;

/// The place of `typed` among the names.
std::size_t choose(std::string_view what, std::string_view typed, const std::vector<std::string_view>& names) {
    Nearest nearest(typed);
    std::ranges::for_each(names, [&](std::string_view name) { nearest.offer(name); });
    const auto found = std::ranges::find(names, typed);
    if (found == names.end()) {
        fail("{} \"{:.80}\" is not one of {}{}", what, typed, fmt::join(names, ", "), nearest.hint());
    }
    return found - names.begin();
}

/// Refuses any other keys in a table, which may be left out.
void check_keys(lua_State* lua, int table, const std::vector<std::string_view>& known) {
    if (lua_isnil(lua, table)) {
        return;
    }
    if (!lua_istable(lua, table)) {
        fail("expected a table of {}, not a {}", fmt::join(known, ", "), luaL_typename(lua, table));
    }
    for (lua_pushnil(lua); lua_next(lua, table) != 0; lua_pop(lua, 1)) {
        choose("the option", text_at(lua, -2), known);
    }
}

/// Pushes it, if it is there.
bool push_option(lua_State* lua, int table, const char* name) {
    lua_pushstring(lua, name);
    return lua_istable(lua, table) && lua_rawget(lua, table) != LUA_TNIL;
}

/// An option, read as the value of an output like `like`. Empty if it is not there.
graph::Spread option(lua_State* lua, int table, const char* name, Type type, bool single = true) {
    graph::Spread elements(graph::width(type), type == Type::string);
    const int top = lua_gettop(lua);
    try {
        if (push_option(lua, table, name)) {
            pop_elements(lua, {.type = type, .single = single}, elements);
        }
    } catch (const Error& error) {
        fail("{}: {}", name, error.what());
    }
    lua_settop(lua, top);
    return elements;
}

double number_option(lua_State* lua, int table, const char* name, double fallback, Type type = Type::number) {
    const graph::Spread given = option(lua, table, name, type);
    return given.view().count == 0 ? fallback : given.view().words[0];
}

std::string text_option(lua_State* lua, int table, const char* name) {
    const graph::Spread given = option(lua, table, name, Type::string);
    return std::string(given.view().count == 0 ? "" : given.view().string(0));
}

constexpr int options = 3; ///< The argument of `input` and `output`.

DeclaredPin read_pin(lua_State* lua, const std::vector<DeclaredPin>& earlier) {
    DeclaredPin pin{.name = std::string(text_at(lua, 1))};
    if (pin.name.empty() || pin.name.contains('.')) {
        fail("a pin needs a name, with no dot in it");
    }
    if (std::ranges::contains(earlier, pin.name, &DeclaredPin::name)) {
        fail("\"{}\" is declared twice", pin.name);
    }
    std::vector<std::string_view> types;
    while (types.size() <= std::to_underlying(Type::string)) {
        types.push_back(graph::name(static_cast<Type>(types.size())));
    }
    pin.type = lua_isnil(lua, 2) ? Type::number : static_cast<Type>(choose("the type", text_at(lua, 2), types));
    pin.note = text_option(lua, options, "doc");
    pin.single = number_option(lua, options, "spread", 0, Type::boolean) == 0;
    return pin;
}

void read_default(lua_State* lua, DeclaredPin& pin) {
    if (pin.type == Type::choice) {
        const graph::Spread choices = option(lua, options, "choices", Type::string, false);
        for (std::size_t index = 0; index < choices.view().count; ++index) {
            pin.choices.emplace_back(choices.view().string(index));
        }
        if (pin.choices.empty()) {
            fail(R"(an enum needs its choices, as in {{choices = {{"up", "down"}}}})");
        }
        const std::string chosen = text_option(lua, options, "default");
        pin.value[0] =
            chosen.empty() ? 0 : static_cast<double>(choose("the default", chosen, {std::from_range, pin.choices}));
    } else if (pin.type == Type::string) {
        pin.text = text_option(lua, options, "default");
    } else if (const graph::Spread given = option(lua, options, "default", pin.type); given.view().count == 0) {
        pin.value.fill(pin.type == Type::color ? 1 : 0);
    } else if (pin.type == Type::matrix) {
        fail("a matrix's default is always the identity");
    } else {
        std::copy_n(given.view().words, graph::width(pin.type), pin.value.begin());
    }
}

void add_input(lua_State* lua, Heading& heading) {
    check_keys(lua, options, {"default", "min", "max", "choices", "spread", "doc"});
    DeclaredPin pin = read_pin(lua, heading.declaration.inputs);
    if (pin.name == "file") {
        fail("\"file\" is the node's own input");
    }
    read_default(lua, pin);
    pin.low = number_option(lua, options, "min", pin.low);
    pin.high = number_option(lua, options, "max", pin.high);
    heading.declaration.inputs.push_back(std::move(pin));
}

void add_output(lua_State* lua, Heading& heading) {
    check_keys(lua, options, {"spread", "doc"});
    if (heading.declaration.outputs.emplace_back(read_pin(lua, heading.declaration.outputs)).type == Type::choice) {
        fail("an output cannot be an enum; a string or an integer can be wired to one");
    }
}

/// Loading happens once and off the frame thread, so it may take all the steps that a call could ever have.
void allow_loading(Machine& machine, const Heading& heading) { machine.allow({most_steps, heading.budget.bytes}); }

void set_budget(lua_State* lua, Heading& heading) {
    check_keys(lua, 1, {"steps", "megabytes"});
    Budget& budget = heading.budget;
    const double megabytes = number_option(lua, 1, "megabytes", budget.bytes / (1 << 20));
    budget = {number_option(lua, 1, "steps", budget.steps), megabytes * (1 << 20)};
    if (const bool sound =
            budget.steps >= 1e4 && budget.steps <= most_steps && megabytes >= 1 && megabytes <= most_megabytes;
        !sound) {
        fail("a budget has from 10000 to {:.0f} steps, and from 1 to {} megabytes", most_steps, most_megabytes);
    }
    if (!std::exchange(heading.budgeted, true)) {
        allow_loading(Machine::of(lua), heading);
    }
}

/// The heading of the file that this thread is running, if it is.
thread_local Heading* loading = nullptr;

template <void (*Declare)(lua_State*, Heading&)>
int declare(lua_State* lua) {
    try {
        if (loading == nullptr) {
            fail("pins and budgets are declared at the top of the file, not in run");
        }
        lua_settop(lua, options);
        Declare(lua, *loading);
        if (loading->declaration.inputs.size() + loading->declaration.outputs.size() >
            2 * graph::Declaration::most_inputs) {
            fail("there are too many pins");
        }
    } catch (const Overrun&) {
        throw;
    } catch (const Error& error) {
        fail("{}{}", Machine::of(lua).position(lua), error.what());
    }
    return 0;
}

} // namespace

Heading run_file(Machine& machine, std::string_view text) {
    Heading heading;
    lua_register(machine.lua(), "input", declare<add_input>);
    lua_register(machine.lua(), "output", declare<add_output>);
    lua_register(machine.lua(), "budget", declare<set_budget>);
    text.remove_prefix(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
    text.remove_prefix(text.starts_with("#!") ? std::min(text.find('\n'), text.size()) : 0);
    allow_loading(machine, heading);
    machine.compile(text);
    const std::unique_ptr<Heading, void (*)(Heading*)> marked(loading = &heading, [](Heading*) { loading = nullptr; });
    machine.call(0, 0);
    return heading;
}

} // namespace ghost::nodes::lua
