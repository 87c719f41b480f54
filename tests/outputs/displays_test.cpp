#include "keeper/x_display.hpp"
#include "screens.hpp"
#include "window/sender.hpp"

#include <xcb/screensaver.h>
#include <xcb/xfixes.h>

namespace ghost::test {
namespace {

using keeper::own_reply;
using testing::HasSubstr;
using namespace std::chrono_literals;

std::array<std::uint8_t, 128> edid_of(std::string_view serial) {
    std::array<std::uint8_t, 128> block{0, 255, 255, 255, 255, 255, 255, 0, 0x4c, 0xa3, 0x11, 0xa7};
    block[72 + 3] = 0xff;
    std::ranges::copy(std::string(serial) + "\n", &block[72 + 5]);
    block[90 + 3] = 0xfc;
    std::ranges::copy(std::string_view("Beamer\n  "), &block[90 + 5]);
    return block;
}

TEST_F(Screens, AnOutputFollowsItsDisplayAndDisturbsNoOther) {
    plug("HDMI-1", 0, 0, {160, 90});
    plug("DP-1", 160, 0, {120, 90}, edid_of("X42"));
    EXPECT_THAT(ghostlight(folder, {"displays"}, on_display()).output,
                testing::ContainsRegex(R"(DP-1 +120x90 at 160,0 +Beamer +"display": ."edid":"SEC-A711-X42")"));
    play(plain_show(),
         {{"monitor", false},
          {"outputs",
           {{"a", {{"display", "HDMI-1"}, {"source", "wave"}}},
            {"b", {{"display", {{"edid", "SEC-A711-X42"}}}, {"gain", {0, 0, 1}}}},
            {"c", {{"size", {50, 40}}, {"position", {500, 300}}, {"source", "wave"}}}}}},
         {}, on_display());
    const std::uint32_t a = window_of("a");
    await_color(279, 89, 0x0000ff);
    await_motion(159, 89);
    await_motion(549, 339);
    EXPECT_EQ(display.windows().size(), 3);
    EXPECT_EQ(shot("b").size, (Size{120, 90}));

    const auto a_plays_on = [&] {
        for (const Json before = output("a")["pictures"]; output("a")["pictures"] < before.get<int>() + 3;) {
            ASSERT_EQ(color_at(80, 45) >> 16, 255);
        }
        EXPECT_EQ(window_of("a"), a);
    };
    unplug("DP-1");
    await("the unplugging", [&] { return output("b")["state"] == "unplugged"; });
    EXPECT_THAT(status()["errors"].dump(), HasSubstr("is unplugged"));
    display.set_mapped(window_of("c"), false);
    await("a hidden window", [&] { return output("c")["state"] == "hidden"; });
    a_plays_on();
    plug("DP-1", 160, 0, {120, 90}, edid_of("another"));
    await("another display", [&] { return host->call("output_status").dump().contains("another"); });
    EXPECT_EQ(display.windows().size(), 1);
    unplug("DP-1");
    plug("DP-2", 300, 100, {200, 100}, edid_of("X42"));
    await_color(499, 199, 0x0000ff);
    EXPECT_EQ(output("b")["display"], "DP-2");
    a_plays_on();

    display.destroy(output("c")["window"]);
    await_motion(549, 339);
    restart_engine();
    await_motion(159, 89);
    EXPECT_EQ(status()["errors"], Json::array());
    EXPECT_EQ(status()["restarts"], 1);
    edit("/monitor", true);
    await("the show's own window", [&] { return display.windows().size() == 4; });
}

TEST_F(Screens, AnOutputHasNoCursorAndNoScreenSaverAndTakesKeys) {
    plug("HDMI-1", 0, 0, {160, 90});
    play(plain_show(), {{"monitor", false}, {"outputs", {{"a", {{"display", "HDMI-1"}}}}}}, {"--paused"}, on_display());
    Sender sender(display, window_of("a"));
    await_color(5, 5, 0xffffff);
    sender.point(20, 20);
    own_reply(xcb_xfixes_query_version_reply(x11.get(), xcb_xfixes_query_version(x11.get(), 4, 0), nullptr));
    const auto cursor =
        own_reply(xcb_xfixes_get_cursor_image_reply(x11.get(), xcb_xfixes_get_cursor_image(x11.get()), nullptr));
    EXPECT_THAT(
        std::span(xcb_xfixes_get_cursor_image_cursor_image(cursor.get()), std::size_t{cursor->width} * cursor->height),
        testing::Each(0));

    display.create_window({50, 50});
    await_color(5, 5, 0xffffff); // It has come to the top again.

    xcb_force_screen_saver(x11.get(), XCB_SCREEN_SAVER_ACTIVE);
    await("the screen saver to go", [&] {
        return own_reply(
                   xcb_screensaver_query_info_reply(x11.get(), xcb_screensaver_query_info(x11.get(), root), nullptr))
                   ->state != XCB_SCREENSAVER_STATE_ON;
    });
    await_color(5, 5, 0xffffff);

    constexpr std::uint8_t control = 37;
    constexpr std::uint8_t b = 56;
    constexpr std::uint8_t down = 116;
    const auto press = [&](std::uint8_t key) {
        for (const auto& [type, code] : {std::pair(XCB_KEY_PRESS, control),
                                         {XCB_KEY_PRESS, key},
                                         {XCB_KEY_RELEASE, key},
                                         {XCB_KEY_RELEASE, control}}) {
            xcb_test_fake_input(x11.get(), static_cast<std::uint8_t>(type), code, XCB_CURRENT_TIME, XCB_NONE, 0, 0, 0);
        }
        xcb_flush(x11.get());
    };
    press(b);
    await_color(5, 5, 0);
    press(down);
    await("the fader", [&] { return status()["master"]["fader"] == 0.9; });
    std::this_thread::sleep_for(10ms); // Or it would be taken for the key repeating.
    press(down);
    await("the fader", [&] { return status()["master"]["fader"] == 0.8; });
    press(b);
    await_color(5, 5, 0xcccccc);
}

} // namespace
} // namespace ghost::test
