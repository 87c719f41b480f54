#include "loss/faulty.hpp"
#include "screens.hpp"

namespace ghost::test {
namespace {

using Master = Screens;

TEST_F(Master, WorksOnTheShowsOwnWindowWithNoVenueAndNoEngine) {
    folder.write("show.json", plain_show().dump());
    host = std::make_unique<McpClient>(folder, std::vector<std::string>{"show.json", "--fullscreen"}, on_display());
    await_color(320, 200, 0xffffff);
    EXPECT_EQ(master({{"fader", 0.4}})["level"], 0.4);
    await_color(320, 200, 0x666666);
    EXPECT_EQ(pixel(host->screenshot(), 1, 1)[0], 255);
    EXPECT_EQ(pixel(shot(""), 1, 1)[0], 0x66);
    restart_engine();
    EXPECT_EQ(pixel(shot(""), 1, 1)[0], 0x66);

    host->call("clock_pause");
    kill(status()["engine_pid"], SIGSTOP);
    master({{"toggle", "blackout"}});
    with_no_engine("black", [&] { return color_at(320, 200) == 0; });
    await("an engine", [&] { return status()["gpu"]["state"] == "ok"; });
    display.destroy(display.create_window({640, 400}));
    EXPECT_EQ(color_at(320, 200), 0);
    master({{"toggle", "blackout"}, {"fader", 1}});
    await_color(320, 200, 0xffffff);
    EXPECT_THAT(host->refusal("master", {{"toggle", "fader"}}), testing::HasSubstr("one of blackout, freeze"));
}

TEST_F(Master, TheKeeperBlacksOutAndBlendsTheSafeImageWithNoEngine) {
    plug("A", 0, 0, {123, 40});
    write_png("safe.png", {205, 40}, [](int, int) { return Rgba{0, 255, 0, 255}; });
    Json show = plain_show({205, 40});
    show["safe_image"] = "safe.png";
    play(show, {{"outputs", {{"a", {{"display", "A"}, {"slice", {0, 0, 0.6, 1}}, {"blend", {{"right", 1.0 / 3}}}}}}}},
         {"--paused"}, on_display());
    await_color(102, 5, 0xbababa);
    master({{"safe", true}});
    await_color(102, 5, 0x00ba00);
    master({{"safe", false}});
    await_color(102, 5, 0xbababa);

    kill(status()["engine_pid"], SIGSTOP);
    for (const auto& [arguments, color] : {std::pair(Json{{"blackout", true}}, 0U),
                                           {Json{{"blackout", false}, {"safe", true}}, 0x00ba00U},
                                           {Json{{"fader", 0.5}}, 0x005d00U}}) {
        master(arguments);
        // NOLINTNEXTLINE(modernize-type-traits): it misreads a captured binding
        with_no_engine(arguments.dump(), [&] { return color_at(102, 5) == color; });
    }
}

TEST_F(Hall, AFreezeOutlastsTheEngineAndTheDeviceWhileTheShowRunsOn) {
    Faults faults{""};
    Json show = plain_show();
    show["output"] = "wave";
    play(show, {{"outputs", {{"a", {{"dither", false}}}}}}, {"--offscreen", "--paused"}, faults.environment());
    host->call("clock_step", {{"frames", 10}});
    const Rgba frozen = pixel(shot("a"), 3, 3);
    master({{"freeze", true}});
    const auto expect_frozen = [&] {
        host->call("clock_step", {{"frames", 4}});
        EXPECT_NE(pixel(host->screenshot(), 3, 3), frozen);
        EXPECT_EQ(pixel(shot("a"), 3, 3), frozen);
        EXPECT_EQ(pixel(shot(""), 3, 3), frozen);
    };
    expect_frozen();
    restart_engine();
    expect_frozen();
    faults.set("submit 1 lost sticky");
    expect_frozen();
    EXPECT_EQ(status()["gpu"]["recoveries"], 1);
    edit("/outputs/a/gain", {0.2, 1, 1});
    EXPECT_EQ(pixel(shot("a"), 3, 3)[0], 51);
    master({{"freeze", false}});
    EXPECT_EQ(pixel(shot(""), 3, 3), pixel(host->screenshot(), 3, 3));
}

TEST_F(Hall, TheGraphHasAHandOnTheMaster) {
    Json show = plain_show();
    show["nodes"].update(Json::parse(R"({
        "button": {"type": "osc.in", "inputs": {"address": "/blackout"}},
        "desk": {"type": "output.master", "inputs": {"fader": 0.8, "blackout": {"from": "button"}}}})"));
    play(show, {{"outputs", {{"a", Json::object()}}}});
    master({{"fader", 0.5}});
    EXPECT_EQ(pixel(shot("a"), 3, 3)[0], 102);
    host->call("control_input", {{"osc", "/blackout"}, {"values", {1}}});
    host->call("clock_step");
    EXPECT_EQ(pixel(shot("a"), 3, 3)[0], 0);
    restart_engine();
    EXPECT_EQ(pixel(shot("a"), 3, 3)[0], 0);
    EXPECT_EQ(status()["master"]["graph"]["blackout"], true);
    EXPECT_THAT(host->call("events").dump(), testing::HasSubstr(R"("graph":{"fader":0.8,"blackout":true)"));
    with_no_engine("the keeper to give up", [&] { return status()["safe_image"] == true; });
    EXPECT_EQ(master({{"freeze", false}})["level"], 0);
    EXPECT_EQ(master({{"toggle", "blackout"}})["level"], 0.4);
    await("an engine", [&] { return status()["safe_image"] == false; });
    host->patch(R"([{"op": "remove", "path": "/nodes/desk"}])");
    EXPECT_NEAR(pixel(shot("a"), 3, 3)[0], 127.5, 0.5);
}

} // namespace
} // namespace ghost::test
