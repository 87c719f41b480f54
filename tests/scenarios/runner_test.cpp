#include "base/files.hpp"
#include "support/program.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace ghost::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;
namespace fs = std::filesystem;

/// Its grey goes up by 10 of 255 on each frame.
constexpr std::string_view fade = R"({"ghostlight": 1, "size": [8, 4], "output": "grey", "nodes": {
  "time": {"type": "time.clock"},
  "level": {"type": "math.divide", "inputs": {"a": {"from": "time.frame"}, "b": 25.5}},
  "color": {"type": "color.from_rgb", "inputs": {"red": {"from": "level"}, "green": {"from": "level"}, "blue": {"from": "level"}}},
  "grey": {"type": "image.solid", "inputs": {"color": {"from": "color"}}},
  "choice": {"type": "math.step", "inputs": {"x": {"from": "time.frame"}, "edge": 37}},
  "blip": {"type": "logic.changed", "inputs": {"x": {"from": "choice"}}},
  "mode": {"type": "math.multiply", "inputs": {"a": {"from": "blip"}, "b": 0}},
  "fault": {"type": "debug.fault", "inputs": {"mode": {"from": "mode"}}}}})";

class Runner : public testing::Test {
protected:
    Runner() { folder.write("fade.json", fade); }

    /// Adds a scenario of the fade. They run in the order in which they are added.
    void add(std::string_view members) {
        folder.write(fmt::format("{:02}.scenario.json", added++),
                     fmt::format("{{\"show\": \"fade.json\",\n{}}}", members));
    }

    json run(int code, std::vector<std::string> options = {}) const {
        options.insert(options.begin(), {"test", ".", "--json"});
        const Finished finished = ghostlight(folder, options);
        EXPECT_EQ(finished.exit.code, code) << finished.output << finished.errors;
        return json::parse(finished.output)["scenarios"];
    }

    /// What each scenario's failure says, on one line, or "passed".
    static std::vector<std::string> verdicts(const json& scenarios) {
        std::vector<std::string> lines;
        for (const json& scenario : scenarios) {
            const json failure = scenario.value("failure", json());
            lines.push_back(failure.is_null()
                                ? "passed"
                                : fmt::format("{} @{} {} | {} | {}", failure.value("step", ""), failure["frame"].dump(),
                                              failure.value("message", ""), failure.value("expected", ""),
                                              failure.value("actual", "")));
        }
        return lines;
    }

    Scratch folder;
    int added = 0;
};

TEST(Scenarios, TheProjectsOwnPassAlikeOnOneHostAndOnThree) {
    const Scratch folder;
    std::vector<json> runs;
    for (const char* jobs : {"1", "3"}) {
        const Finished finished =
            ghostlight(folder, {"test", source_folder() / "tests/scenarios", "--json", "--jobs", jobs});
        ASSERT_EQ(finished.exit.code, 0) << finished.output << finished.errors;
        for (json& scenario : runs.emplace_back(json::parse(finished.output)["scenarios"])) {
            scenario.erase("seconds");
        }
    }
    EXPECT_GE(runs[0].size(), 10);
    EXPECT_EQ(runs[0], runs[1]);
}

TEST_F(Runner, FrameKIsRendersFrameK) {
    const std::string show = read_file(source_folder() / "tests/scenarios/shows/trails.json", 1 << 20);
    render(folder, show, 8, {"--size", "32x18"});
    for (const int frame : {0, 7, 6}) {
        folder.write(fmt::format("{}.scenario.json", added++),
                     fmt::format(R"({{"show": "show.json", "size": [32, 18], "steps": [
                         {{"frame": {}, "image": "frame_{}.png", "tolerance": 0}}]}})",
                                 frame, frame == 0 ? 0 : 7));
    }
    EXPECT_THAT(verdicts(run(1, {"--jobs", "1"})), testing::ElementsAre("passed", "passed", HasSubstr("step 1 @6")));
}

