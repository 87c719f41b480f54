// PerfGuard and hitches in the shipped program. Loads are many times their budgets, and budgets many times what a bare
// frame takes, so that a busy machine changes nothing.
#include "base/error.hpp"
#include "base/files.hpp"
#include "support/mcp_client.hpp"
#include "support/program.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <csignal>
#include <thread>

namespace ghost::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::string show_text(std::string_view guard, std::string_view output = "load") {
    return fmt::format(R"({{"ghostlight": 1, "size": [96, 54], "fps": 200, "output": "{}", "guard": {}, "nodes": {{
        "time": {{"type": "time.clock"}},
        "slow": {{"type": "debug.fault", "inputs": {{"x": {{"from": "time.frame"}}, "mode": "slow", "ms": 0}}}},
        "board": {{"type": "image.checker", "inputs": {{"size": 0.04}}}},
        "clouds": {{"type": "image.noise", "inputs": {{"evolve": {{"from": "time.seconds"}}}}}},
        "load": {{"type": "debug.gpu_load", "inputs": {{"image": {{"from": "board"}}, "ms": 0}}}},
        "dark": {{"type": "image.vignette", "inputs": {{"image": {{"from": "load"}}, "amount": 1}}}}}}}})",
                       output, guard);
}

const Scratch& with_show(Scratch& folder, std::string_view show) {
    folder.write("show.json", show);
    return folder;
}

struct Play {
    /// It starts paused, with one frame run.
    explicit Play(std::string_view guard, std::string_view output = "load")
        : client(with_show(folder, show_text(guard, output))) {
        client.call("clock_step");
    }

    void set(std::string_view path, const Json& value) {
        client.call("show_patch", {{"patch", {{{"op", "add"}, {"path", path}, {"value", value}}}}});
    }
    Json guard() { return client.call("status")["guard"]; }

    Json until(std::string_view tool, const std::function<bool(const Json&)>& holds) {
        for (const auto deadline = Clock::now() + std::chrono::seconds(40);;) {
            Json reply = client.call(tool);
            if (holds(reply)) {
                return reply;
            }
            if (Clock::now() > deadline) {
                fail("gave up waiting at {}", to_text(reply));
            }
            std::this_thread::sleep_for(std::chrono::milliseconds(20));
        }
    }
    Json until_guard(const std::function<bool(const Json&)>& holds) {
        return until("status", [&](const Json& status) { return holds(status["guard"]); })["guard"];
    }
    void play(int frames) {
        const int start = client.call("clock_resume")["frame"];
        until("status", [&](const Json& status) { return status["frame"] >= start + frames; });
    }

    /// The `step` of each event of a kind, once there is one.
    std::vector<std::string> steps(std::string_view kind) {
        std::vector<std::string> found;
        until("events", [&](const Json& reply) {
            for (const Json& event : reply["events"]) {
                if (event["kind"] == kind) {
                    found.push_back(event.value("step", Json()).is_string() ? event["step"] : "");
                }
            }
            return !found.empty();
        });
        return found;
    }

    void restart() {
        const Json before = client.call("status");
        kill(before["engine_pid"].get<int>(), SIGKILL);
        until("status",
              [&](const Json& now) { return now["restarts"] > before["restarts"] && now["gpu"]["state"] == "ok"; });
    }

    Scratch folder;
    McpClient client;
};

bool is_full(const Json& guard) { return guard["level"] == "full"; }
bool has_cut(const Json& guard) { return !guard["nodes"].empty(); }

