#include "base/files.hpp"
#include "playing.hpp"

#include <thread>

namespace ghost::test {
namespace {

using Holding = Playing;
using testing::HasSubstr;

constexpr std::string_view clock_node = R"("time": {"type": "time.clock"})";

TEST_F(Holding, TheClockAndPinsAreThoseOfTheLastFrameThatRan) {
    play(std::string(clock_node) + R"(, "x": {"type": "math.add", "inputs": {"a": {"from": "time.frame"}, "b": 5}})");
    EXPECT_EQ(status()["frame"], 0);
    EXPECT_EQ(status()["frames_drawn"], 1);
    EXPECT_EQ(pin("x.out"), Json::array({5}));
    EXPECT_EQ(step(30)["frame"], 30);
    const Json now = status();
    EXPECT_EQ(now["paused"], true);
    EXPECT_EQ(now["frames_drawn"], 31);
    EXPECT_EQ(now["clock"]["seconds"], 29.0 / 60);
    EXPECT_EQ(now["clock"]["phase"], 29.0 / 30);

    set("x", "b", 100);
    host->patch(R"([{"op": "add", "path": "/nodes/y", "value": {"type": "math.add", "inputs": {"a": [1, 2]}}}])");
    EXPECT_EQ(pin("y"), Json::array({1, 2}));
    EXPECT_EQ(status()["frames_drawn"], 31);
    color();
    EXPECT_EQ(pin("x"), Json::array({34}));
    step();
    EXPECT_EQ(pin("x"), Json::array({130}));
    EXPECT_THAT(host->refusal("pin_get", {{"pin", "time.second"}}), HasSubstr("mean \"seconds\""));
    EXPECT_THAT(host->refusal("screenshot", {{"node", "x"}}), HasSubstr("pin_get"));
    EXPECT_THAT(host->refusal("clock_step", {{"frame", 1}}), HasSubstr("mean \"frames\""));
}

TEST_F(Holding, SteppedFramesAreRendersAndARedrawShowsEditsWithoutAdvancing) {
    play(stateful);
    const Scratch other;
    render(other, show_of(stateful), 6);
    step(3);
    EXPECT_EQ(host->screenshot_png(), read_file(other / "frame_2.png", SIZE_MAX));
    set("ink", "color", {0, 1, 0, 1});
    set("sum", "b", 7);
    EXPECT_GT(color()[1], 0);
    EXPECT_EQ(pin("sum"), Json::array({3}));
    call("undo");
    EXPECT_EQ(pixel(host->screenshot({{"node", "ink"}}), 0, 0), (Rgba{0, 255, 0, 255}));
    call("undo");
    step(3);
    EXPECT_EQ(host->screenshot_png(), read_file(other / "frame_5.png", SIZE_MAX));
    EXPECT_EQ(pin("sum"), Json::array({6}));
}

TEST_F(Holding, ItPlaysNoFasterThanItsRateAndStandsStillWhenPaused) {
    const Clock::time_point start = Clock::now();
    play(clock_node, {});
    await_status([](const Json& now) { return now["frame"] >= 12; });
    const Json paused = call("clock_pause");
    EXPECT_LE(status()["clock"]["seconds"], milliseconds(Clock::now() - start) / 1000);
    const Json held = status();
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    EXPECT_EQ(status(), held);
    EXPECT_EQ(held["frame"], paused["frame"]);
    call("clock_resume");
    await_status([&](const Json& now) { return now["frame"] > held["frame"]; });
}

TEST_F(Holding, ANewRateOrTempoMakesNoJump) {
    play(clock_node);
    step(61);
    host->patch(
        R"([{"op": "add", "path": "/fps", "value": 10}, {"op": "add", "path": "/clock", "value": {"tempo": 60}}])");
    step(5);
    EXPECT_DOUBLE_EQ(status()["clock"]["seconds"], 1.5);
    EXPECT_DOUBLE_EQ(status()["clock"]["beat"], 2.5);
}

TEST_F(Holding, ALongStepBlocksNothingAndCanBeCancelled) {
    play(clock_node);
    const int id = host->send("clock_step", {{"frames", 1'000'000'000}});
    await_status([](const Json& now) { return now["frame"] > 0; });
    EXPECT_EQ(pin("time.frame").size(), 1);
    host->cancel(id);
    const std::int64_t frame = step()["frame"];
    EXPECT_EQ(step()["frame"], frame + 1);

    const int again = host->send("clock_step", {{"frames", 1'000'000'000}});
    const Json paused_at = call("clock_pause")["frame"];
    EXPECT_EQ(host->receive(again)["frame"], paused_at);
}

TEST_F(Holding, CommandsSentTogetherGiveWhatTheyWouldOneByOne) {
    play(stateful);
    const auto set_b = [&](int value) {
        host->send("show_patch", {{"patch", {{{"op", "add"}, {"path", "/nodes/sum/inputs/b"}, {"value", value}}}}});
    };
    host->send("clock_step", {{"frames", 30}});
    const int shot = host->send("screenshot");
    set_b(10);
    host->send("clock_step", {{"frames", 2}});
    const int read = host->send("pin_get", {{"pin", "sum"}});
    set_b(100);
    step();
    EXPECT_EQ(host->receive(shot)["frame"], 30);
    EXPECT_EQ(host->receive(read)["value"], Json::array({50}));
    EXPECT_EQ(pin("sum"), Json::array({150}));
}

TEST_F(Holding, FramesCountsThoseThatRanAndTheLastScreenshotShowsEdits) {
    play(stateful, {"--paused", "--frames", "4", "--screenshot", "end.png"});
    step(2);
    color();
    EXPECT_EQ(step(9)["frame"], 4);
    EXPECT_EQ(host->wait_for_exit().code, 0);
    EXPECT_EQ(pixel(io::read_png(folder / "end.png"), 0, 0), pixel(render(folder, show_of(stateful), 4)[3], 0, 0));

    play(R"("out": {"type": "image.solid"})", {"--paused", "--screenshot", "end.png"});
    set("out", "color", "#0000ff");
    call("quit");
    EXPECT_EQ(host->wait_for_exit().code, 0);
    EXPECT_EQ(pixel(io::read_png(folder / "end.png"), 0, 0), (Rgba{0, 0, 255, 255}));
}

TEST_F(Holding, PlayingSkipsNoFrameOfFeedbackAtTheStart) {
    play(stateful, {"--frames", "4", "--screenshot", "end.png"});
    EXPECT_EQ(host->wait_for_exit().code, 0);
    EXPECT_EQ(pixel(io::read_png(folder / "end.png"), 0, 0), pixel(render(folder, show_of(stateful), 4)[3], 0, 0));
}

TEST_F(Holding, LongSpreadsAndLargePicturesComeInPartsOrSmaller) {
    play(
        R"("line": {"type": "spread.linear", "inputs": {"end": 199999, "count": 200000}}, "out": {"type": "image.checker"})");
    const Json first = call("pin_get", {{"pin", "line"}});
    EXPECT_EQ(first["count"], 200'000);
    EXPECT_EQ(call("pin_get", {{"pin", "line"}, {"offset", first["next_offset"]}, {"limit", 1}})["value"].size(), 1);
    EXPECT_EQ(first["value"].size(), first["next_offset"]);
    EXPECT_EQ(host->screenshot({{"max_side", 5}}).size, (Size{4, 3}));
}

} // namespace
} // namespace ghost::test