TEST_F(Runner, SaysWhatFailedAndOnWhichFrame) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {R"("steps": [{"frame": 3, "pin": "time.frame", "equals": 3}, {"frame": 9, "pin": "time.frame", "equals": 8}])",
         R"(step 2 @9 pin "time.frame" | 8 | 9)"},
        {R"("steps": [{"frame": 9, "pin": "time.frame", "equals": 8.5, "tolerance": 0.5}])", "passed"},
        {R"("steps": [{"pin": "color", "equals": [0, 0, 0, 0.5]}])", "| [0, 0, 0, 0.5] | [0, 0, 0, 1]"},
        {R"("steps": [{"pin": "color", "count": 2}])", "| 2 elements | 1"},
        {R"("steps": [{"pin": "time.secons", "min": 0}])", R"(did you mean "seconds")"},
        {R"("steps": [{"set": "level.b", "to": []}, {"pin": "level", "min": 0}])", "an empty spread"},
        {R"("frames": 90, "invariants": [{"pin": "time.frame", "max": 41}])", "invariant 1 @42 "},
        {R"("frames": 90, "invariants": [{"pin": "blip", "equals": false, "from": 5}])", "invariant 1 @37 "},
        {R"("frames": 90, "invariants": [{"pin": "blip", "equals": false, "from": 1, "to": 36}])", "passed"},
        {R"("frames": 20, "invariants": [{"pixel": [7, 3], "max": [255, 55, 255]}])", "invariant 1 @6 "},
        {R"("steps": [{"frame": 2, "pixel": [0, 0], "equals": [20, 20, 22]}])", "[20, 20, 22] within 1 | [20, 20, 20]"},
        {R"("steps": [{"pixel": [8, 0], "equals": [0, 0, 0]}])", "outside its 8x4"},
        {R"("steps": [{"frame": 4, "set": "level.b", "to": 2, "refused": true}])", "@4 show_patch | a refusal | none"},
        {R"("steps": [{"command": "undo", "refused": "busy"}])", "a refusal with \"busy\""},
        {R"("steps": [{"frame": 2, "set": "level.c", "to": 2}, {"no_error": "level"}])",
         "step 1 @2 show_patch was refused"},
        {R"("steps": [{"frame": 2, "command": "status", "reply": {"frame": 2}}])", "| 2 | 3"},
        {R"("steps": [{"frame": 2, "error": "fault"}])", "| an error | none"},
        {R"("steps": [{"no_error": "falt"}])", R"(did you mean "fault")"},
        {R"("steps": [{"set": "fault.mode", "to": "throw"}, {"error": "fault", "contains": "fire"}])", "set to throw"},
        // An error that lasts one frame, in the middle of a stride.
        {R"("steps": [{"set": "mode.b", "to": 1}, {"frame": 500, "no_error": "time"}])",
         R"( @37 node "fault" | no error)"},
        {R"("allow_errors": ["fault"], "steps": [{"set": "mode.b", "to": 1}, {"frame": 50, "no_error": "fault"}])",
         "passed"},
        {R"("steps": [{"frame": 3, "no_error": "time"}, {"set": "fault.mode", "to": "throw"}, {"frame": 9, "no_error": "time"}])",
         R"( @4 node "fault")"},
    };
    for (const auto& [members, verdict] : cases) {
        add(members);
    }
    const std::vector<std::string> found = verdicts(run(1));
    ASSERT_EQ(found.size(), cases.size());
    for (std::size_t index = 0; index < cases.size(); ++index) {
        EXPECT_THAT(found[index], HasSubstr(cases[index].second)) << cases[index].first;
    }
}

