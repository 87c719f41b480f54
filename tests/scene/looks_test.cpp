#include "studio.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace ghost::test {
namespace {

using testing::ElementsAre;
using testing::Ge;
using testing::Le;

void check_placing(SceneStudio& studio, bool rendered) {
    if (!rendered) {
        const std::string pair = studio.add("scene.object", R"("mesh": @card, "material": @glow, "scale": 0.1,
            "position": [[-0.1, 0, 0], [0.1, 0, 0]], "color": ["#f00", "#0f0"])");
        studio.flat("spread", pair);
        studio.flat(
            "groups",
            studio.add(
                "scene.group",
                fmt::format(R"("objects": {}, "rotation": [0, 0, 0.25], "position": [[-0.5, 0, 0], [0.5, 0.2, 0]])",
                            pair)));
        studio.flat("back", studio.card(R"("unlit": true)", R"("rotation": [0, 0.5, 0])"));
        studio.flat("both sides", studio.card(R"("unlit": true, "double_sided": true)", R"("rotation": [0, 0.5, 0])"));
        studio.flat("mirrored", studio.card(R"("unlit": true)", R"("scale": [-1, 1, 1])"));
        studio.flat("nearest", studio.add("scene.object", R"("mesh": @card, "material": @glow,
            "position": [[0, 0, -0.1], [0, 0, 0.1], [0, 0, 0], [0, 0, 0.6]], "color": ["#f00", "#00f", "#0f0", "#fff"])"));
        studio.flat("wild", studio.add("scene.object", fmt::format(R"("mesh": @card, "material": @glow, "scale": {})",
                                                                   studio.add("math.exp", R"("x": [1000, -1000])"))));
        studio.flat("depth", studio.card("", R"("position": [0, 0, -0.5])"), "depth");
        studio.flat("normals", studio.card("", R"("rotation": [0, 0.125, 0])"), "normals");
        return;
    }
    EXPECT_THAT((std::array{studio.at("spread", -0.1), studio.at("spread"), studio.at("spread", 0.1)}),
                ElementsAre(red, nothing, green));
    EXPECT_THAT((std::array{studio.at("groups", -0.5, -0.1), studio.at("groups", -0.5, 0.1),
                            studio.at("groups", 0.5, 0.1), studio.at("groups", 0.5, 0.3)}),
                ElementsAre(red, green, red, green));
    EXPECT_EQ(studio.at("back"), nothing);
    EXPECT_EQ(studio.at("both sides"), white);
    EXPECT_EQ(studio.at("mirrored"), white);
    EXPECT_EQ(studio.at("nearest"), blue);
    EXPECT_THAT(studio.at("wild"), testing::AnyOf(white, nothing));
    EXPECT_NEAR(studio.at("depth")[0], 128, 1);
    EXPECT_EQ(studio.at("depth", 0.7), white);
    EXPECT_THAT(studio.at("normals"), ElementsAre(218, testing::AnyOf(127, 128), 218, 255));
}

constexpr auto primitives = std::to_array<std::string_view>({"box", "sphere", "capsule", "cylinder", "torus", "plane"});

void check_meshes(SceneStudio& studio, bool rendered) {
    for (const std::string_view kind : primitives) {
        const std::string name(kind);
        if (!rendered) {
            const std::string mesh = studio.add("mesh." + name);
            studio.flat(
                name,
                studio.add("scene.object", fmt::format(R"("mesh": {}, "scale": 0.5, "rotation": [0.125, 0, 0])", mesh)),
                "normals");
            continue;
        }
        // Only faces that wind outwards are drawn, and their normals must then face the camera.
        int shown = 0;
        int away = 0;
        for (std::uint32_t at = 0; at < SceneStudio::size.area(); ++at) {
            const Rgba normal = pixel(studio.picture(name), at % SceneStudio::size.width, at / SceneStudio::size.width);
            shown += normal[3] / 255;
            away += normal[3] != 0 && normal[2] < 120 ? 1 : 0;
        }
        EXPECT_LT(away, shown / 20) << name; // A few are on the outline.
        EXPECT_THAT(shown, testing::AllOf(Ge(250), Le(1500))) << name;
    }
    if (!rendered) {
        const std::string ridge =
            studio.add("mesh.heightfield", R"("heights": [0, 0.4, 0, 0, 0.4, 0], "columns": 3, "size": [1, 0.2])");
        studio.flat("ridge",
                    studio.add("scene.object",
                               fmt::format(R"("mesh": {}, "material": @glow, "rotation": [0.125, 0, 0])", ridge)));
    } else {
        EXPECT_THAT((std::array{studio.at("ridge", 0, 0.28), studio.at("ridge"), studio.at("ridge", 0.48, 0)}),
                    ElementsAre(white, nothing, white));
    }
}

void check_maps(SceneStudio& studio, bool rendered) {
    if (!rendered) {
        studio.add("image.checker", R"("a": "#f00", "b": "#0000ff00", "size": 2)", "quarters");
        studio.add("light.ambient", R"("intensity": 1)", "even");
        studio.add("light.sun", R"("direction": [0, -1, -0.2], "shadow": false)", "above");
        const auto solid = [&](std::string_view color) {
            return studio.add("image.solid", fmt::format(R"("color": {})", color));
        };
        studio.flat("mapped", studio.card(R"("unlit": true, "color_map": @quarters)"));
        studio.flat("shifted", studio.card(R"("unlit": true, "color_map": @quarters, "uv_offset": [0.5, 0])"));
        studio.flat("masked", studio.card(R"("unlit": true, "color_map": @quarters, "alpha": "mask")"));
        studio.flat("emissive", studio.add("light.ambient", R"("intensity": 0)") + ", " +
                                    studio.card(R"("emissive": 1, "emission": 0.5, "emissive_map": @quarters)"));
        studio.flat("occluded", "@even, " + studio.card(fmt::format(R"("occlusion_map": {})", solid("[0.5, 0, 0]"))));
        studio.flat("smooth", "@above, " + studio.card(R"("roughness": 1)"));
        studio.flat("bumped", "@above, " + studio.card(fmt::format(R"("roughness": 1, "normal_map": {})",
                                                                   solid("[0.5, 0.85, 0.85]"))));
        studio.flat("metal", "@above, " + studio.card(R"("metallic": 1, "roughness": 0.2)"));
        studio.flat("metal by maps",
                    "@above, " + studio.card(fmt::format(
                                     R"("metallic": 1, "roughness": 1, "metallic_map": {0}, "roughness_map": {0})",
                                     solid("[0, 0.2, 1]"))));
        return;
    }
    EXPECT_EQ(studio.at("mapped", 0.25, 0.25), red);
    EXPECT_EQ(studio.at("mapped", -0.25, -0.25), red);
    EXPECT_EQ(studio.at("mapped", -0.25, 0.25)[3], 255);
    EXPECT_EQ(studio.at("shifted", -0.25, 0.25), red);
    EXPECT_THAT((std::array{studio.at("masked", 0.25, 0.25), studio.at("masked", -0.25, 0.25)}),
                ElementsAre(red, nothing));
    EXPECT_THAT(studio.at("emissive", 0.25, 0.25), ElementsAre(level(0.5), 0, 0, 255));
    EXPECT_NEAR(studio.at("occluded")[0], level(0.5), 1);
    EXPECT_GT(studio.at("bumped")[0], studio.at("smooth")[0] + 80);
    EXPECT_LT(studio.at("metal")[0], studio.at("smooth")[0] - 40);
    EXPECT_EQ(studio.differing("metal", "metal by maps", 1), 0);
}

void check_lights(SceneStudio& studio, bool rendered) {
    if (!rendered) {
        const std::string wall = studio.card(R"("roughness": 1)", R"("scale": 2)");
        const auto lit = [&](const std::string& name, std::string_view type, std::string_view inputs) {
            studio.flat(name, wall + ", " + studio.add(type, inputs));
        };
        lit("sun", "light.sun", R"("direction": [0, 0, -1], "intensity": 0.5, "shadow": false)");
        lit("point", "light.point", R"("position": [0, 0, 2], "intensity": 2, "range": 100)");
        lit("short", "light.point", R"("position": [0, 0, 0.1], "range": 0.3)");
        const std::string_view spot =
            R"("position": [0, 0, 1], "direction": [0, 0, -1], "angle": 45, "softness": 0, "intensity": 0.5)";
        lit("spot", "light.spot", spot);
        lit("gobo", "light.spot", fmt::format(R"({}, "gobo": @quarters)", spot));
        lit("rolled", "light.spot", fmt::format(R"({}, "gobo": @quarters, "roll": 0.25)", spot));
        lit("many", "light.point",
            fmt::format(R"("position": [0, 0, 2], "range": 100, "intensity": {})",
                        studio.add("spread.linear", R"("start": 0, "end": 0.0009765625, "count": 4096)")));
        for (const std::string_view metallic : {"0", "0.5", "1"}) {
            std::string balls =
                metallic == "0"
                    ? studio.add("light.ambient", R"("intensity": 0.5)")
                    : studio.add("light.environment", R"("intensity": 0.5, "image": )" + studio.add("image.solid"));
            for (int step = 0; step < 4; ++step) {
                const std::string material =
                    studio.add("material.pbr", fmt::format(R"("metallic": {}, "roughness": {})", metallic, step / 3.0));
                balls += ", " +
                         studio.add("scene.object", fmt::format(R"("mesh": {}, "material": {}, "position": [{}, 0, 0])",
                                                                studio.add("mesh.sphere", R"("radius": 0.18)"),
                                                                material, (step - 1.5) * 0.37));
            }
            studio.view(
                fmt::format("furnace {}", metallic),
                fmt::format(R"("camera": @flat, "preset": "eco", "scene": [{}], "background": 0.735357)", balls));
        }
        studio.watch("grey", studio.add("image.solid", R"("color": 0.735357)"));
        return;
    }
    EXPECT_NEAR(studio.at("sun")[0], level(0.5), 3);
    EXPECT_NEAR(studio.at("point")[0], level(0.5), 3);
    EXPECT_EQ(studio.differing("point", "many", 1), 0);
    EXPECT_THAT((std::array{studio.at("short")[0], studio.at("short", 0.3)[0]}), ElementsAre(255, 0));
    EXPECT_THAT((std::array{studio.at("spot", 0.38)[0], studio.at("spot", 0.44)[0]}), ElementsAre(Ge(150), 0));
    EXPECT_THAT(studio.at("gobo", 0.2, 0.2), ElementsAre(Ge(150), 0, 0, 255));
    EXPECT_EQ(studio.at("gobo", -0.2, 0.2)[0], 0);
    EXPECT_THAT((std::array{studio.at("rolled", -0.2, 0.2)[0], studio.at("rolled", 0.2, 0.2)[0]}),
                ElementsAre(Ge(150), 0));
    for (const std::string furnace : {"furnace 0", "furnace 0.5", "furnace 1"}) {
        EXPECT_EQ(studio.differing(furnace, "grey", 1), 0) << furnace;
    }
}

void check_surroundings(SceneStudio& studio, bool rendered) {
    if (!rendered) {
        // Red above the horizon, and blue below.
        const std::string halves =
            studio.add("image.checker", R"("a": "#f00", "b": "#00f", "size": 10, "center": [-5, 0])");
        const auto around = [&](std::string_view inputs) { return studio.add("light.environment", inputs); };
        const auto ball = [&](std::string_view material) {
            return studio.add("scene.object",
                              fmt::format(R"("mesh": {}, "scale": 0.8, "material": {})", studio.add("mesh.sphere"),
                                          studio.add("material.pbr", material)));
        };
        studio.flat("chrome", around(R"("image": )" + halves) + ", " + ball(R"("metallic": 1, "roughness": 0)"));
        studio.flat("chalk", around(R"("visible": false, "image": )" + halves) + ", " + ball(R"("roughness": 1)"));
        studio.flat("ahead", around(R"("image": @quarters)"));
        studio.flat("turned", around(R"("image": @quarters, "rotation": 0.25)"));
        studio.flat("sky", around(R"("image": )" + studio.add("image.sky")));
        studio.flat("decal", studio.card(R"("unlit": true)") + ", " +
                                 studio.add("scene.decal", R"("image": @quarters, "scale": 0.5)"));
        studio.view(
            "fog", fmt::format(R"("camera": @flat, "preset": "eco", "scene": {}, "fog": 1.386294, "fog_color": "#00f")",
                               studio.card(R"("unlit": true, "color": "#f00")")));
        return;
    }
    EXPECT_THAT(studio.at("chrome", 0, 0.2), ElementsAre(Ge(250), 0, Le(20), 255));
    EXPECT_THAT(studio.at("chrome", 0, -0.2), ElementsAre(Le(20), 0, Ge(250), 255));
    EXPECT_EQ(studio.at("chrome", 0.6, 0.3), red);
    EXPECT_EQ(studio.at("chalk", 0.6, 0.3), nothing);
    EXPECT_NEAR(studio.at("chalk", 0, 0.2)[0], level(0.75), 4); // A normal 30° up sees (1 + sin 30°) / 2 of the sky.
    EXPECT_THAT((std::array{studio.at("ahead", -0.3, 0.3)[0], studio.at("ahead", 0.3, 0.3)[0],
                            studio.at("turned", -0.3, 0.3)[0]}),
                ElementsAre(0, 255, 255));
    EXPECT_GT(studio.at("sky", 0, 0.4)[2], studio.at("sky", 0, 0.4)[0] + 30);
    EXPECT_THAT(
        (std::array{studio.at("decal", 0.12, 0.12), studio.at("decal", -0.12, 0.12), studio.at("decal", 0.4, 0.4)}),
        ElementsAre(red, white, white));
    EXPECT_NEAR(studio.at("fog")[0], level(0.5), 1);
    EXPECT_NEAR(studio.at("fog")[2], level(0.5), 1);
}

TEST(Looks, EachFeatureChangesThePixelsThatItShould) {
    SceneStudio studio;
    studio.add_props();
    for (const bool rendered : {false, true}) {
        if (rendered) {
            studio.render();
        }
        for (const auto check : {check_placing, check_meshes, check_maps, check_lights, check_surroundings}) {
            check(studio, rendered);
        }
    }
}

} // namespace
} // namespace ghost::test
