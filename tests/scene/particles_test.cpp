#include "scene/particles/flow.hpp"
#include "studio.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

namespace ghost::test {
namespace {

using testing::ElementsAre;

/// Solid white boxes of 0.06 m that neither vary nor fade.
std::string emitter(SceneStudio& studio, std::string_view inputs) {
    return studio.add("scene.particles",
                      fmt::format(R"("mesh": {}, "material": @glow, "size": 0.06, "variety": 0, "end_color": 1, {})",
                                  studio.add("mesh.box"), inputs));
}

TEST(Particles, TheyFlyByTheClockAndForcesAndBlockersActOnThem) {
    constexpr int frames = 30;
    constexpr int last = frames - 1;
    SceneStudio studio;
    studio.add_props();
    // All emitters run from the first frame, so each starts its one particle when its turn comes.
    int turn = 0;
    const auto one = [&](const std::string& name, std::string_view inputs) {
        const std::string start =
            studio.add("logic.compare", fmt::format(R"("test": "equal", "a": @time.frame, "b": {})", frames * turn++));
        studio.flat(name, emitter(studio, fmt::format(R"("count": 1, "flow": 0, "scatter": 0, "burst": {}, {})", start,
                                                      inputs)));
    };
    const auto force = [&](std::string_view inputs) {
        return R"("velocity": 0, "forces": )" + studio.add("scene.force", inputs);
    };
    const std::string wall = R"("velocity": [1, 0, 0], "blockers": )" +
                             studio.card("", R"("position": [0.25, 0, 0], "rotation": [0, 0.25, 0])");
    one("thrown", R"("velocity": [1, 1, 0], "gravity": [0, -6, 0])");
    one("dragged", R"("velocity": [2, 0, 0], "drag": 10)");
    one("brief", R"("velocity": 0, "life": 0.25)");
    one("blown", force(R"("direction": [-1, 0, 0], "strength": 4)"));
    one("drawn", force(R"("kind": "attract", "position": [0, 9, 0], "strength": 2)"));
    one("whirled", force(R"("kind": "vortex", "position": [-90, 0, 0], "direction": [0, 0, 1], "strength": 2)"));
    one("stirred", force(R"("kind": "turbulence", "strength": 3)"));
    one("bounced", wall + R"(, "bounce": 1)");
    one("stopped", wall + R"(, "bounce": 0)");
    one("ended", wall + R"(, "die": true)");
    one("pushed",
        R"("velocity": 0, "bounce": 0, "blockers": )" +
            studio.card("", R"("rotation": [0, 0.25, 0], "position": )" +
                                studio.add("math.scale",
                                           R"("x": @frame, "scale": [[0.02, 0, 0]], "offset": [[-0.19, 0, 0]])")));
    studio.render(frames);

    const auto is_at = [&](const std::string& name, double x, double y, int frame = 29) {
        return studio.at(name, x, y, frame) == white;
    };
    EXPECT_TRUE(is_at("thrown", 0.25, 0.0625, 14));
    EXPECT_TRUE(is_at("thrown", 0.5, -0.25));
    EXPECT_TRUE(is_at("dragged", 0.2, 0));
    EXPECT_TRUE(is_at("brief", 0, 0, 13));
    EXPECT_EQ(covered(studio.picture("brief", 16)), 0);
    EXPECT_TRUE(is_at("blown", -0.5, 0));
    EXPECT_TRUE(is_at("drawn", 0, 0.25));
    EXPECT_TRUE(is_at("whirled", 0, 0.25));
    EXPECT_TRUE(is_at("stirred", 0, 0, 0) && !is_at("stirred", 0, 0));
    EXPECT_TRUE(is_at("bounced", 0.2, 0, 11) && is_at("bounced", 0, 0));
    EXPECT_TRUE(is_at("stopped", 0.25, 0));
    EXPECT_TRUE(is_at("ended", 0.2, 0, 11));
    EXPECT_EQ(covered(studio.picture("ended", last)), 0);
    EXPECT_TRUE(is_at("pushed", 0.39, 0));
}

TEST(Particles, RainStaysAboveRoughGroundAndSpritesFaceTheCamera) {
    constexpr int frames = 40;
    SceneStudio studio;
    studio.add_props();
    const std::string heights = studio.add(
        "math.scale",
        R"("scale": 0.1, "x": )" +
            studio.add("math.sin", R"("x": )" + studio.add("spread.linear", R"("end": 900, "count": 1089)")));
    const std::string ground =
        studio.add("scene.object", R"("mesh": )" + studio.add("mesh.heightfield",
                                                              R"("columns": 33, "size": 9, "heights": )" + heights));
    studio.flat("rain", emitter(studio, R"("count": 3000, "life": 0.6, "position": [0, 0.4, 0], "area": [1, 0, 0.8],
        "velocity": [0, -3, 0], "scatter": 1, "gravity": [0, -10, 0], "blockers": )" +
                                            ground));
    const std::string_view sparks =
        R"("count": 1, "life": 1000, "burst": true, "velocity": [0, 0, 0], "scatter": 0, "variety": 0)";
    const std::string black = studio.card(R"("unlit": true, "color": 0)", R"("position": [0, 0, -0.4])");
    const std::string disc = studio.add("scene.particles", fmt::format(R"({}, "size": 0.8, "color": "#f00")", sparks));
    studio.flat("disc", black + ", " + disc);
    studio.view("side", fmt::format(R"("scene": {}, "preset": "eco", "background": 0, "camera": {})", disc,
                                    studio.add("scene.camera", R"("position": [1, 1, 0])")));
    studio.render(frames);

    for (int frame = 0; frame < frames; ++frame) {
        for (int x = -70; x <= 70; ++x) {
            ASSERT_EQ(studio.at("rain", x / 100.0, -0.16, frame), nothing) << "on frame " << frame;
        }
    }
    EXPECT_GT(covered(studio.picture("rain", frames - 1)), 1500);
    EXPECT_THAT(studio.at("disc"), ElementsAre(testing::Gt(250), testing::Lt(9), testing::Lt(9), 255));
    EXPECT_NEAR(studio.at("disc", 0.2)[0], level(0.5625), 8);
    EXPECT_EQ(studio.at("disc", 0.35, 0.35)[0], 0);
    EXPECT_GT(studio.at("side")[0], 250);
}

TEST(Particles, TheFlowIsTheSameAtAnyFrameRate) {
    std::mt19937 random(3); // NOLINT(bugprone-random-generator-seed): the same on every run
    for (int trial = 0; trial < 100; ++trial) {
        const double rate = static_cast<double>(1 + (random() % 5000)) / 7;
        scene::Flow flow;
        for (double seconds = 0; seconds < 3;) {
            const double delta = static_cast<double>(1 + (random() % 1000)) / 1e4;
            const scene::Step step = flow.advance(delta, {100'000, 1, rate, 0});
            const double ticked = static_cast<double>(flow.ticks) / 60;
            seconds += delta;
            ASSERT_NEAR(ticked - step.lead, seconds, 1e-5);
            ASSERT_NEAR(static_cast<double>(flow.births), rate * ticked, 1.0001);
        }
    }
}

} // namespace
} // namespace ghost::test