TEST_F(Runner, RefusesMalformedScenariosByLineAndNearestName) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {R"("stpes": [])", R"(00.scenario.json:2:10: unknown key "stpes"; did you mean "steps"?)"},
        {R"("steps": [{"pin": "level", "equal": 1}])", R"(step 1: unknown key "equal"; did you mean "equals"?)"},
        {R"("steps": [{"pixle": [0, 0], "equals": [0, 0, 0]}])", R"(did you mean "pixel"?)"},
        {R"("steps": [{"command": "undoo", "refused": true}])", R"(did you mean "undo"?)"},
        {R"("steps": [{"pin": "level", "equals": 1},])", "trailing comma"},
        {R"("steps": [{"frame": 9, "set": "level.b", "to": 1}, {"command": "status"}])", "checks nothing"},
        {R"("steps": [{"pin": "level"}])", "expects nothing"},
        {R"("steps": [7])", "expected an object"},
        {R"("steps": [{"frame": 1.5, "no_error": "level"}])", "a whole number"},
        {R"("steps": [{"frame": 2, "no_error": "level"}, {"frame": 1, "no_error": "level"}])", "steps go in order"},
        {R"("frames": 5, "steps": [{"frame": 5, "no_error": "level"}])", "from 0 to 4"},
        {R"("invariants": [{"no_error": "level"}])", "how many frames"},
        {R"("frames": 5, "invariants": [{"set": "level.b", "to": 1}])", "can only check"},
        {R"("steps": [{"pin": "level", "pixel": [0, 0], "equals": 1}])", "a step each"},
        {R"("steps": [{"pixel": [0, 0], "equals": [1, 0.5, 0]}])", "whole numbers from 0 to 255"},
        {R"("steps": [{"pulse": "a.b"}, {"frame": 1, "pulse": "a.b"}])", "a frame between"},
        {R"("steps": [{"image": "fade.json"}])", ".png"},
        {R"("steps": [{"command": "quit"}])", "for the runner alone"},
    };
    for (const auto& [members, message] : cases) {
        add(members);
    }
    const json scenarios = run(1);
    ASSERT_EQ(scenarios.size(), cases.size());
    for (std::size_t index = 0; index < cases.size(); ++index) {
        EXPECT_EQ(scenarios[index]["result"], "error");
        EXPECT_THAT(verdicts(scenarios)[index], HasSubstr(cases[index].second));
    }
    EXPECT_THAT(ghostlight(folder, {"test", "fade.json"}).output, HasSubstr("this is a show"));
    fs::create_directory(folder / "empty");
    EXPECT_EQ(ghostlight(folder, {"test", "empty"}).exit.code, 1);
    EXPECT_EQ(ghostlight(folder, {"test"}).exit.code, 2);
}

TEST_F(Runner, GoesOnAfterACrashAHangAndASilence) {
    add(R"("steps": [{"set": "mode.b", "to": 2}, {"frame": 90, "no_error": "time"}])");
    add(R"("steps": [{"set": "mode.b", "to": 3}, {"frame": 90, "no_error": "time"}])");
    folder.write(fmt::format("{:02}.scenario.json", added++),
                 R"({"show": {"ghostlight": 1, "size": [1, 1], "nodes": {}},
        "timeout": 2, "steps": [{"frame": 7, "command": "show_changes", "arguments": {"after": 1, "wait_ms": 999999},
                                 "reply": {"changes": []}}]})");
    add(R"("steps": [{"frame": 3, "pin": "time.frame", "equals": 3}])");
    EXPECT_THAT(verdicts(run(1, {"--jobs", "1"})),
                testing::ElementsAre(HasSubstr("@37 the engine was ended by SIGSEGV in node \"fault\""),
                                     HasSubstr("@37 the engine hung"),
                                     HasSubstr("step 1 @7 the engine did not answer for 2 s"), "passed"));
}

TEST_F(Runner, AFaultOfTheShowFailsEveryScenarioOfIt) {
    folder.write(
        "fade.json",
        R"({"ghostlight": 1, "size": [1, 1], "nodes": {"time": {"type": "time.clock"}, "odd": {"type": "no.such"}}})");
    add(R"("steps": [{"frame": 3, "no_error": "time"}])");
    add(R"("steps": [{"frame": 3, "no_error": "time"}])");
    add(R"("steps": [{"patch": [{"op": "remove", "path": "/nodes/odd"}]}, {"frame": 3, "no_error": "time"}])");
    EXPECT_THAT(verdicts(run(1, {"--jobs", "1"})),
                testing::ElementsAre(HasSubstr("@0 node \"odd\""), HasSubstr("@0 node \"odd\""), "passed"));
}

