#include "faulty.hpp"
#include "support/program.hpp"

#include <fmt/format.h>

namespace ghost::test {
namespace {

using testing::HasSubstr;

void expect_no_restart(Faulty& show) {
    const Json status = show.status();
    EXPECT_EQ(status["engine_pid"], show.first_engine) << show.client.log();
    EXPECT_EQ(status["gpu"]["recoveries"], 0);
}

TEST(Shortage, OfOneCallCostsNothingThatLasts) {
    Faulty show(still_show);
    int width = 64;
    const auto resize = [&](int to) {
        show.client.patch(fmt::format(R"([{{"op": "replace", "path": "/size/0", "value": {}}}])", to));
    };
    const std::string picture = show.client.screenshot_png();
    for (const char* call : {"image", "buffer", "submit", "record", "wait", "poll"}) {
        for (int nth = 1; nth <= 2; ++nth) {
            SCOPED_TRACE(fmt::format("{} {}", call, nth));
            show.set(fmt::format("{} {} {}", call, nth, nth == 1 ? "memory" : "host_memory"));
            while (show.fired() == 0) {
                resize(width += width / 4);
                show.step(1);
                EXPECT_EQ(show.client.screenshot().size.width, width);
                resize(64);
                ASSERT_LE(difference(show.client.screenshot_png(), picture), fusion_error);
                width = call == std::string_view("buffer") ? width : width % 97 + 500;
            }
        }
    }
    expect_no_restart(show);
}

TEST(Shortage, FailsTheNodeThatAskedUntilMemoryIsBack) {
    Faulty show(still_show);
    const std::string picture = show.client.screenshot_png();
    show.folder.write("wide.png", io::encode_png(std::vector(std::size_t{500} * 4, std::byte{255}), {500, 1}, false));
    show.set("image 1 memory lasting width 500");
    show.client.patch(
        R"([{"op": "add", "path": "/nodes/wide", "value": {"type": "image.file", "inputs": {"file": "wide.png"}}},
        {"op": "add", "path": "/nodes/large", "value": {"type": "image.fit", "inputs": {"image": {"from": "soft"}, "size": [600, 20]}}},
        {"op": "add", "path": "/nodes/both", "value": {"type": "image.blend", "inputs": {"a": {"from": "soft"}, "b": {"from": "large"}}}},
        {"op": "replace", "path": "/output", "value": "both"}])");
    EXPECT_LE(difference(show.client.screenshot_png(), picture), fusion_error);
    const Json errors = show.status()["errors"];
    ASSERT_EQ(errors.size(), 2) << errors;
    EXPECT_EQ(errors[0]["node"], "large");
    EXPECT_EQ(errors[1]["node"], "wide");
    EXPECT_THAT(errors[0]["message"], HasSubstr("out of GPU memory"));

    show.set("");
    EXPECT_TRUE(eventually([&] { return show.status()["errors"].empty(); }));
    EXPECT_GT(difference(show.client.screenshot_png(), picture), fusion_error);
    expect_no_restart(show);
}

TEST(Shortage, ThatLastsSkipsFramesWhileTheShowGoesOn) {
    Faulty show(feedback_show, {"show.json", "--offscreen"});
    int size = 64;
    for (const char* rule : {"submit 1 memory lasting", "allocate 1 memory lasting\nimage 1 memory lasting"}) {
        SCOPED_TRACE(rule);
        show.set(rule);
        show.client.patch(fmt::format(R"([{{"op": "replace", "path": "/size/0", "value": {}}}])", ++size));
        ASSERT_TRUE(eventually([&] { return !show.status()["errors"].empty(); }));
        const std::int64_t frame = show.status()["frame"];
        EXPECT_TRUE(eventually([&] { return show.status()["frame"] > frame + 5; }));
        EXPECT_THAT(show.client.refusal("screenshot"), HasSubstr("memory"));
        show.set("");
        ASSERT_TRUE(eventually([&] { return show.status()["errors"].empty(); }));
        EXPECT_GT(pixel(show.client.screenshot(), 32, 18)[0], 0);
    }
    expect_no_restart(show);
}

TEST(Shortage, InAPipelineIsTriedAgain) {
    Faulty show(still_show);
    const std::string picture = show.client.screenshot_png();
    show.set("pipeline 1 host_memory lasting");
    show.client.patch(R"([{"op": "replace", "path": "/nodes/flip/type", "value": "image.levels"}])");
    EXPECT_THAT(show.client.refusal("screenshot"), HasSubstr("memory"));
    show.set("");
    ASSERT_TRUE(eventually([&] { return show.status()["errors"].empty(); }));
    EXPECT_GT(difference(show.client.screenshot_png(), picture), fusion_error);
    expect_no_restart(show);
}

TEST(Shortage, EndsARenderWithAnError) {
    Faults faults(feedback_show);
    faults.set("submit 3 memory");
    const Finished finished =
        ghostlight(faults.folder, {"render", "show.json", "--frames", "6", "--out", "%d.png"}, faults.environment());
    EXPECT_EQ(finished.exit.code, 1);
    EXPECT_THAT(finished.errors, HasSubstr("out of GPU memory"));
}

} // namespace
} // namespace ghost::test
