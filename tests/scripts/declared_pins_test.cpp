#include "scripting.hpp"
#include "support/eventually.hpp"

#include <random>
#include <ranges>

namespace ghost::test {
namespace {

using DeclaredPins = Scripting;

constexpr std::string_view doubler = R"(input("speed", "number", {default = 1}) output("out")
    function run(inputs) return inputs.speed * 2 end)";

TEST_F(DeclaredPins, FrameZeroIsRightAndStateAdvancesOnce) {
    script(R"(input("step") output("shade", "color")
        function run(inputs, state) state.sum = (state.sum or 0) + inputs.step return {state.sum / 255, 0, 0} end)");
    const auto frames = render(folder, show_of(node(R"("step": {"from": "ten"})") + R"(,
        "ten": {"type": "math.add", "inputs": {"a": 4, "b": 6}},
        "out": {"type": "image.solid", "inputs": {"color": {"from": "s.shade"}}})"),
                               3);
    for (int frame = 0; frame < 3; ++frame) {
        EXPECT_EQ(pixel(frames[frame], 0, 0), (Rgba{10 * (frame + 1), 0, 0, 255}));
    }
}

TEST_F(DeclaredPins, AMisspeltPinIsOnlyAWarningEverywhere) {
    script(doubler);
    const std::string nodes =
        node(R"("sped": 3)") + R"(, "m": {"type": "math.add", "inputs": {"a": {"from": "s.ou"}}})";
    write_show(nodes);
    for (const Finished& finished : {run({"validate", "show.json"}), run({"render", "show.json", "--frames", "1"})}) {
        EXPECT_EQ(finished.exit.code, 0) << finished.errors;
        EXPECT_THAT(finished.errors, HasSubstr(R"(s.lua has no input "sped"; did you mean "speed"?)"));
        EXPECT_THAT(finished.errors, HasSubstr(R"(s.lua has no output "ou")"));
    }
    play(nodes);
    await_text("warnings", "did you mean");
    set("s", "other", 1);
    EXPECT_EQ(status()["warning_count"], 3);
    EXPECT_EQ(errors(), "[]");
    EXPECT_EQ(first("s"), 2);
    EXPECT_TRUE(eventually([&] { return host->log().contains("sped"); }));
}

TEST_F(DeclaredPins, ValuesWiresAndStateOutlastEditsOfTheFile) {
    const auto version = [&](std::string_view heading, std::string_view value) {
        script(fmt::format(R"({} output("out") output("count")
            function run(inputs, state) state.n = (state.n or 0) + 1 return {}, state.n end)",
                           heading, value));
    };
    version(R"(input("a") input("b"))", "inputs.a + inputs.b");
    play(node(R"("a": [1, 2, 3], "b": {"from": "m"})") + R"(, "m": {"type": "math.add", "inputs": {"a": 10}},
        "after": {"type": "math.add", "inputs": {"a": {"from": "s.out"}, "b": 100}})");
    int frames = 0;
    const auto expect = [&](std::string_view pins, double value) {
        ASSERT_TRUE(eventually([&] { return pins_of("s") == pins; })) << pins_of("s");
        step();
        EXPECT_EQ(first("after"), value + 100);
        EXPECT_EQ(first("s.count"), ++frames);
    };
    expect(" file a b out count", 11);
    version("", "7");
    expect(" file out count", 7);
    EXPECT_EQ(status()["warning_count"], 2);
    version(R"(input("c") input("b") input("a", "vec3"))", "inputs.a[3] * inputs.b");
    expect(" file c b a out count", 30);
    version(R"(input("a", "vec2", {default = {5, 6}}))", "inputs.a[2]");
    expect(" file a out count", 6);
    EXPECT_THAT(errors(), HasSubstr("expected a vec2"));
    set("m", "a", 20);
    version(R"(input("a") input("b"))", "inputs.a + inputs.b");
    expect(" file a b out count", 21);
    EXPECT_EQ(errors(), "[]");
    EXPECT_EQ(status()["warning_count"], 0);
}

