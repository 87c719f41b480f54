#include "base/fit.hpp"
#include "sender.hpp"
#include "stage.hpp"
#include "support/program.hpp"

#include <fmt/format.h>

#include <fstream>
#include <sstream>

namespace ghost::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;
using testing::Not;

std::string read_proc(const std::filesystem::path& file) {
    std::ostringstream text;
    text << std::ifstream(file).rdbuf();
    return text.str();
}

/// How often a thread has gone to sleep.
std::int64_t sleeps_of(const std::filesystem::path& thread) {
    constexpr std::string_view key = "\nvoluntary_ctxt_switches:";
    const std::string status = read_proc(thread / "status");
    return status.contains(key) ? std::stoll(status.substr(status.find(key) + key.size())) : 0;
}

class Window : public Stage {
protected:
    void write_png(std::string_view name, Size size, Rgba color) {
        std::vector<std::byte> bytes(size.area() * 4);
        for (std::size_t index = 0; index < bytes.size(); ++index) {
            bytes[index] = static_cast<std::byte>(color[index % 4]);
        }
        folder.write(name, io::encode_png(bytes, size, true));
    }

    /// Until the window's thread and the whole engine have slept for so long, and so the small copy is up to date. The
    /// keeper's loop is left out: it hears of every file that another test makes beside the show's folder.
    void await_rest(Clock::duration length = 500ms) {
        const std::string engine = fmt::format("/proc/{}/task", status()["engine_pid"].get<int>());
        const auto sleeps = [&] {
            std::int64_t total = sleeps_of(fmt::format("/proc/{}", host->process_id()));
            for (const auto& thread : std::filesystem::directory_iterator(engine)) {
                total += sleeps_of(thread);
            }
            return total;
        };
        eventually("the window and the engine to sleep", [&, last = std::int64_t{0}, since = Clock::now()] mutable {
            std::this_thread::sleep_for(50ms);
            const std::int64_t now = sleeps();
            since = std::exchange(last, now) == now ? since : Clock::now();
            return Clock::now() - since > length;
        });
    }
};

TEST_F(Window, ShowsTheMovingPictureFromAKeeperWithNoGpuAndClosingItEndsTheShow) {
    play(moving_show(), {}, {"SDL_FRAMEBUFFER_ACCELERATION=1"});
    await_motion();
    EXPECT_TRUE(shows({128, 72}, {128, 72}));
    const std::string libraries = read_proc(fmt::format("/proc/{}/maps", host->process_id()));
    EXPECT_THAT(libraries, HasSubstr("libX11"));
    for (const char* driver : {"libGL", "libEGL", "libvulkan_", "libVkLayer", "_dri"}) {
        EXPECT_THAT(libraries, Not(HasSubstr(driver)));
    }

    Sender sender(display, window);
    constexpr std::uint8_t f11 = 95;
    sender.press(f11);
    eventually("the outcome of F11", [&] { return host->log().contains("hitch_pin: "); });
    sender.press(f11 + 1);
    eventually("the outcome of F12", [&] { return host->log().contains("hitch_export: "); });
    sender.close();
    EXPECT_EQ(host->wait_for_exit().code, 0);
}

