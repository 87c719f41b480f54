// Bounced light, against what can be worked out by hand.
#include "studio.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <numbers>

namespace ghost::test {
namespace {

struct Bounce : testing::Test {
    Bounce() {
        studio.add_props();
        studio.add("light.ambient", R"("intensity": 0)", "dark");
    }

    /// The camera "flat" looks at the far wall of a closed room, whose walls scatter half their light.
    std::string room(std::string_view material = R"("emission": 0)") {
        return studio.card(
            fmt::format(R"("color": 0.735, "roughness": 1, {})", material),
            R"("position": [[0, 0, -1], [0, 0, 1], [-1, 0, 0], [1, 0, 0], [0, -1, 0], [0, 1, 0]], "scale": 2.01,
                           "rotation": [[0, 0, 0], [0, 0.5, 0], [0, 0.25, 0], [0, -0.25, 0], [-0.25, 0, 0], [0.25, 0, 0]])");
    }
    /// A card that faces that wall from behind the camera.
    std::string panel(std::string_view material, double side, double z = 1) {
        return studio.card(material,
                           fmt::format(R"("position": [0, 0, {}], "rotation": [0, 0.5, 0], "scale": {})", z, side));
    }
    void view(const std::string& name, const std::string& scene, std::string_view preset = "ultra") {
        studio.view(name, fmt::format(R"("camera": @flat, "preset": "{}", "scene": [@dark, {}])", preset, scene));
    }

    SceneStudio studio;
};

TEST_F(Bounce, WhatGlowsLightsTheSceneThroughEveryBounce) {
    const std::string wall = studio.card(R"("roughness": 1)", R"("scale": 2)");
    const std::string furnace = room(R"("emissive": 1, "emission": 0.2)");
    view("furnace", furnace);
    view("probed", furnace + ", " + studio.add("light.probes", R"("position": 0, "size": 2, "count": 2)"), "high");
    view("lamp", wall + ", " + panel(R"("color": 0, "emissive": 1, "emission": 150)", 0.1));
    view("screen",
         wall + ", " + panel(R"("unlit": true, "color_map": )" + studio.add("image.solid", R"("color": "#0f0")"), 2));
    studio.folder.write("a.glsl",
                        "void surface(inout Surface s) { s.color.rgb = vec3(0); s.emissive = vec3(0, 0, 1); }");
    view("shader",
         fmt::format(
             "{}, {}", wall,
             studio.add("scene.object",
                        R"("mesh": @card, "position": [0, 0, 1], "rotation": [0, 0.5, 0], "scale": 2, "material": )" +
                            studio.add("material.shader", R"("file": "a.glsl")"))));
    studio.render(8);
    EXPECT_NEAR(studio.light("furnace", 7), 0.2 / (1 - 0.51), 0.015);
    EXPECT_NEAR(studio.light("probed", 7), 0.2 / (1 - 0.51), 0.03);
    EXPECT_NEAR(studio.light("lamp", 7), 150 * 0.01 / std::numbers::pi, 0.04);
    constexpr double form_factor = 0.554; // Of a square that is half its side away.
    EXPECT_NEAR(studio.light("screen", 7, 0, 1), form_factor, 0.04);
    EXPECT_NEAR(studio.light("screen", 7, 0, 0), 0, 0.01);
    EXPECT_NEAR(studio.light("shader", 7, 0, 2), form_factor, 0.04);
}

TEST_F(Bounce, AFlashDoesNotLagAndWhatMovesLeavesNoTrail) {
    const std::string on =
        studio.add("spread.get", R"("x": [4, 4, 4, 4, 4, 4, 4, 4, 0, 0, 0, 0, 4, 4], "index": @frame)");
    view("flashing", room() + ", " + panel(R"("color": 0, "emissive": 1, "emission": )" + on, 0.9, 0.9));
    // It is lit from the left, and the floor that it uncovers from the front.
    const std::string sliding = studio.card(
        R"("unlit": true, "color": "#f00")",
        R"("scale": 0.2, "position": )" +
            studio.add("math.scale", R"("x": @frame, "scale": [[0.08, 0, 0]], "offset": [[-0.6, 0, 0.4]])"));
    view("sliding", fmt::format("{}, {}, {}", studio.card(R"("roughness": 1)", R"("position": [0, 0, -1], "scale": 4)"),
                                sliding, studio.add("light.ambient", R"("intensity": 0.5)")));
    const std::string elsewhere =
        studio.add("scene.group", fmt::format(R"("position": [3, 0, 0], "objects": [{}, {}])", room(),
                                              panel(R"("color": 0, "emissive": 1, "emission": )" +
                                                        studio.add("math.multiply", R"("b": 20, "a": )" + on),
                                                    0.9, 0.9)));
    view("next door", fmt::format("{}, {}", room(R"("emissive": 1, "emission": 0.2)"), elsewhere));
    studio.render(14);
    const double lit = studio.light("flashing", 7);
    EXPECT_GT(lit, 0.1);
    EXPECT_LT(studio.light("flashing", 8), 0.03 * lit);
    EXPECT_GT(studio.light("flashing", 12), 0.7 * lit);
    EXPECT_NEAR(studio.light("flashing", 13), lit, 0.2 * lit);
    for (int frame = 8; frame < 14; ++frame) {
        EXPECT_NEAR(studio.light("next door", frame), studio.light("next door", 7), 0.04) << frame;
    }
    EXPECT_EQ(studio.at("sliding", 0.44, 0, 13), red);
    for (const int channel : {0, 1}) {
        EXPECT_NEAR(studio.light("sliding", 13, 0.25, channel), 0.5, 0.03);
    }
}

TEST_F(Bounce, ProbesFollowALightAndKeepItOnItsSideOfAWall) {
    const std::string strength =
        studio.add("spread.get", R"("x": [0, 0, 0, 0.3, 0.3, 0.3, 0.3, 0.3], "index": @frame)");
    // The light shines on the right wall alone, and a partition shuts the left half off.
    const std::string scene = fmt::format(
        "{}, {}, {}", room(),
        studio.add("scene.object", R"("scale": [0.05, 2.1, 2.1], "mesh": )" + studio.add("mesh.box")),
        studio.add("light.spot", R"("position": [0.3, 0, -0.3], "direction": [1, 0, 0], "angle": 80, "intensity": )" +
                                     studio.add("math.multiply", R"("b": 10, "a": )" + strength)));
    view("plain", scene, "high");
    view("probed", scene + ", " + studio.add("light.probes", R"("position": 0, "size": 2)"), "high");
    view("traced", scene);
    studio.render(8);
    EXPECT_EQ(studio.light("plain", 7, 0.4), 0);
    EXPECT_EQ(studio.light("probed", 2, 0.4), 0);
    const double truth = studio.light("traced", 7, 0.4);
    EXPECT_GT(studio.light("probed", 3, 0.4), 0.3 * truth);
    EXPECT_NEAR(studio.light("probed", 7, 0.4), truth, 0.5 * truth);
    EXPECT_LT(studio.light("probed", 7, -0.15), 0.05 * truth);
    EXPECT_LT(studio.light("traced", 7, -0.4), 0.08 * truth);
}

} // namespace
} // namespace ghost::test