TEST_F(DeclaredPins, PatchesAreCheckedOnceThePinsAreKnownButAnotherFileIsNeverRefused) {
    script(doubler);
    folder.write("t.lua",
                 R"(input("speed", "string") output("out", "string") function run(i) return i.speed .. "!" end)");
    play(node(R"("speed": 4)") + R"(, "t": {"type": "script.lua", "inputs": {"file": "t.lua"}})");
    EXPECT_EQ(first("s"), 8);
    EXPECT_THROW(set("s", "speed", "fast"), std::exception);
    set("s", "file", "t.lua");
    step();
    EXPECT_EQ(first("s"), "!");
    EXPECT_THAT(errors(), HasSubstr("expected a string"));
    set("s", "speed", "fast");
    step();
    EXPECT_EQ(first("s"), "fast!");
    call("undo");
    call("undo");
    step();
    EXPECT_EQ(first("s"), 8);

    folder.write("bad.json", R"([{"op": "add", "path": "/nodes/s/inputs/speed", "value": "fast"}])");
    folder.write("good.json", R"([{"op": "add", "path": "/nodes/s/inputs/file", "value": "t.lua"}])");
    EXPECT_THAT(run({"patch", "show.json", "bad.json", "--dry-run"}).errors, HasSubstr("expected a number"));
    EXPECT_EQ(run({"patch", "show.json", "good.json", "--dry-run"}).exit.code, 0);
}

TEST_F(DeclaredPins, AWiredFileSwitchesOnTheVeryFrame) {
    folder.write("a.lua", R"(input("red") input("x") output("c", "color") function run(i) return {i.red, 0, 0} end)");
    folder.write("b.lua", R"(input("x", "string") input("green") output("n") output("c", "color")
        function run(i) return 1, {0, i.green, 0} end)");
    const auto frames = render(folder, show_of(R"("time": {"type": "time.clock"},
        "pick": {"type": "spread.get", "inputs": {"x": ["a.lua", "b.lua"], "index": {"from": "time.frame"}}},
        "s": {"type": "script.lua", "inputs": {"file": {"from": "pick"}, "red": 1, "green": 0.2, "x": 1}},
        "out": {"type": "image.solid", "inputs": {"color": {"from": "s.c"}}})"),
                               4);
    for (int frame = 0; frame < 4; ++frame) {
        EXPECT_EQ(pixel(frames[frame], 0, 0), frame % 2 == 0 ? (Rgba{255, 0, 0, 255}) : (Rgba{0, 51, 0, 255}));
    }
    EXPECT_EQ(run({"validate", "show.json"}).exit.code, 0);
    folder.write("b.lua", "\nfunction run( end");
    EXPECT_THAT(run({"validate", "show.json"}).errors, HasSubstr("b.lua:2:"));
}

TEST_F(DeclaredPins, AFilePassedIntoASubpatchDeclaresItsPinsThere) {
    script(doubler);
    folder.write("t.lua", R"(input("speed") output("out") function run(inputs) return inputs.speed * 3 end)");
    folder.write("parts/inner.json", R"({"ghostlight": 1, "nodes": {
        "code": {"type": "subpatch.input", "inputs": {"type": "file"}},
        "s": {"type": "script.lua", "inputs": {"file": {"from": "code"}, "speed": 5, "spee": 1}},
        "result": {"type": "subpatch.output", "inputs": {"value": {"from": "s"}}}}})");
    play(R"("use": {"type": "subpatch", "inputs": {"file": "parts/inner.json", "code": "s.lua"}})");
    EXPECT_EQ(first("use"), 10);
    EXPECT_THAT(run({"validate", "show.json"}).errors, HasSubstr(R"(s.lua has no input "spee")"));
    set("use", "code", "t.lua");
    step();
    EXPECT_EQ(first("use"), 15);
    await_text("warnings", "t.lua has no input");
    EXPECT_EQ(run({"pack", "show.json", "packed"}).exit.code, 0);
    EXPECT_EQ(run({"render", "packed/show.json", "--frames", "1"}).exit.code, 0);
}

TEST_F(DeclaredPins, TheToolsFollowAFileToThoseThatItNeeds) {
    write_show(R"("out": {"type": "image.solid"})");
    ASSERT_EQ(run({"render", "show.json", "--frames", "1", "--out", "far/art/dot%d.png"}).exit.code, 0);
    folder.write("far/look.fs", R"(/*{"IMPORTED": {"spot": {"PATH": "art/dot0.png"}}}*/
        void main() { gl_FragColor = IMG_NORM_PIXEL(spot, isf_FragNormCoord); })");
    folder.write("near/show.json", show_of(R"("out": {"type": "shader.pixel", "inputs": {"file": "../far/look.fs"}})"));
    EXPECT_EQ(run({"query", "near/show.json", "--file", "dot0.png"}).output, "out\tshader.pixel\n");
    ASSERT_EQ(run({"pack", "near/show.json", "packed"}).exit.code, 0);
    std::filesystem::remove(folder / "far/art/dot0.png");
    EXPECT_THAT(run({"validate", "near/show.json"}).errors, HasSubstr("dot0.png"));
    const Finished packed = run({"render", "packed/show.json", "--frames", "1"});
    EXPECT_EQ(packed.exit.code, 0) << packed.errors;
}

