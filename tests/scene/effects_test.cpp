#include "studio.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>

namespace ghost::test {
namespace {

using testing::ElementsAre;

TEST(Effects, BlendedSurfacesAreSortedInEachPixelHoweverManyThereAre) {
    SceneStudio studio;
    studio.add_props();
    const auto cards = [&](std::string_view alpha, std::string_view inputs) {
        return studio.card(fmt::format(R"("unlit": true, "alpha": "{}")", alpha), inputs);
    };
    const auto stack = [&](int count) {
        return studio.add(
            "vector.join3",
            R"("z": )" + studio.add("spread.linear", fmt::format(R"("start": -0.4, "end": 0.4, "count": {})", count)));
    };
    studio.flat(
        "crossed",
        cards("blend", R"("rotation": [[0, 0.1, 0], [0, -0.1, 0]], "color": [[1, 0, 0, 0.5], [0, 0, 1, 0.5]])"));
    studio.flat("hidden", cards("blend", R"("position": [0, 0, -0.1], "color": [1, 0, 0, 0.5])") + ", " +
                              cards("opaque", R"("position": [0.5, 0, 0], "color": "#0f0")"));
    studio.flat("thick", cards("blend", R"("color": [1, 1, 1, 0.02], "position": )" + stack(40)));
    studio.flat("added", cards("opaque", R"("position": [0, 0, -0.5], "color": 0)") + ", " +
                             cards("add", R"("color": [1, 1, 1, 0.01], "position": )" + stack(40)));
    studio.flat("alone", cards("add", R"("color": "#f00")"));
    // More triangles than a block's list holds, and smaller ones.
    const std::string deep =
        cards("blend", R"("color": [[1, 0, 0, 0.004], [0, 1, 1, 0.004]], "position": )" + stack(700)) + ", " +
        studio.add("scene.object",
                   fmt::format(R"("mesh": {}, "material": {}, "color": [0, 0, 1, 0.5])", studio.add("mesh.sphere"),
                               studio.add("material.pbr", R"("alpha": "blend", "double_sided": true)")));
    studio.flat("deep", deep);
    studio.view("tiled",
                fmt::format(R"("camera": @flat, "preset": "eco", "rasterizer": "compute", "scene": [{}])", deep));
    studio.render(2);
    for (int frame = 0; frame < 2; ++frame) {
        EXPECT_EQ(studio.at("alone", 0, 0, frame), red);
        EXPECT_EQ(studio.differing("deep", "tiled", 0, frame), 0);
        EXPECT_NEAR(studio.at("deep", 0.45, 0.45, frame)[3], 255 * (1 - std::pow(0.996, 700)), 2);
        const int nearer = level(2.0 / 3);
        const int farther = level(1.0 / 3);
        EXPECT_THAT(studio.at("crossed", -0.2, 0, frame), ElementsAre(nearer, 0, farther, 191));
        EXPECT_THAT(studio.at("crossed", 0.2, 0, frame), ElementsAre(farther, 0, nearer, 191));
        EXPECT_THAT(studio.at("hidden", -0.2, 0, frame), ElementsAre(255, 0, 0, 128));
        EXPECT_THAT(studio.at("hidden", 0.2, 0, frame), ElementsAre(0, 255, 0, 255));
        EXPECT_NEAR(studio.at("thick", 0, 0, frame)[3], 255 * (1 - std::pow(0.98, 40)), 1);
        EXPECT_NEAR(studio.at("thick", 0, 0, frame)[0], 255, 1);
        EXPECT_NEAR(studio.at("added", 0, 0, frame)[0], level(0.4), 1);
    }
}

/// The pixels that are neither clear nor opaque.
int soft_pixels(const io::Picture& picture) {
    int count = 0;
    for (std::uint32_t at = 0; at < picture.size.area(); ++at) {
        const int alpha = pixel(picture, at % picture.size.width, at / picture.size.width)[3];
        count += alpha > 25 && alpha < 230 ? 1 : 0;
    }
    return count;
}

TEST(Effects, EachPresetAddsWhatItShould) {
    constexpr int frames = 26;
    constexpr int last = frames - 1;
    SceneStudio studio;
    studio.add_props();
    const auto view = [&](const std::string& name, std::string_view scene, std::string_view settings) {
        studio.view(name, fmt::format(R"("camera": @flat, "scene": [{}], {})", scene, settings));
    };
    const std::string tilted = studio.card(R"("unlit": true)", R"("scale": 0.6, "rotation": [0, 0, 0.03])");
    view("jagged", tilted, R"("preset": "eco")");
    view("smooth", tilted, R"("preset": "balanced")");
    view("upscaled", tilted, R"("preset": "balanced", "scale": 0.5)");
    view("sliding",
         studio.card(R"("unlit": true)",
                     R"("scale": 0.2, "position": )" +
                         studio.add("math.scale", R"("x": @frame, "scale": [[0.05, 0, 0]], "offset": [[-0.9, 0, 0]])")),
         R"("preset": "balanced")");
    // Two walls meet at a right angle, down the middle.
    const std::string_view left = R"("position": [-0.3535, 0, -0.2], "rotation": [0, 0.125, 0])";
    const std::string_view right = R"("position": [0.3535, 0, -0.2], "rotation": [0, -0.125, 0])";
    const std::string corner = fmt::format("{}, {}, {}", studio.card("", left), studio.card("", right),
                                           studio.add("light.ambient", R"("intensity": 1)"));
    view("open", corner, R"("preset": "balanced", "occlusion": 0)");
    view("occluded", corner, R"("preset": "balanced")");
    const std::string mirror = fmt::format("{}, {}, {}", studio.card(R"("metallic": 1, "roughness": 0)", left),
                                           studio.card(R"("unlit": true, "color": "#f00")", right),
                                           studio.add("light.ambient", R"("intensity": 0)"));
    view("blind", mirror, R"("preset": "balanced")");
    view("mirror", mirror, R"("preset": "high")");
    const std::string shadowed = fmt::format("{}, {}, {}", studio.card("", R"("position": [0, 0, -1], "scale": 2)"),
                                             studio.card("", R"("position": [-1.5, 0, 0], "scale": [1, 3, 1])"),
                                             studio.add("light.sun", R"("direction": [1, 0, -1], "size": 12)"));
    view("hard", shadowed, R"("preset": "balanced")");
    view("soft", shadowed, R"("preset": "high")");
    const std::string lamp = studio.card(R"("emissive": 1, "emission": 30)", R"("scale": 0.2)");
    view("glowing", lamp, R"("preset": "eco", "bloom": 1, "background": 0)");
    studio.render(frames);

    EXPECT_EQ(soft_pixels(studio.picture("jagged", last)), 0);
    EXPECT_GT(soft_pixels(studio.picture("smooth", last)), 100);
    EXPECT_LT(studio.differing("smooth", "jagged", 200, last), 300);
    EXPECT_LT(soft_pixels(studio.picture("upscaled", last)), 2 * soft_pixels(studio.picture("smooth", last)));
    EXPECT_TRUE(std::ranges::equal(studio.picture("smooth", last).bytes(), studio.picture("smooth", last - 1).bytes()));
    EXPECT_EQ(studio.at("sliding", 0.35, 0, last)[3], 255);
    EXPECT_EQ(studio.at("sliding", 0.2, 0, last)[3], 0); // It leaves no trail.
    EXPECT_GE(studio.at("open", 0.02, 0, last)[0], 254);
    EXPECT_LT(studio.at("occluded", 0.02, 0, last)[0], 235);
    EXPECT_GT(studio.at("occluded", 0.5, 0, last)[0], 250);
    EXPECT_THAT(studio.at("blind", -0.3, 0, last), ElementsAre(0, 0, 0, 255));
    EXPECT_THAT(studio.at("mirror", -0.3, 0, last), ElementsAre(testing::Gt(240), 0, 0, 255));
    EXPECT_THAT((std::array{studio.at("hard", -0.09, 0, last)[0], studio.at("soft", -0.09, 0, last)[0]}),
                ElementsAre(0, testing::Gt(30)));
    EXPECT_GT(studio.at("glowing", 0.3, 0, last)[0], 30);
}

} // namespace
} // namespace ghost::test