TEST(Guard, RescuesAGpuOverloadThroughAPauseAndARestartAndThenRecovers) {
    Play play(R"({"budget_ms": 50})");
    const std::string sharp = play.client.screenshot_png();
    EXPECT_TRUE(is_full(play.guard()));
    play.set("/nodes/load/inputs/ms", 400);
    play.client.call("clock_resume");
    const Json guard = play.until_guard(has_cut);
    EXPECT_EQ(guard["level"], "reduced");
    EXPECT_EQ(guard["steps"], Json({"render_scale_80"}));
    EXPECT_EQ(guard["nodes"][0]["node"], "load");
    EXPECT_LT(guard["nodes"][0]["scale"], 1);
    EXPECT_EQ(play.steps("degraded")[0], "render_scale_80");
    EXPECT_EQ(play.client.screenshot().size, (Size{96, 54}));
    EXPECT_NE(play.client.screenshot_png(), sharp);

    const Json hitches = play.client.call("hitch_list")["hitches"];
    ASSERT_FALSE(hitches.empty());
    const Json hitch = std::ranges::max(hitches, {}, [](const Json& each) { return each["frame_ms"].get<double>(); });
    EXPECT_EQ(hitch["nodes"][0]["node"], "load");
    EXPECT_GT(hitch["gpu_ms"]["debug.gpu_load"], 50);
    EXPECT_EQ(hitch["budget_ms"], 50);

    play.client.call("clock_pause");
    EXPECT_EQ(play.client.screenshot_png(), sharp);
    play.restart();
    play.set("/nodes/load/inputs/ms", 0);
    play.client.call("clock_step", {{"frames", 70}});
    EXPECT_EQ(play.client.screenshot_png(), sharp);
    EXPECT_TRUE(has_cut(play.guard()));

    play.client.call("clock_resume");
    EXPECT_NE(play.client.screenshot_png(), sharp);
    play.until_guard(is_full);
    EXPECT_EQ(play.client.screenshot_png(), sharp);
    EXPECT_THAT(play.steps("recovered"), testing::IsSupersetOf({"node_resolution", "render_scale_80"}));
}

TEST(Guard, CutsAPixelNodeThatIsFusedWithTheOutputAndTripsAtTheCeiling) {
    Play play(R"({"budget_ms": 0.001})", "clouds");
    play.set("/size", {640, 360});
    play.client.call("clock_step");
    play.client.call("clock_resume");
    play.until_guard([](const Json& guard) {
        return guard["level"] == "survival" && has_cut(guard) && guard["nodes"][0]["node"] == "clouds" &&
               guard["nodes"][0]["scale"] < 1;
    });
    EXPECT_THAT(play.steps("tripwire_at_ceiling"), testing::Each("render_scale_80")); // None comes before the step.
    EXPECT_EQ(play.guard()["steps"], Json({"render_scale_80"}));                      // It has no post effect to shed.

    play.set("/guard/enabled", false);
    play.play(10);
    EXPECT_TRUE(is_full(play.guard()));
}

TEST(Guard, ShedsPostEffectsWhereTheLadderSays) {
    Play play(R"({"budget_ms": 0.001, "ladder": ["gi_low", "emergency_present", "render_scale_80"]})", "dark");
    play.set("/nodes/board/inputs/b", {1, 1, 1, 1});
    EXPECT_LT(pixel(play.client.screenshot(), 0, 0)[0], 200);
    play.play(20);
    EXPECT_EQ(play.guard()["steps"], Json({"emergency_present", "render_scale_80"}));
    EXPECT_EQ(play.guard()["level"], "survival");
    EXPECT_THAT(play.steps("degraded"), Contains("emergency_present"));
    EXPECT_EQ(pixel(play.client.screenshot(), 0, 0)[0], 255);
    play.client.call("clock_pause");
    EXPECT_LT(pixel(play.client.screenshot(), 0, 0)[0], 200);
}

TEST(Guard, SlowsACostlyNodeAndLeavesThePictureAlone) {
    Play play(R"({"budget_ms": 40})", "board");
    const std::string sharp = play.client.screenshot_png();
    play.set("/nodes/slow/inputs/ms", 100);
    play.client.call("clock_resume");
    const Json guard = play.until_guard(has_cut);
    EXPECT_THAT(guard["steps"], IsEmpty());
    EXPECT_EQ(guard["nodes"][0]["node"], "slow");
    EXPECT_GE(guard["nodes"][0]["period"], 4);
    EXPECT_THAT(play.steps("degraded"), ElementsAre("node_rate"));
    EXPECT_EQ(play.client.screenshot_png(), sharp);

    const auto lag = [&] {
        return play.client.call("pin_get", {{"pin", "time.frame"}})["value"][0].get<int>() -
               play.client.call("pin_get", {{"pin", "slow"}})["value"][0].get<int>();
    };
    int lagged = 0;
    for (int tries = 0; tries < 50 && lagged == 0; ++tries) {
        play.play(tries % 3);
        play.client.call("clock_pause");
        lagged = lag();
    }
    EXPECT_GT(lagged, 0);
    for (int step = 0; step < 2; ++step) {
        play.client.call("clock_step");
        EXPECT_EQ(lag(), 0);
    }
    play.set("/nodes/slow/inputs/ms", 0);
    play.client.call("clock_resume");
    play.until_guard(is_full);
}