TEST_F(Runner, WritesReferencesOnlyWhenAskedAndNeverTheShow) {
    add(R"("steps": [{"frame": 5, "image": "new/grey.png"}, {"set": "level.b", "to": 1},
        {"command": "show_save", "arguments": {"overwrite": true}, "refused": true}])");
    EXPECT_THAT(verdicts(run(1))[0], HasSubstr("--update writes it"));
    EXPECT_FALSE(fs::exists(folder / "new"));

    // A second use of the reference is still a check.
    add(R"("steps": [{"frame": 6, "image": "new/grey.png", "outliers": 0.5}])");
    add(R"("steps": [{"frame": 6, "image": "new/grey.png", "tolerance": 10}])");
    const json scenarios = run(1, {"--update", "--jobs", "1", "--out", "out"});
    EXPECT_THAT(verdicts(scenarios), testing::ElementsAre("passed", HasSubstr("at most 16 pixels off"), "passed"));
    EXPECT_EQ(pixel(io::read_png(folder / "new/grey.png"), 0, 0), (Rgba{50, 50, 50, 255}));
    const std::vector<std::string> pictures = scenarios[1]["failure"]["pictures"];
    ASSERT_EQ(pictures.size(), 2);
    EXPECT_EQ(pixel(io::read_png(folder / pictures[0]), 0, 0), (Rgba{60, 60, 60, 255}));
    EXPECT_EQ(pixel(io::read_png(folder / pictures[1]), 0, 0), (Rgba{133, 0, 0, 255}));
    EXPECT_EQ(read_file(folder / "fade.json", 1 << 20), fade);
}

TEST_F(Runner, WritesJUnitThatAParserReadsBack) {
    add(R"("steps": [{"pin": "time.frame", "equals": 0}])");
    add(R"("steps": [{"frame": 2, "pin": "<a & \"b\">]]>\u0001\uffff\u00e9", "equals": 0}])");
    folder.write("<'\xff&.scenario.json", "{");
    const Finished finished = ghostlight(folder, {"test", ".", "--junit", "reports/junit.xml"});
    EXPECT_THAT(finished.output, HasSubstr("01.scenario.json:2: step 1, frame 2: "));
    EXPECT_THAT(finished.output, HasSubstr("1 passed, 1 failed, 1 could not run"));
    const Finished parsed = run_process({{"python3", "-X", "utf8", "-c", R"(
import sys, xml.etree.ElementTree as tree
suite = tree.parse(sys.argv[1]).find("testsuite")
print(*map(suite.get, ("tests", "failures", "errors")), [part.tag for case in suite for part in case])
print(suite[2].get("name"), suite[1][0].get("message")))",
                                          folder / "reports/junit.xml"}},
                                        std::chrono::minutes(1));
    EXPECT_THAT(parsed.output, HasSubstr("3 1 1 ['failure', 'error']\n./<'\uFFFD&.scenario.json")) << parsed.errors;
    EXPECT_THAT(parsed.output, HasSubstr("<a & \"b\">]]>\uFFFD\uFFFD\u00e9"));
}

TEST(HostBenchmarks, DoTheirWork) {
    const Scratch folder;
    for (const auto& [name, figure] : {std::pair("host", "pss_over_bare_mb"), {"hosts", "speedup_of_8"}}) {
        const Finished finished =
            ghostlight(folder, {"bench", name, "--count", "2", "--frames", "10", "--size", "32x18", "--json"});
        ASSERT_EQ(finished.exit.code, 0) << finished.errors;
        EXPECT_TRUE(json::parse(finished.output)["targets"].contains(figure));
    }
}

} // namespace
} // namespace ghost::test