TEST_F(Window, AHeldPictureStaysSharpAndIdleAndTheSmallCopyStandsInOnlyOnceItIsLost) {
    constexpr Size size{960, 40};
    Json show = moving_show(size);
    // Squares of one pixel, which the small copy blurs, in red and yellow.
    show["nodes"]["out"] = {{"type", "image.checker"},
                            {"inputs", {{"a", "#ffff00"}, {"b", "#ff0000"}, {"size", 1.0 / size.height}}}};
    play(show, {"--paused"});
    const auto is_sharp = [](std::uint32_t color) {
        return color > 0xffe000 || (color >> 8 > 0xfeff && color < 0xff4000);
    };
    const auto sharp = [&] { return shows(size, size, is_sharp); };
    eventually("the picture", sharp);
    expose();
    eventually("the picture after an expose", sharp);
    display.resize(window, {960, 60});
    eventually("bars", [&] { return shows({960, 60}, size, is_sharp); });
    display.resize(window, size);
    eventually("the picture after a resize", sharp);
    await_rest(3200ms);

    with_no_engine("three engines to die", [&] {
        EXPECT_TRUE(sharp());
        return status()["restarts"] >= 3;
    });
    eventually("an engine", [&] { return status()["gpu"]["state"] == "ok"; });
    await_rest();
    kill(status()["engine_pid"], SIGSTOP);
    expose();
    const auto is_blurred = [&](std::uint32_t color) { return is_moving_show(color) && !is_sharp(color); };
    with_no_engine("the small copy", [&] { return is_blurred(center()); });
    EXPECT_TRUE(shows(size, size, [&](std::uint32_t color) { return is_moving_show(color); }));
    eventually("the sharp picture again", sharp);
}

TEST_F(Window, TheKeeperPaintsTheLastHeldPictureWithTheSameBars) {
    play(moving_show());
    await_motion();
    host->call("clock_pause");
    await_rest();
    const std::uint32_t held = center();
    const auto is_held = [held](std::uint32_t color) { return color == held; };
    with_no_engine("the keeper to give up", [&] { return status()["safe_image"] == true; });
    EXPECT_TRUE(shows({128, 72}, {128, 72}, is_held)); // The show has no safe image.
    for (const Size size : {Size{301, 100}, Size{90, 201}}) {
        display.resize(window, size);
        with_no_engine("a resized picture", [&] { return shows(size, fit_inside({128, 72}, size), is_held); });
        expose();
        with_no_engine("an exposed picture", [&] { return shows(size, fit_inside({128, 72}, size), is_held); });
    }
    EXPECT_EQ(status()["safe_image"], true);
}

TEST_F(Window, TheSafeImageIsLoadedBeforehandFollowsItsFileAndGoesWhenAnEngineDraws) {
    write_png("art/safe.png", {10, 10}, {255, 255, 255, 128});
    write_png("art/other.png", {40, 10}, {0, 255, 0, 255});
    Json show = moving_show();
    show["safe_image"] = "art/safe.png";
    play(show, {"--paused"});
    await_rest();
    std::filesystem::remove(folder / "art/safe.png");
    const auto await_color = [&](Size picture, std::uint32_t wanted) {
        with_no_engine(fmt::format("a safe image of {:06x}", wanted), [&] {
            return shows({128, 72}, picture, [wanted](std::uint32_t color) { return color == wanted; });
        });
    };
    await_color({72, 72}, 0xbcbcbc);
    write_png("art/safe.png", {10, 10}, {0, 0, 255, 255});
    await_color({72, 72}, 0x0000ff);
    folder.write("art/safe.png", "no picture");
    with_no_engine("a complaint", [&] { return host->log().contains("the safe image is not loaded"); });
    expose();
    await_color({72, 72}, 0x0000ff);
    host->patch(R"([{"op": "add", "path": "/safe_image", "value": "art/other.png"}])");
    await_color({128, 32}, 0x00ff00);
    eventually("the show", [&] { return shows({128, 72}, {128, 72}); });
}

TEST_F(Window, FullScreenFillsADisplayThatHasNoWindowManager) {
    play(moving_show(), {"--fullscreen"});
    eventually("a full screen", [&] { return shows(screen, fit_inside({128, 72}, screen)); });
}

TEST(NoDisplay, TheErrorSaysWhatToDo) {
    const Scratch folder;
    folder.write("show.json", R"({"ghostlight": 1, "nodes": {}})");
    const Finished finished = ghostlight(folder, {"play", "show.json"}, {"DISPLAY"});
    EXPECT_EQ(finished.exit.code, 1);
    EXPECT_THAT(finished.errors, testing::AllOf(HasSubstr("DISPLAY"), HasSubstr("--offscreen")));
}

} // namespace
} // namespace ghost::test