TEST_F(DeclaredPins, AFileThatManyNodesUseIsLoadedOnce) {
    script(fmt::format("print('loading') {}", doubler));
    std::string nodes = node();
    for (int index = 0; index < 1000; ++index) {
        nodes += ", " + node(fmt::format(R"("speed": {})", index), fmt::format("n{}", index));
    }
    play(nodes);
    EXPECT_EQ(first("n999"), 1998);
    call("quit");
    host->wait_for_exit();
    const std::string log = host->log();
    EXPECT_NE(log.find("loading"), std::string::npos);
    EXPECT_EQ(log.find("loading"), log.rfind("loading"));
}

TEST_F(DeclaredPins, ANewNodeCanBeReadAtOnceHeldOrPlaying) {
    script(doubler);
    folder.write("t.lua", doubler);
    play("");
    for (const char* name : {"s", "t"}) {
        host->patch(fmt::format(R"([{{"op": "add", "path": "/nodes/{0}", "value":
            {{"type": "script.lua", "inputs": {{"file": "{0}.lua", "speed": 21}}}}}}])",
                                name));
        EXPECT_EQ(first(fmt::format("{}.out", name)), 42);
        call("clock_resume");
    }
    EXPECT_THAT(host->refusal("pin_get", {{"pin", "s.oot"}}), HasSubstr("did you mean \"out\""));
    EXPECT_THAT(host->refusal("node_types", {{"node", "ss"}}), HasSubstr("did you mean"));
}

TEST_F(DeclaredPins, ANewEngineHasTheLastGoodPinsAndOutputs) {
    script(doubler);
    play(node(R"("speed": 4)"));
    step();
    script("function run(");
    await_text("errors", "s.lua:1:");
    kill(status()["engine_pid"], SIGKILL);
    await_restarts(1);
    EXPECT_EQ(pins_of("s"), " file speed out");
    step();
    EXPECT_EQ(first("s.out"), 8);
}

TEST_F(DeclaredPins, NoFramePlaysWithDefaultsWhileThePinsKeepChanging) {
    std::mt19937 dice(5); // NOLINT(bugprone-random-generator-seed): the same on every run
    const auto save = [&](int version) {
        std::string heading;
        for (std::uint32_t extra = dice() % 4; extra-- > 0;) {
            heading += fmt::format(R"(input("i{0}") output("o{0}", "boolean"))", extra);
        }
        const auto others = std::ranges::count(heading, '(') / 2;
        std::string values;
        std::ranges::for_each(std::views::iota(0, static_cast<int>(others)), [&](int) { values += "false, "; });
        script(fmt::format(R"({} input("x") output("x") output("version") function run(i) return {} i.x, {} end {})",
                           heading, values, version, version % 3 == 1 ? "broken(" : ""));
    };
    folder.write("watch.lua", R"(input("x") output("least")
        function run(inputs, state, clock) state.least = math.min(state.least or 99, inputs.x) return state.least end)");
    save(0);
    play(node(R"("x": 50)") +
             R"(, "watch": {"type": "script.lua", "inputs": {"file": "watch.lua", "x": {"from": "s.x"}}})",
         {});
    for (int version = 1; version <= 60; ++version) {
        save(version);
        set("s", "x", 50 + version);
        if (version % 6 == 0) {
            ASSERT_TRUE(eventually([&] { return first("s.version") == version; }));
        }
    }
    EXPECT_TRUE(eventually([&] { return first("s.x") == 110; }));
    EXPECT_GE(first("watch"), 50);
    EXPECT_EQ(status()["restarts"], 0);
}

TEST_F(DeclaredPins, TheCommandLineListsThem) {
    script(R"(input("mode", "enum", {choices = {"up", "down"}, default = "down", doc = "Which way"})
        input("x", "number", {min = -1, max = 2, spread = true}) output("out") function run() return 1 end)");
    const Json type = Json::parse(run({"nodes", "script.lua", "--file", "s.lua", "--json"}).output)["types"][0];
    EXPECT_EQ(type["inputs"][1], Json::parse(R"({"name": "mode", "type": "enum", "default": "down",
        "choices": ["up", "down"], "single": true, "doc": "Which way"})"));
    EXPECT_EQ(type["inputs"][2], Json::parse(R"({"name": "x", "type": "number", "default": 0, "min": -1, "max": 2})"));
    EXPECT_EQ(run({"nodes", "math.add", "--file", "s.lua"}).exit.code, 2);
}

} // namespace
} // namespace ghost::test
