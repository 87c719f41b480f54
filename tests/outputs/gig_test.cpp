#include "audio/signals.hpp"
#include "base/files.hpp"
#include "cli/bench/clock_signals.hpp"
#include "screens.hpp"
#include "window/sender.hpp"

#include <cmath>

namespace ghost::test {
namespace {

namespace fs = std::filesystem;

/// Follows docs/timecoded-show.md, with projectors a tenth of the size.
class Gig : public Screens {
protected:
    Gig() { fs::copy(source_folder() / "examples/gigs/gala", folder.path()); }

    void play_in(const std::string& venue) {
        host = std::make_unique<McpClient>(
            folder,
            std::vector<std::string>{"show.json", "--venue", venue, "--recover", "--size", "360x108", "--paused"},
            on_display());
        left = window_of("left");
        right = window_of("right");
    }

    /// Jumps to just before a time, and plays across it.
    void cross(double seconds) {
        host->call("clock_locate", {{"seconds", seconds - 0.1}});
        host->call("clock_step", {{"frames", 10}});
    }

    Json cue() { return host->call("pin_get", {{"pin", "cues.name"}})["value"][0]; }

    /// Until the light of both projectors adds up to the show's picture along a row.
    void await_seamless(double level = 1) {
        const io::Picture whole = host->screenshot();
        EXPECT_GT(std::ranges::count_if(whole.bytes(), [](std::byte code) { return code > std::byte{30}; }),
                  360 * 108 * 9 / 8);
        await("a seamless wall", [&] {
            const auto light = [](double code) { return std::pow(code / 255, 2.2); };
            const std::array sent{display.pixels(left), display.pixels(right)};
            bool seamless = sent[0].size == Size{192, 108} && sent[1].size == sent[0].size;
            for (std::uint32_t index = 0; index < 360 * 3 && seamless; ++index) {
                const std::uint32_t x = index / 3;
                const auto channel = [&](std::uint32_t color) { return (color >> (16 - (8 * (index % 3)))) & 255; };
                const double sum = (x < 192 ? light(channel(sent[0].at(x, 50))) : 0) +
                                   (x >= 168 ? light(channel(sent[1].at(x - 168, 50))) : 0);
                seamless = std::abs((255 * std::pow(sum, 1 / 2.2)) - (level * pixel(whole, x, 50)[index % 3])) < 2.5;
            }
            return seamless;
        });
    }

    std::uint32_t left = 0;
    std::uint32_t right = 0;
};

TEST_F(Gig, AnOperatorRehearsesLinesUpAndRunsTheTimecodedShow) {
    play_in("desk.venue.json");
    cross(35);
    EXPECT_EQ(cue(), "Rose");
    await("two pictures", [&] { return color_at(300, 180) != 0 && color_at(1000, 180) != 0; });
    host->call("quit");
    host->wait_for_exit();

    plug("HDMI-1", 0, 200, {192, 108});
    plug("HDMI-2", 192, 200, {192, 108});
    EXPECT_THAT(ghostlight(folder, {"displays"}, on_display()).output, testing::HasSubstr(R"("display": "HDMI-2")"));
    write_sound(folder / "timecode.wav", cli::bench::LtcSignal(TimecodeRate::fps_25, {1, 0, 0}).play(25 * 60).samples);
    Json show = Json::parse(read_file(folder / "show.json", 1 << 20));
    show["clock"]["ltc"]["file"] = "timecode.wav";
    show["clock"]["dropout"] = "hold";
    folder.write("show.json", show.dump());
    EXPECT_EQ(ghostlight(folder, {"validate", "show.json", "--venue", "hall.venue.json"}).exit.code, 0);
    play_in("hall.venue.json");

    Sender keys(display, left);
    const auto press_control_and = [&](std::uint8_t key) {
        constexpr std::uint8_t control = 37;
        keys.hold(control, true);
        keys.press(key);
        keys.hold(control, false);
    };
    constexpr std::uint8_t k = 45;
    press_control_and(k);
    await_color(0, 200, 0x33ff66); // The frame of the first output.
    master({{"pattern", "black"}});
    Json venue = Json::parse(read_file(folder / "hall.venue.json", 1 << 20));
    venue["outputs"]["left"]["black_lift"] = 0.2;
    folder.write("hall.venue.json", venue.dump());
    await_color(50, 250, 0x333333);
    edit("/outputs/left/black_lift", 0);
    press_control_and(k);

    await_seamless();
    for (const auto& [seconds, name] : {std::pair(5, "Dawn"), {20, "Storm"}, {30, "Rose"}}) {
        cross(seconds);
        EXPECT_EQ(cue(), name);
        await_seamless();
    }
    EXPECT_EQ(status()["clock"]["source"], "ltc");
    for (const auto& [key, name] :
         {std::pair<std::uint8_t, const char*>(56, "blackout"), {43, "freeze"}, {46, "safe"}}) {
        for (const bool on : {true, false}) {
            press_control_and(key);
            // NOLINTNEXTLINE(modernize-type-traits): it misreads a captured binding
            await(name, [&] { return status()["master"][name] == on; });
        }
    }
    unplug("HDMI-2");
    await("the unplugging", [&] { return output("right")["state"] == "unplugged"; });
    restart_engine();
    plug("HDMI-2", 192, 200, {192, 108});
    await_seamless();

    cross(52.5);
    EXPECT_EQ(cue(), "Fade out");
    const double level = status()["master"]["level"];
    EXPECT_NEAR(level, 0.5, 0.03);
    await_seamless(level);
    cross(56);
    await_seamless(0);
    constexpr std::uint8_t space = 65;
    keys.press(space);
    await("the bows", [&] {
        host->call("clock_step", {{"frames", 10}});
        return status()["master"]["level"] == 1;
    });
    EXPECT_EQ(cue(), "Bows");
    await_seamless();
    EXPECT_EQ(status()["errors"], Json::array());
}

} // namespace
} // namespace ghost::test
