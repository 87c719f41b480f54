#include "faulty.hpp"
#include "support/display.hpp"
#include "support/program.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ghost::test {
namespace {

using testing::HasSubstr;

void expect_unharmed(Faulty& show) {
    const Json status = show.status();
    EXPECT_EQ(status["engine_pid"], show.first_engine) << show.client.log();
    EXPECT_EQ(status["gpu"]["state"], "ok");
    EXPECT_EQ(status["errors"], Json::array());
}

void set_sigma(Faulty& show, double sigma) {
    show.client.patch(fmt::format(R"([{{"op": "replace", "path": "/nodes/soft/inputs/sigma", "value": {}}}])", sigma));
}

TEST(DeviceLoss, AtAnyCallLeavesTheSameEngineAndTheSamePicture) {
    Faulty show(still_show);
    const std::string picture = show.client.screenshot_png();
    for (const char* call : {"submit", "wait", "poll"}) {
        for (int nth = 1; nth <= 3; ++nth) {
            SCOPED_TRACE(fmt::format("{} {}", call, nth));
            const int before = show.recoveries();
            show.set(fmt::format("{} {} lost {}", call, nth, nth == 2 ? "" : "sticky"));
            while (show.fired() == 0) {
                set_sigma(show, 2);
                const std::int64_t frame = show.status()["frame"];
                EXPECT_EQ(show.step(2)["frame"], frame + 2);
                set_sigma(show, 1);
                ASSERT_LE(difference(show.client.screenshot_png(), picture), fusion_error);
            }
            ASSERT_LE(difference(show.client.screenshot_png(), picture), fusion_error);
            EXPECT_EQ(show.recoveries(), before + 1);
        }
    }
    expect_unharmed(show);
}

TEST(DeviceLoss, InANodeOrAPipelineIsNotTheirError) {
    Faulty show(still_show);
    const std::string picture = show.client.screenshot_png();
    std::filesystem::copy_file(show.folder / "tile.png", show.folder / "copy.png");
    show.set("image 1 lost");
    show.client.patch(R"([{"op": "replace", "path": "/nodes/file/inputs/file", "value": "copy.png"}])");
    EXPECT_LE(difference(show.client.screenshot_png(), picture), fusion_error);
    EXPECT_EQ(show.recoveries(), 1);

    show.set("pipeline 1 lost");
    show.client.patch(R"([{"op": "replace", "path": "/nodes/flip/type", "value": "image.levels"}])");
    EXPECT_GT(difference(show.client.screenshot_png(), picture), fusion_error);
    EXPECT_EQ(show.recoveries(), 2);
    expect_unharmed(show);
}

TEST(DeviceLoss, NeverBlanksTheWindow) {
    Display display;
    Faulty show(feedback_show, {"show.json", "--paused"}, {"DISPLAY=" + display.name()});
    const std::uint32_t window = display.windows().at(0);
    const auto red = [&] {
        const WindowPixels pixels = display.pixels(window);
        return static_cast<int>(pixels.at(pixels.size.width / 2, pixels.size.height / 2) >> 16);
    };
    const auto settle = [&](int least) {
        const int wanted = pixel(show.client.screenshot(), 32, 18)[0];
        EXPECT_TRUE(eventually([&] {
            EXPECT_GE(red(), least);
            return red() == wanted;
        }));
        return wanted;
    };
    show.step(5);
    int level = settle(0);
    for (const char* rule : {"present 1 lost sticky", "acquire 1 lost sticky", "submit 1 lost", "present 1 out_of_date",
                             "present 1 memory", "acquire 1 surface_lost", "acquire 1 memory", "submit 1 memory",
                             "acquire 1 out_of_date\nswapchain 1 memory", "acquire 1 out_of_date\nswapchain 1 lost"}) {
        SCOPED_TRACE(rule);
        show.await_checkpoint();
        show.set(rule);
        const int stepping = show.client.send("clock_step");
        EXPECT_TRUE(eventually([&] {
            const int now = red();
            EXPECT_GE(now, level);
            return now > level;
        }));
        show.client.receive(stepping);
        level = settle(level);
        EXPECT_GT(show.fired(), 0);
    }
    EXPECT_EQ(show.recoveries(), 4);
    expect_unharmed(show);
}

TEST(DeviceLoss, TakesThreeAttemptsAndThenTheKeeperGoesOnTrying) {
    Faulty show(feedback_show);
    show.step(20);
    const std::string picture = show.client.screenshot_png();
    show.await_checkpoint();
    show.set("submit 1 lost sticky\ndevice 1 refused\ndevice 1 lost");
    EXPECT_LE(difference(show.client.screenshot_png(), picture), fusion_error);
    EXPECT_EQ(show.fired(), 3);
    expect_unharmed(show);

    show.set("submit 1 lost sticky\ndevice 1 refused lasting");
    EXPECT_THAT(show.client.refusal("screenshot"), HasSubstr("GPU recovery failed"));
    EXPECT_EQ(show.status()["gpu"]["state"], "failed");
    show.set("");
    ASSERT_TRUE(eventually([&] { return show.status()["gpu"]["state"] == "ok"; }));
    EXPECT_LE(difference(show.client.screenshot_png(), picture), fusion_error);
}

TEST(DeviceLoss, QuarantinesTheNodeWhosePassCausesIt) {
    Faulty show(still_show, {"show.json", "--offscreen"});
    show.set("shader invert( 1 lasting");
    show.client.patch(R"([{"op": "add", "path": "/nodes/time", "value": {"type": "time.clock"}},
        {"op": "add", "path": "/nodes/dim", "value": {"type": "image.blend", "inputs": {"b": {"from": "file"}, "opacity": {"from": "time.seconds"}}}},
        {"op": "replace", "path": "/nodes/flip/inputs/image", "value": {"from": "dim"}}])");
    ASSERT_TRUE(eventually([&] { return !show.status()["quarantined"].empty(); })) << show.client.log();
    EXPECT_TRUE(eventually([&] { return pixel(show.client.screenshot(), 32, 18)[2] > 0; })); // Frame 0 is black.
    const Json status = show.status();
    EXPECT_EQ(status["quarantined"], Json{"flip"});
    EXPECT_LE(status["gpu"]["recoveries"], 4);
    EXPECT_EQ(status["engine_pid"], show.first_engine);
}

TEST(DeviceLoss, ThatNoPassCausesBlamesNoNode) {
    Faulty show(feedback_show);
    for (const int period : {7, 8, 15, 16, 22}) {
        const int before = show.recoveries();
        show.set(fmt::format("submit {} lost every", period));
        while (show.recoveries() < before + 3) {
            show.step(4);
        }
    }
    show.set("");
    show.client.screenshot();
    EXPECT_EQ(show.status()["quarantined"], Json::array());
    expect_unharmed(show);
}

TEST(DeviceLoss, EndsARenderWithAnError) {
    Faults faults(feedback_show);
    for (const char* rule : {"submit 3 lost", "wait 2 lost sticky", "pipeline 1 lost"}) {
        faults.set(rule);
        const Finished finished = ghostlight(faults.folder, {"render", "show.json", "--frames", "6", "--out", "%d.png"},
                                             faults.environment());
        EXPECT_EQ(finished.exit.code, 1) << rule;
        EXPECT_THAT(finished.errors, HasSubstr("the GPU device was lost")) << rule;
    }
}

} // namespace
} // namespace ghost::test
