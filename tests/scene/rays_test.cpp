// What rays meet, through either tracer.
#include "gltf.hpp"
#include "studio.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <cmath>
#include <random>

namespace ghost::test {
namespace {

using Point = std::array<double, 3>;

/// Shows unlit things that lie behind the camera "flat" twice: in a mirror, and rasterised where the mirror has them.
void mirror_and_image(SceneStudio& studio, const std::string& name, const std::string& things) {
    studio.view(name, fmt::format(R"("camera": @flat, "preset": "ultra", "occlusion": 0, "scene": [{}, {}, {}])",
                                  things, studio.card(R"("metallic": 1, "roughness": 0)", R"("scale": 2)"),
                                  studio.add("light.ambient", R"("intensity": 0)")));
    studio.view(name + " image",
                fmt::format(R"("camera": @flat, "preset": "balanced", "background": 0, "lod_error": 0, "scene": {})",
                            studio.add("scene.group", fmt::format(R"("objects": [{}], "scale": [1, 1, -1])", things))));
}

/// So many of a mesh, turned, stretched and mirrored at random.
std::string strewn(SceneStudio& studio, std::mt19937& random, std::string_view mesh, int count, double size) {
    const auto between = [&](double low, double high) { return std::uniform_real_distribution(low, high)(random); };
    std::array<std::vector<Point>, 4> lists;
    for (int index = 0; index < count; ++index) {
        lists[0].push_back({between(-0.8, 0.8), between(-0.6, 0.6), between(0.8, 1.2)});
        lists[1].push_back({between(0, 1), between(0, 1), between(0, 1)});
        lists[2].push_back({between(0.5, 1) * size, between(0.5, 1) * size, index % 3 == 0 ? -size : size});
        lists[3].push_back({between(0, 1), between(0, 1), between(0, 1)});
    }
    return studio.add(
        "scene.object",
        fmt::format(R"("mesh": {}, "material": @glow, "position": {}, "rotation": {}, "scale": {}, "color": {})", mesh,
                    lists[0], lists[1], lists[2], lists[3]));
}

TEST(Rays, AMirrorShowsWhatTheRasteriserDrawsWithEitherTracer) {
    constexpr int frames = 8;
    constexpr int last = frames - 1;
    SceneStudio studio;
    studio.add_props();
    std::mt19937 random(9); // NOLINT(bugprone-random-generator-seed): the same scenes on every run
    const std::string box = studio.add("mesh.box");
    // Those far aside make more instances than one block of the sort holds, as the torus does triangles.
    const std::string aside =
        studio.add("scene.object",
                   fmt::format(R"("mesh": {}, "position": {})", box,
                               studio.add("vector.join3", R"("z": 5, "x": )" +
                                                              studio.add("spread.linear",
                                                                         R"("start": 9, "end": 900, "count": 4200)"))));
    // This has no inverse.
    const std::string line = studio.add(
        "scene.object",
        R"("position": [0, 0, 1], "rotation": 0.1, "scale": [1, 0, 0], "mesh": )" +
            studio.add("mesh.triangles", R"("positions": [[0, 0, 0], [1, 0, 1], [0, 1, 0]], "indices": [0, 1, 2])"));
    mirror_and_image(
        studio, "strewn",
        fmt::format("{}, {}, {}, {}", strewn(studio, random, box, 12, 0.25), aside + ", " + line,
                    strewn(studio, random, studio.add("mesh.torus", R"("segments": 72, "sides": 32)"), 4, 0.3),
                    strewn(studio, random, studio.add("mesh.sphere", R"("segments": 9, "rings": 5)"), 12, 0.25)));

    const std::string holes = studio.add("image.checker", R"("a": [1, 0, 0, 1], "b": [0, 0, 0, 0], "size": 0.5)");
    const std::string sheet = R"("unlit": true, "double_sided": true)";
    mirror_and_image(studio, "masked",
                     studio.card(sheet + R"(, "alpha": "mask", "color_map": )" + holes, R"("position": [0, 0, 0.8])") +
                         ", " +
                         studio.card(sheet, R"("position": [0.3, 0, 1], "scale": [1, 0.8, 0], "color": "#0f0")"));

    // These go on moving until the frames are nearly over.
    const std::string moment = studio.add("math.min", R"("a": @frame, "b": 3)");
    Gltf gltf(R"({"materials": [{"doubleSided": true, "extensions": {"KHR_materials_unlit": {}}}]})");
    gltf.primitive()["targets"] = {{{"POSITION", gltf.add("VEC3", {0, 0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0})}}};
    gltf.animate(0, 0, "weights", {0, 4}, {0, 1});
    studio.folder.write("a.glb", gltf.binary());
    mirror_and_image(
        studio, "moving",
        fmt::format(
            "{}, {}",
            studio.add(
                "scene.model",
                R"("file": "a.glb", "speed": 0, "scale": 0.3, "position": [[-0.5, 0.3, 1], [0.2, 0.3, 1]], "time": )" +
                    studio.add("math.multiply", R"("b": [1, 0.3], "a": )" + moment)),
            studio.card(sheet,
                        R"("scale": 0.3, "color": "#00f", "position": )" +
                            studio.add("math.scale",
                                       R"("scale": [[0.3, 0, 0]], "offset": [[-0.5, -0.3, 1]], "x": )" + moment))));
    mirror_and_image(
        studio, "thrown",
        studio.add("physics.bodies",
                   R"("material": @glow, "size": 0.3, "position": [-0.5, 0, 1], "velocity": [1, 2.5, 0], "spawn": )" +
                       studio.add("logic.compare", R"("a": @frame, "test": "equal")")));
    studio.render(frames);

    const std::array<std::string, 4> names{"strewn", "masked", "moving", "thrown"};
    std::vector<Rgba> first;
    for (const bool own : {false, true}) {
        if (own) {
            studio.render_without("ray_query");
        }
        std::size_t index = 0;
        int disagreeing = 0;
        for (const std::string& name : names) {
            int lit = 0;
            for (std::uint32_t at = 0; at < SceneStudio::size.area(); ++at, ++index) {
                const Rgba seen =
                    pixel(studio.picture(name, last), at % SceneStudio::size.width, at / SceneStudio::size.width);
                lit += seen[0] + seen[1] + seen[2] > 100 ? 1 : 0;
                if (own) {
                    disagreeing +=
                        std::ranges::equal(seen, first[index], [](int a, int b) { return std::abs(a - b) <= 2; }) ? 0
                                                                                                                  : 1;
                } else {
                    first.push_back(seen);
                }
            }
            EXPECT_GT(lit, 300) << name;
            EXPECT_LT(studio.differing(name, name + " image", 110, last),
                      lit / (name == "thrown" ? 4 : 20)) // Its edges are still blurred by its motion.
                << name << own;
        }
        EXPECT_LT(disagreeing, 25);
    }
}

TEST(Rays, WhatIsOffScreenHidesTheSkyAndMirrorsBlurWithRoughnessAndFade) {
    SceneStudio studio;
    studio.add_props();
    const auto view = [&](const std::string& name, const std::string& scene, std::string_view settings) {
        studio.view(name, fmt::format(R"("camera": @flat, "scene": [{}], {})", scene, settings));
    };
    // A black wall stands just outside the picture, on the right.
    const std::string walled =
        fmt::format("{}, {}, {}", studio.card(R"("roughness": 1)", R"("scale": 9)"),
                    studio.add("light.ambient", R"("intensity": 0.5)"),
                    studio.card(R"("color": 0, "unlit": true)",
                                R"("position": [0.76, 0, 0], "rotation": [0, -0.25, 0], "scale": 900)"));
    view("blind", walled, R"("preset": "high")");
    view("traced", walled, R"("preset": "ultra")");
    const std::string lamp =
        studio.card(R"("unlit": true, "double_sided": true)", R"("position": [-5, 0, 1], "scale": 10)") + ", " +
        studio.add("light.ambient", R"("intensity": 0)");
    view("sharp", lamp + ", " + studio.card(R"("metallic": 1, "roughness": 0)", R"("scale": 2)"),
         R"("preset": "ultra")");
    view("rough", lamp + ", " + studio.card(R"("metallic": 1, "roughness": 0.4)", R"("scale": 2)"),
         R"("preset": "ultra")");
    view("fogged", lamp + ", " + studio.card(R"("metallic": 1, "roughness": 0)", R"("scale": 2)"),
         R"("preset": "ultra", "fog": 0.5, "fog_color": 0)");
    studio.render(8);
    EXPECT_NEAR(studio.at("blind", 0.6, 0, 7)[0], level(0.5), 2);
    EXPECT_NEAR(studio.at("traced", 0.6, 0, 7)[0], level(0.25), 8); // Half its sky.
    EXPECT_GT(studio.at("sharp", -0.1, 0, 7)[0], 250);
    EXPECT_NEAR(studio.light("fogged", 7, -0.2), std::exp(-0.5 * 1.5), 0.02);
    EXPECT_LT(studio.light("sharp", 7, 0.1), 0.02);
    EXPECT_NEAR(studio.light("rough", 7, 0.2), 0.3, 0.1);
    EXPECT_NEAR(studio.light("rough", 7, -0.2), 0.7, 0.1);
}

} // namespace
} // namespace ghost::test
