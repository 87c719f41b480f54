#include "nodes/scripts/lua/pattern_cost.hpp"
#include "scripting.hpp"
#include "support/eventually.hpp"

#include <lua.hpp>

#include <random>
#include <ranges>
#include <set>

namespace ghost::test {
namespace {

class Lua : public Scripting {
protected:
    /// Plays a node for each script, all at once, and expects each to fail with its text.
    void expect_failures(const std::vector<std::pair<std::string, std::string>>& cases) {
        std::string nodes;
        for (std::size_t index = 0; index < cases.size(); ++index) {
            folder.write(fmt::format("{}.lua", index), cases[index].first);
            nodes += fmt::format(R"({0}"{1}": {{"type": "script.lua", "inputs": {{"file": "{1}.lua"}}}})",
                                 index == 0 ? "" : ", ", index);
        }
        play(nodes);
        const Json now = status();
        std::vector<std::string> messages(cases.size());
        for (const Json& error : now["errors"]) {
            messages.at(std::stoi(error["node"].get<std::string>())) = error["message"];
        }
        for (std::size_t index = 0; index < cases.size(); ++index) {
            EXPECT_THAT(messages[index], testing::ContainsRegex(fmt::format("/{}\\.lua{}", index, cases[index].second)))
                << cases[index].first;
        }
        EXPECT_EQ(now["restarts"], 0);
    }
    static std::string in_run(std::string_view body) { return fmt::format("function run(i, s)\n{}\nend", body); }
};

TEST_F(Lua, EveryTypeGoesInAndOutSingleOrSpread) {
    const Json values = Json::parse(R"({"number": [0.5, -2], "integer": [3, 4], "boolean": [true, false],
        "vec2": [[1, 2], [3, 4]], "vec3": [[1, 2, 3], [4, 5, 6]], "vec4": [[1, 2, 3, 4], [5, 6, 7, 8]],
        "color": [[1, 0.5, 0, 0.25], [0, 0, 1, 1]], "string": ["é", ""],
        "matrix": [[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16]]})");
    script("\xEF\xBB\xBF#!/usr/bin/lua\r\n"
           R"(local names = {}
        for kind in ("number integer boolean vec2 vec3 vec4 color string matrix"):gmatch("%S+") do
            for name, spread in pairs{[kind] = false, [kind .. "s"] = true} do
                input(name, kind, {spread = spread}) output(name, kind, {spread = spread}) names[#names + 1] = name
            end
        end
        input("none", "number", {spread = true}) input("way", "enum", {choices = {"up", "down"}})
        input("go", "trigger") output("said", "string") output("went", "trigger")
        function run(inputs)
            local results = {}
            for index, name in ipairs(names) do results[index] = inputs[name] end
            table.insert(results, inputs.way .. #inputs.none .. math.type(inputs.integer))
            table.insert(results, inputs.go)
            return table.unpack(results)
        end)");
    std::string inputs = R"("none": [], "way": "down", "go": true)";
    for (const auto& [kind, value] : values.items()) {
        inputs += fmt::format(R"(, "{0}": {1}, "{0}s": {1})", kind, value.dump());
    }
    play(node(inputs));
    step();
    for (const auto& [kind, value] : values.items()) {
        EXPECT_EQ(pin("s." + kind), Json::array({value[0]}));
        EXPECT_EQ(pin("s." + kind + 's'), value);
    }
    EXPECT_EQ(first("s.said"), "down0integer");
    EXPECT_EQ(first("s.went"), true);
    step();
    EXPECT_EQ(first("s.went"), false);
}

TEST_F(Lua, StateAdvancesOnlyOnFramesThatRunAndSurvivesEverything) {
    const auto version = [&](int step, std::string_view tail = "") {
        script(fmt::format(R"(input("x") output("out") output("v{0}") function run(inputs, state)
            state.list = state.list or {{}}
            table.insert(state.list, {{step = {0}, [true] = "yes", [0.5] = false}})
            local sum = 0
            for _, item in ipairs(state.list) do sum = sum + item.step end
            return sum, 0 end {1})",
                           step, tail));
    };
    version(1);
    play(node() + ", " + node("", "other"));
    step(3);
    set("s", "x", 1);
    host->screenshot();
    host->patch(R"([{"op": "add", "path": "/nodes/m", "value": {"type": "math.add"}}])");
    step();
    EXPECT_EQ(first("s"), 4);
    version(10);
    ASSERT_TRUE(eventually([&] { return pins_of("s").contains("v10"); }));
    EXPECT_EQ(first("s"), 4);
    step();
    kill(status()["engine_pid"], SIGKILL);
    await_restarts(1);
    step();
    EXPECT_EQ(first("s"), 24);
    version(100, "\nend");
    await_text("errors", "s.lua:7:");
    step();
    EXPECT_EQ(first("s"), 34);
    EXPECT_EQ(first("other"), 34);
    version(10);
    await_none("errors");
}

TEST_F(Lua, AFailedCallKeepsTheOutputAndTheState) {
    script(R"(input("bad", "boolean") output("out") function run(inputs, state)
        state.n = (state.n or 0) + 1
        assert(not inputs.bad, "told to")
        return state.n end)");
    play(node());
    step(2);
    set("s", "bad", true);
    step(2);
    EXPECT_EQ(first("s"), 2);
    EXPECT_THAT(errors(), HasSubstr("s.lua:3: told to"));
    set("s", "bad", false);
    step();
    EXPECT_EQ(first("s"), 3);
    EXPECT_EQ(errors(), "[]");
}

TEST_F(Lua, SleepsUnlessItsStateMovesOrItTakesTheClock) {
    script(R"(input("x") output("out") function run(inputs, state) print("called")
        for index = 1, 40 do state["key" .. index] = {index, name = index} end
        return inputs.x end)");
    folder.write("t.lua", R"(output("out", "vec4")
        function run(_, _, clock) return {clock.seconds, clock.beat, clock.phase, clock.frame} end)");
    play(node() + R"(, "t": {"type": "script.lua", "inputs": {"file": "t.lua"}})");
    step(46);
    EXPECT_EQ(first("t"), Json::parse("[0.75, 1.5, 0.5, 45]"));
    call("quit");
    host->wait_for_exit();
    EXPECT_EQ(std::ranges::count(host->log(), '\n'), 2) << host->log(); // One call makes the state, and one keeps it.
}

TEST_F(Lua, RendersTheSameOnEveryRun) {
    script(R"(output("out", "string") function run()
        local keyed, order = {}, {}
        for index = 1, 50 do keyed[{}] = index keyed["key" .. index] = -index end
        for _, index in pairs(keyed) do order[#order + 1] = index end
        local said = table.concat(order, " ") .. " " .. math.random() .. " " .. math.random(1000000)
        print(said) return said end)");
    write_show(node() + ", " + node("", "t"));
    const Finished once = run({"render", "show.json", "--frames", "3"});
    const Finished again = run({"render", "show.json", "--frames", "3"});
    const auto said = [](const Finished& finished) {
        std::set<std::string> lines;
        for (const auto line : std::views::split(finished.errors, '\n')) {
            if (const std::size_t at = std::string_view(line).find("s.lua:"); at != std::string_view::npos) {
                lines.emplace(std::string_view(line).substr(at));
            }
        }
        return lines;
    };
    EXPECT_EQ(said(once).size(), 6) << once.errors; // Each node and frame has its own numbers.
    EXPECT_EQ(said(once), said(again));
}

TEST_F(Lua, WarnsOfAVariableThatWillNotLast) {
    script(R"(local seen = {} output("out") local function note() seen[#seen + 1] = 1 end
        function run() note() return #seen end)");
    write_show(node());
    EXPECT_THAT(run({"render", "show.json", "--frames", "1"}).errors, HasSubstr(R"(s.lua:2: run changes "seen")"));
}

TEST_F(Lua, ReachesNothingOutside) {
    script(R"(output("out", "string") function run()
        local names = {}
        for name in pairs(_G) do names[#names + 1] = name end
        table.sort(names)
        return table.concat(names, " ") .. " " .. type(string.dump) end)");
    play(node());
    EXPECT_EQ(first("s"), "_G _VERSION assert budget coroutine error getmetatable input ipairs math next output pairs "
                          "pcall print rawequal rawget rawlen rawset run select setmetatable string table tonumber "
                          "tostring type utf8 xpcall nil");
}

TEST_F(Lua, NothingEscapesTheBudgets) {
    const std::string steps = ":2: over the budget of";
    expect_failures({
        {in_run("while true do end"), steps + " 1000000 steps"},
        {in_run("while true do pcall(function() while true do end end) end"), steps},
        {in_run("xpcall(error, function() while true do end end)"), steps},
        {in_run("while true do coroutine.resume(coroutine.create(function() while true do end end)) end"), steps},
        {in_run("while true do coroutine.wrap(function() for _ = 1, 400 do end end)() end"), steps},
        {in_run("local x <close> = setmetatable({}, {__close = function() while true do end end})"), steps},
        {in_run("return setmetatable({}, {__index = function() while true do end end}).x"), steps},
        {in_run("setmetatable({}, {__gc = function() while true do end end})"), ":2: .*__gc is not supported"},
        {in_run("(''):rep(1e15)"), steps},
        {in_run("('a'):rep(50):find(('a*'):rep(30) .. 'b')"), steps},
        {in_run("('a'):rep(1e5):gsub('.-b', '')"), steps},
        {in_run("for _ in ('a'):rep(1e5):gmatch('a*b') do end"), steps},
        {in_run("('a'):rep(1e6):find(('a'):rep(5e5) .. 'b', 1, true)"), steps},
        {in_run("local t = {} for n = 1, 2e4 do t[n] = -n end while true do table.sort(t) end"), steps},
        {in_run("table.move({}, 1, 1e15, 2)"), steps},
        {in_run("pcall(string.rep, 'x', 0 / 0) table.move({}, 1, 1e15, 2)"), steps},
        {in_run("local s, t = ('x'):rep(2048):rep(2048), {} for n = 1, 1e4 do t[n] = s end table.sort(t)"), steps},
        {in_run("table.insert(setmetatable({}, {__len = function() return 1e15 end}), 1, 1)"), ":2: .*__len"},
        {in_run("local a = ('a'):rep(1e3):rep(1e3) local b = a .. '' .. 'b' while true do local _ = a < b end"), steps},
        {in_run("local t = 'a' while true do t = t .. t end"), steps + " 32 MB"},
        {in_run("pcall(string.pack, 'c1000000000', '')"), steps + " 32 MB"},
        {in_run("local t while true do t = {t, 1, 2, 3, 4, 5, 6, 7, 8} local _ = table.create(1000) end"),
         steps + " 32 MB"},
        {in_run("local function f() return f() + 1 end f()"), ":2: .*(budget|stack overflow)"},
        {"budget{steps = 20000} " + in_run("for _ = 1, 1e5 do end"), steps + " 20000 steps"},
        {"\nwhile true do budget{} end", steps},
        {"\nlocal t = {} while true do t[#t + 1] = {} end", steps + " 32 MB"},
    });
}

TEST_F(Lua, MistakesNameTheFileAndLine) {
    expect_failures({
        {"", ": a script needs a global function run"},
        {"\x1bLua", ": attempt to load a binary chunk"},
        {"\n\nx = = 1", ":3: unexpected symbol"},
        {"\ninput('a', 'numbr')", ":2: .*did you mean \"number\""},
        {"\ninput('a', 'number', {defalt = 1})", ":2: .*did you mean \"default\""},
        {"\ninput('a', 'number', 1)", ":2: expected a table"},
        {"\ninput('a', 'vec2', {default = 1})", ":2: default: expected a list of 2 numbers"},
        {"input('a')\ninput('a')", ":2: \"a\" is declared twice"},
        {"input('file')", ":1: .*own input"},
        {"input('a', 'enum')", ":1: an enum needs its choices"},
        {"budget{steps = 0/0}", ":1: a budget has"},
        {"for n = 1, 99 do output('o' .. n) end run = print", ": 99 outputs are over the limit"},
        {in_run("input('a')"), ":2: pins and budgets are declared at the top"},
        {in_run("return i.typo + 1"), ":2: .*field 'typo'"},
        {in_run("error({})"), ":2: table"},
        {in_run("io.open('x')"), ":2: .*global 'io'"},
        {"output('a') " + in_run(""), ":1: output \"a\": expected a number, not nil"},
        {"output('a', 'number', {spread = true}) " + in_run("return {1, 'x'}"), ":1: .*a number as element 2"},
        {in_run("s.f = print"), ":1: the state cannot keep a function"},
        {in_run("s.s = s"), ":1: a table in the state contains itself"},
        {in_run("s.big = ('x'):rep(1e3):rep(5e3)"), ":1: the state is over the limit"},
    });
}

TEST_F(Lua, ARunawayIsRetriedSeldomWhilePlayingAndComesBack) {
    script(R"(input("stuck", "boolean", {default = true}) output("out")
        function run(inputs, _, clock) if inputs.stuck then print("trying") while true do end end return 1 end)");
    play(node() + ", " + node(R"("stuck": false)", "fine"), {});
    const Clock::time_point start = Clock::now();
    await_status([](const Json& now) { return now["frame"] > 40; });
    EXPECT_EQ(first("fine"), 1);
    EXPECT_EQ(status()["errors"].size(), 1);
    const std::string log = host->log();
    const auto tries = std::ranges::distance(std::views::split(log, std::string_view("trying"))) - 1;
    EXPECT_LE(tries, 2 + (milliseconds(Clock::now() - start) / 500));
    set("s", "stuck", false);
    await_none("errors");
    EXPECT_EQ(first("s"), 1);
}

// Its count is only a bound on Lua's matcher if it takes the same paths, and so stops at the same match.
TEST(LuaPatterns, TheCountStopsWhereLuaFindsItsMatch) {
    constexpr auto parts =
        std::to_array<std::string_view>({"a", "b", "%S", "%a", "%d", "[ab]", "[^a-c ]", "[%d]]", "*", "+", "-", "?",
                                         "(a*)", "(%w)", "()", "%1", "%bab", "%f[a]", "1"});
    const std::unique_ptr<lua_State, decltype(&lua_close)> lua(luaL_newstate(), lua_close);
    luaL_openlibs(lua.get());
    std::mt19937 dice(1); // NOLINT(bugprone-random-generator-seed): the same on every run
    const std::string filler(200, ' ');
    for (int round = 0; round < 3000; ++round) {
        std::string pattern = "^";
        std::string text;
        std::ranges::for_each(std::views::iota(0UL, dice() % 6),
                              [&](auto) { pattern += parts[dice() % parts.size()]; });
        std::ranges::for_each(std::views::iota(0UL, dice() % 6), [&](auto) { text += "ab1]"[dice() % 4]; });
        // The long run of spaces at its end is gone through only by a match.
        pattern += "!" + filler;
        text += "!" + filler;
        luaL_loadstring(lua.get(), "return string.find(...)");
        lua_pushstring(lua.get(), text.c_str());
        lua_pushstring(lua.get(), pattern.c_str());
        if (lua_pcall(lua.get(), 2, 1, 0) == LUA_OK) {
            EXPECT_EQ(nodes::lua::pattern_cost(text, pattern, false, 1e9) > 600, !lua_isnil(lua.get(), -1))
                << pattern << " in " << text;
        }
        lua_settop(lua.get(), 0);
    }
}

} // namespace
} // namespace ghost::test
