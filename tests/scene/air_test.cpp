#include "studio.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

namespace ghost::test {
namespace {

TEST(Air, HazeShowsABeamAsFarAsItGoes) {
    SceneStudio studio;
    studio.add_props();
    const std::string haze = studio.add("scene.haze", R"("density": 0.2, "forward": 0, "wisps": 0)");
    const auto view = [&](const std::string& name, const std::string& scene, std::string_view preset) {
        studio.view(name, fmt::format(R"("camera": @flat, "background": 0, "preset": "{}", "scene": [{}, {}])", preset,
                                      haze, scene));
    };
    const std::string spot = studio.add(
        "light.spot",
        R"("position": [-2, 0, -0.5], "direction": [1, 0, 0], "angle": 8, "softness": 0, "intensity": 100, "shadow": true)");
    view("open", spot, "eco");
    view("blocked",
         spot + ", " +
             studio.add("scene.object",
                        R"("position": [0, 0, -0.5], "scale": [0.05, 0.6, 0.6], "mesh": )" + studio.add("mesh.box")),
         "balanced");
    view("lamp", studio.add("light.point", R"("position": [0, 0, -20], "range": 20, "intensity": 1)"), "eco");
    view("scrim",
         spot + ", " + studio.card(R"("alpha": "blend", "unlit": true, "color": 0)", R"("position": [0, 0, -1])"),
         "eco");
    studio.render(2);
    const double chord = 2 * 2 * std::tan(4 * std::numbers::pi / 180);
    EXPECT_NEAR(studio.at("open")[0], level(0.2 * chord * 100 / 4 / 4), 3);
    EXPECT_EQ(studio.at("open", 0, 0.25)[0], 0);
    EXPECT_EQ(studio.at("scrim"), studio.at("open"));
    EXPECT_GT(studio.at("open", 0.5, 0)[0], 100);
    EXPECT_NEAR(studio.at("blocked", -0.4, 0, 1)[0], studio.at("open", -0.4, 0)[0], 3);
    EXPECT_EQ(studio.at("blocked", 0.4, 0, 1)[0], 0);
    EXPECT_NEAR(studio.at("lamp", 0.5, 0)[0], level(0.2 / 4 * (std::numbers::pi / 0.5 - 0.27)), 6);
}

TEST(Air, CloudsCoverTheSkyDriftAndShadeTheGround) {
    SceneStudio studio;
    const std::string ground = studio.add("scene.object", R"("scale": 900, "mesh": )" + studio.add("mesh.plane"));
    const std::string up = studio.add("scene.camera", R"("position": [0, 1, 0], "target": [0, 9, -4], "fov": 90)");
    const std::string down = studio.add("scene.camera", R"("position": [0, 90, 0], "target": [0, 0, -1], "fov": 120)");
    const auto view = [&](const std::string& name, std::string_view camera, std::string_view clouds,
                          std::string_view sun = "1") {
        studio.view(
            name,
            fmt::format(
                R"("camera": {}, "preset": "eco", "scene": [{}, {}, {}])", camera, ground,
                studio.add("scene.clouds", fmt::format(R"("height": 100, "thickness": 80, "size": 150, {})", clouds)),
                studio.add("light.sun",
                           fmt::format(R"("direction": [0.3, -1, 0], "shadow": false, "color": {})", sun))));
    };
    view("clear", up, R"("cover": 0)");
    view("broken", up, R"("cover": 0.45, "wind": [3000, 0])");
    view("overcast", up, R"("cover": 1, "wind": 0)", R"("#f00")");
    view("sunny", down, R"("cover": 0)");
    view("dappled", down, R"("cover": 0.45)");
    studio.render(2);
    const auto all = static_cast<int>(SceneStudio::size.area());
    EXPECT_EQ(covered(studio.picture("clear")), 0);
    EXPECT_THAT(covered(studio.picture("broken")), testing::AllOf(testing::Gt(all / 5), testing::Lt(all * 9 / 10)));
    EXPECT_GT(covered(studio.picture("overcast")), all * 95 / 100);
    EXPECT_THAT(studio.at("overcast"), testing::ElementsAre(testing::Gt(60), 0, 0, testing::Gt(200)));
    EXPECT_FALSE(std::ranges::equal(studio.picture("broken", 0).bytes(), studio.picture("broken", 1).bytes()));
    EXPECT_TRUE(std::ranges::equal(studio.picture("overcast", 0).bytes(), studio.picture("overcast", 1).bytes()));
    EXPECT_THAT(studio.differing("sunny", "dappled", 40),
                testing::AllOf(testing::Gt(all / 10), testing::Lt(all * 9 / 10)));
}

TEST(Air, TooManyOfAFixtureIsAnErrorThatSaysSo) {
    const auto error_of = [](std::string_view type, std::string_view one, std::string_view other) {
        SceneStudio studio;
        studio.view("both", fmt::format(R"("scene": [{}, {}])", studio.add(type, one), studio.add(type, other)));
        try {
            studio.render();
        } catch (const std::exception& error) {
            return std::string(error.what());
        }
        return std::string();
    };
    EXPECT_THAT(error_of("scene.clouds", "", R"("height": 9)"), testing::HasSubstr("more than one scene.clouds"));
    EXPECT_THAT(error_of("light.probes", "", R"("count": 1000)"), testing::HasSubstr("over the limit of 16384"));
}

} // namespace
} // namespace ghost::test