TEST(Guard, RefusesAPresetThatTheDeviceCannotAfford) {
    Play play(R"({"budget_ms": 2000, "preset": "high"})");
    play.client.call("clock_resume");
    play.until_guard([](const Json& guard) { return guard["preset"] == "high"; });
    play.client.call("show_patch",
                     {{"patch", Json::parse(R"([{"op": "add", "path": "/nodes/load/inputs/ms", "value": 40},
        {"op": "add", "path": "/guard", "value": {"budget_ms": 10, "preset": "ultra"}}])")}});
    EXPECT_EQ(play.steps("preset_refused").size(), 1);
    const Json guard = play.guard();
    EXPECT_EQ(guard["preset"], "high");
    EXPECT_THAT(guard["preset_refused"]["reason"].get<std::string>(), HasSubstr("1.3 times the budget of 10 ms"));
    play.set("/guard/preset", "eco");
    play.until_guard([](const Json& now) { return now["preset"] == "eco" && now["preset_refused"].is_null(); });
}

TEST(Hitches, ArePinnedOutliveTheEngineAndAreExported) {
    Play play(R"({"budget_ms": 2, "enabled": false})", "board");
    EXPECT_THAT(play.client.refusal("hitch_pin"), HasSubstr("no hitch"));
    play.set("/nodes/slow/inputs/ms", 10);
    play.play(4);
    play.client.call("clock_pause");
    const Json pinned = play.client.call("hitch_pin");
    EXPECT_GE(pinned["frame_ms"], 10);
    EXPECT_EQ(pinned["budget_ms"], 2);
    EXPECT_GE(pinned["cpu_ms"]["graph"], 10);
    EXPECT_EQ(pinned["nodes"][0]["node"], "slow");

    play.restart();
    play.play(40);
    const Json hitches = play.client.call("hitch_list")["hitches"];
    EXPECT_GE(hitches.size(), 31); // One may be being replaced.
    EXPECT_EQ(hitches[0], pinned);
    EXPECT_EQ(hitches[1]["pinned"], false);
    EXPECT_TRUE(is_full(play.guard()));

    const std::filesystem::path file = play.client.call("hitch_export")["file"].get<std::string>();
    EXPECT_EQ(file.parent_path(), state_folder() / "hitches");
    EXPECT_THAT(file.filename().string(), testing::MatchesRegex(R"(hitch_[0-9-]{10}T[0-9:.]{12}Z\.json)"));
    const Json trace = Json::parse(read_file(file, SIZE_MAX));
    EXPECT_EQ(trace["hitches"], Json::array({pinned}));
    EXPECT_TRUE(std::ranges::any_of(trace["traceEvents"], [](const Json& event) {
        return event["name"] == "slow" && event["ph"] == "X" && event["dur"] >= 9990;
    }));
}

TEST(Guard, NamesWhatIsWrongWithItsSetting) {
    for (const auto& [guard, complaint] : std::initializer_list<std::pair<std::string_view, std::string_view>>{
             {R"({"ladder": ["render_scale80"]})", R"(did you mean "render_scale_80"?)"},
             {R"({"ladder": ["gi_low", "gi_low"]})", R"(names "gi_low" twice)"},
             {R"({"ladder": "gi_low"})", "must be a list"},
             {R"({"preset": "ultar"})", R"(did you mean "ultra"?)"},
             {R"({"preset": 3})", "eco, balanced, high, ultra"},
             {R"({"budget_ms": 0})", R"("budget_ms" must be a number)"},
             {R"({"enabled": "no"})", "true or false"}}) {
        Scratch folder;
        const Finished finished = ghostlight(with_show(folder, show_text(guard)), {"validate", "show.json"});
        EXPECT_EQ(finished.exit.code, 1) << guard;
        EXPECT_THAT(finished.output + finished.errors, HasSubstr(complaint));
    }
}

} // namespace
} // namespace ghost::test
