// Plays the examples of docs/vj-set.md and docs/gallery.md through, in a window, as those guides say.
#include "../window/sender.hpp"
#include "support/eventually.hpp"
#include "support/mcp_client.hpp"
#include "support/program.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <csignal>
#include <set>

namespace ghost::test {
namespace {

namespace fs = std::filesystem;

// The key codes of Xvfb's keyboard.
constexpr std::uint8_t key_1 = 10, key_q = 24, key_w = 25, key_e = 26, key_a = 38, key_c = 54, space = 65;

class Gig : public testing::Test {
protected:
    /// A copy, at a tenth of the frame rate so that the CPU driver keeps up.
    void play(const std::string& name, std::string_view patch) {
        fs::copy(source_folder() / "examples", folder.path(), fs::copy_options::recursive);
        folder.write("edit.json", fmt::format(R"([{{"op": "add", "path": "/fps", "value": 6}}, {}])", patch));
        const Finished patched = ghostlight(folder, {"patch", "gigs/" + name, "edit.json"});
        ASSERT_EQ(patched.exit.code, 0) << patched.errors;
        host = std::make_unique<McpClient>(folder,
                                           std::vector<std::string>{"gigs/" + name, "--size", "128x72", "--paused"},
                                           std::vector{"DISPLAY=" + display.name(), std::string("TZ=Europe/Berlin")});
        step();
        ASSERT_TRUE(eventually([&] { return !display.windows().empty(); }));
        window = display.windows().back();
        keys = std::make_unique<Sender>(display, window);
    }

    void step(int frames = 1) { host->call("clock_step", {{"frames", frames}}); }
    Json pin(std::string_view name) { return host->call("pin_get", {{"pin", name}})["value"][0]; }
    void set(std::string_view path, const Json& value) {
        host->call("show_patch", {{"patch", {{{"op", "add"}, {"path", path}, {"value", value}}}}});
    }
    /// Runs frames until a pin has a value.
    void await(std::string_view name, const Json& value) {
        ASSERT_TRUE(eventually([&] { return step(), pin(name) == value; })) << name << " is " << pin(name);
    }

    /// The mean level of the window, from 0 to 255, once it has the last frame.
    double brightness() {
        const io::Picture picture = host->screenshot();
        WindowPixels seen;
        double sum = 0;
        EXPECT_TRUE(eventually([&] {
            seen = display.pixels(window);
            sum = 0;
            for (std::uint32_t at = 0; at < seen.colors.size() && seen.size == picture.size; ++at) {
                const auto [red, green, blue, alpha] = pixel(picture, at % seen.size.width, at / seen.size.width);
                if (std::abs(static_cast<int>(seen.colors[at] >> 16) - red) > 2) {
                    return false;
                }
                sum += (red + green + blue) / 3.0;
            }
            return seen.size == picture.size;
        }));
        return sum / static_cast<double>(seen.colors.size());
    }

    void restart_engine() {
        kill(host->call("status")["engine_pid"], SIGKILL);
        ASSERT_TRUE(eventually([&] {
            const Json status = host->call("status");
            return status["restarts"] == 1 && status["gpu"]["state"] == "ok";
        }));
    }

    void expect_no_node_failed() {
        for (const Json reply = host->call("events"); const Json& event : reply["events"]) {
            EXPECT_FALSE(event["kind"] == "node_failed" && !event.value("node", "").empty())
                << event; // Another test may have the port.
        }
    }

    Display display{{320, 200}};
    Scratch folder;
    std::unique_ptr<McpClient> host;
    std::uint32_t window = 0;
    std::unique_ptr<Sender> keys;
};

TEST_F(Gig, TheVjPlaysASetOfSixHours) {
    play("vj.json", R"({"op": "add", "path": "/clock/tempo", "value": 180})"); // A bar is 8 frames.
    const Json names = host->call("show_get", {{"path", "/nodes/looks/inputs/names"}})["value"];
    for (std::size_t clip = names.size(); clip-- > 0;) {
        if (clip % 2 == 0) {
            keys->press(static_cast<std::uint8_t>(key_1 + clip));
        } else {
            host->call("control_input", {{"midi", {144, 36 + clip, 100}}});
        }
        await("looks.name", names[clip]);
        EXPECT_NEAR(std::remainder(host->call("status")["clock"]["beat"].get<double>(), 4), 0, 1e-6);
        step(5);
        EXPECT_GT(brightness(), 3) << names[clip];
    }
    keys->press(key_q);
    await("titles.name", "title");
    keys->press(key_c);
    await("hue", 0.8);
    keys->press(key_w);
    await("titles.name", "ticker");

    host->call("clock_locate", {{"seconds", 6 * 3600}});
    keys->press(space);
    await("looks.playing", 1);
    restart_engine();
    step(5);
    EXPECT_EQ(pin("looks.playing"), 1);
    EXPECT_EQ(pin("hue"), 0.8);
    EXPECT_GT(brightness(), 3);
    keys->press(key_e);
    await("titles.playing", -1);
    set("/nodes/looks/inputs/hold", 4);
    keys->press(key_a);
    await("looks.playing", 3);
    expect_no_node_failed();
}

TEST_F(Gig, TheInstallationBootsWithinItsHoursAndKeepsThemForAMonth) {
    play("installation.json", R"({"op": "add", "path": "/nodes/date/inputs/rehearse", "value": "2027-03-09 14:00"})");
    await("mood.name", "waiting");
    step(20);
    EXPECT_GT(brightness(), 20);
    keys->hold(space, true);
    await("out.name", "visited");
    keys->hold(space, false);
    await("space.down", false);
    restart_engine();
    step(2);
    EXPECT_EQ(pin("out.name"), "visited");
    set("/nodes/mood/inputs/rules/3", "visited -> waiting when not near for 1");
    await("out.name", "waiting");
    set("/nodes/mood/inputs/rules/4", "visited -> stuck after 1");
    keys->hold(space, true);
    await("mood.name", "stuck");
    step(10);
    EXPECT_EQ(pin("out.name"), "waiting");
    keys->hold(space, false);
    await("mood.name", "waiting");

    // Two hours a frame, through the start of summer time.
    set("/nodes/date/inputs/speed", 6 * 7200);
    host->call("clock_locate", {{"seconds", 0}});
    std::set<int> open_days;
    for (int frame = 0; frame < 28 * 12; ++frame) {
        step();
        const int hour = pin("date.hour");
        const int weekday = pin("date.weekday");
        const bool open = weekday != 0 && hour >= 10 && hour < (weekday == 4 ? 22 : 18);
        ASSERT_EQ(pin("out.name"), open ? "waiting" : "shut") << pin("date.text");
        open_days.insert(open ? pin("date").get<int>() / 86'400 : 0);
    }
    EXPECT_EQ(open_days.size(), 1 + 25);
    set("/nodes/date/inputs/speed", 1);
    set("/nodes/date/inputs/rehearse", "2027-12-25 12:00");
    step(35);
    EXPECT_THAT(brightness(), testing::AllOf(testing::Gt(0), testing::Lt(3))) << "only the notice shows";
    expect_no_node_failed();
}

} // namespace
} // namespace ghost::test
