#include "base/files.hpp"
#include "studio.hpp"
#include "support/mcp_client.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <random>

namespace ghost::test {
namespace {

using testing::HasSubstr;

/// A list of seeded vectors, as JSON.
std::string scattered(std::mt19937& random, int count, double low, double high) {
    std::vector<std::array<double, 3>> points(count);
    for (auto& point : points) {
        std::ranges::generate(point,
                              [&] { return low + ((high - low) * static_cast<double>(random() % 1000) / 1000); });
    }
    return fmt::format("{}", points);
}

/// Shapes of every size in a ball, and the camera "flying", which goes through them.
std::string add_clutter(SceneStudio& studio) {
    std::mt19937 random(7); // NOLINT(bugprone-random-generator-seed): the same on every run
    studio.add(
        "scene.camera",
        fmt::format(R"("fov": 70, "position": {})",
                    studio.add("math.scale", R"("x": @frame, "scale": [[0.7, 0.3, -1.6]], "offset": [[-1, 0.5, 9]])")),
        "flying");
    std::string all = studio.add("light.sun", R"("shadow": false)") + ", " + studio.add("light.ambient");
    for (const auto& [mesh, count, largest] :
         {std::tuple("mesh.box", 30, 3.0), std::tuple("mesh.sphere", 150, 1.0), std::tuple("mesh.torus", 40, 2.5)}) {
        const std::string place = fmt::format(R"("position": {}, "rotation": {}, "scale": {}, "color": {})",
                                              scattered(random, count, -5, 5), scattered(random, count, 0, 1),
                                              scattered(random, count, -0.3, largest), scattered(random, 7, 0.2, 1));
        all += ", " + studio.add("scene.object", fmt::format(R"("mesh": {}, {})", studio.add(mesh), place));
    }
    const std::string spin = studio.add("math.scale", R"("x": @frame, "scale": [[0, 0.02, 0]])");
    return studio.add("scene.group", fmt::format(R"("objects": [{}], "rotation": {})", all, spin));
}

TEST(Drawing, NeitherCullingNorTheRasteriserChangesThePicture) {
    constexpr int frames = 6;
    SceneStudio studio;
    const std::string scene = fmt::format(R"("scene": {}, "camera": @flying, "preset": "eco")", add_clutter(studio));
    studio.view("all", scene + R"(, "culling": false, "rasterizer": "compute")");
    studio.view("finest", scene + R"(, "lod_error": 0)");
    for (const std::string division : {"compute", "hardware", "by_size"}) {
        studio.view(division, fmt::format(R"({}, "rasterizer": "{}")", scene, division));
    }
    // From inside a closed mesh whose triangles have every size, any crack shows the background.
    const std::string shell =
        studio.add("scene.object",
                   fmt::format(R"("mesh": {}, "material": {}, "scale": [14, 22, 90], "rotation": [0.01, 0.02, 0.3])",
                               studio.add("mesh.sphere", R"("segments": 40, "rings": 60)"),
                               studio.add("material.pbr", R"("unlit": true, "double_sided": true)")));
    studio.view("shell",
                fmt::format(R"("scene": {}, "camera": @flying, "preset": "eco", "rasterizer": "by_size")", shell));
    studio.watch("white", studio.add("image.solid", R"("color": 1)"));
    studio.render(frames);
    for (int frame = 0; frame < frames; ++frame) {
        EXPECT_GT(studio.differing("all", "white", 0, frame), 3000);
        for (const std::string division : {"compute", "hardware", "by_size"}) {
            EXPECT_EQ(studio.differing("all", division, 0, frame), 0) << division << " on frame " << frame;
        }
        EXPECT_EQ(studio.differing("shell", "white", 0, frame), 0) << frame;
        EXPECT_GT(studio.differing("all", "finest", 0, frame), 0);
        EXPECT_LT(studio.differing("all", "finest", 40, frame), 400);
    }
}

TEST(Drawing, ShadowsFollowWhatMovesAndCoverWhatTheyShould) {
    constexpr int frames = 4;
    SceneStudio studio;
    // From above, one picture's height is 10 m, and -z is up it.
    studio.add("scene.camera", R"("position": [0, 5, 0], "up": [0, 0, -1], "fov": 90)", "top");
    const std::string floor =
        studio.add("scene.object", fmt::format(R"("mesh": {}, "scale": 40)", studio.add("mesh.plane")));
    const std::string ball = studio.add("mesh.sphere", R"("radius": 0.4)");
    const auto caster = [&](std::string_view inputs) {
        return studio.add("scene.object", fmt::format(R"("mesh": {}, {})", ball, inputs));
    };
    const auto view = [&](const std::string& name, std::string_view things, std::string_view preset = "eco") {
        studio.view(name, fmt::format(R"("camera": @top, "preset": "{}", "scene": [{}, {}])", preset, floor, things));
    };
    const std::string sun = studio.add("light.sun", R"("direction": [2, -1, 0], "size": 8)");
    const std::string still = caster(R"("position": [0, 1, 0])");
    const std::string sliding = caster(
        R"("position": )" + studio.add("math.scale", R"("x": @frame, "scale": [[0, 0, 1]], "offset": [[0, 1, -3]])"));
    view("sun", sun + ", " + still);
    view("open", sun);
    view("harmless", sun + ", " + caster(R"("position": [0, 1, 0], "shadow": false)"));
    view("sliding", fmt::format("{}, {}, {}", sun, sliding, caster(R"("position": [0, 1, -2])")));
    view("point",
         still + ", " + studio.add("light.point", R"("position": [-1, 1.5, 0], "intensity": 30, "shadow": true)"));
    view(
        "spot",
        still + ", " +
            studio.add(
                "light.spot",
                R"("position": [-1, 1.5, 0], "direction": [2, -1, 0], "angle": 120, "intensity": 30, "shadow": true)"));
    view("turning",
         still + ", " +
             studio.add(
                 "light.sun",
                 R"("direction": )" +
                     studio.add("math.scale", R"("x": @frame, "scale": [[-1.3333, 0, 0]], "offset": [[2, -1, 0]])")));
    studio.render(frames);

    const auto lit = [&](const std::string& name, double x, double z, int frame = 0) {
        return studio.at(name, x / 10, -z / 10, frame)[0] > 40;
    };
    for (const std::string name : {"sun", "point", "spot"}) {
        EXPECT_FALSE(lit(name, 2, 0)) << name;
        EXPECT_TRUE(lit(name, 2, 2)) << name;
    }
    EXPECT_TRUE(lit("harmless", 2, 0));
    EXPECT_LT(studio.differing("sun", "open"), 200); // No surface shadows itself.
    for (int frame = 0; frame < frames; ++frame) {
        for (int z = -3; z <= 1; ++z) {
            EXPECT_EQ(lit("sliding", 2, z, frame), z != frame - 3 && z != -2) << "at " << z << " on frame " << frame;
        }
    }
    EXPECT_THAT((std::array{lit("turning", 2, 0, 0), lit("turning", -2, 0, 0), lit("turning", 2, 0, 3),
                            lit("turning", -2, 0, 3)}),
                testing::ElementsAre(false, true, true, false));
}

Json report_of(const SceneStudio& studio, std::string_view output) {
    studio.folder.write("show.json", studio.show(output));
    const Finished finished =
        ghostlight(studio.folder, {"render", "show.json", "--frames", "5", "--report", "report.json"});
    EXPECT_EQ(finished.exit.code, 0) << finished.errors;
    return Json::parse(read_file(studio.folder / "report.json", 1 << 20));
}

TEST(Drawing, CostFollowsWhatChanges) {
    SceneStudio studio;
    const std::string box = studio.add("mesh.box", R"("size": 0.01)");
    studio.add("time.clock", "", "time");
    const auto spread = [&](int count) {
        return studio.add("spread.linear", fmt::format(R"("start": -1, "end": 1, "count": {})", count));
    };
    const auto object = [&](std::string_view positions) {
        return studio.add("scene.object", fmt::format(R"("mesh": {}, "position": {})", box, positions));
    };
    const auto render = [&](const std::string& name, std::string_view scene) {
        studio.add("scene.render", fmt::format(R"("scene": {}, "preset": "eco")", scene), name);
    };
    render("still", object(spread(5000)));
    render("few", object(fmt::format("[{}, @time]", spread(2))));
    render("many", object(fmt::format("[{}, @time]", spread(5000))));
    render("carried",
           studio.add("scene.group", fmt::format(R"("objects": {}, "position": @time)", object(spread(5000)))));

    const Json still = report_of(studio, "still");
    EXPECT_EQ(still["dispatches_per_frame"], 0);
    EXPECT_EQ(still["upload_bytes_per_frame"], 0);
    const Json few = report_of(studio, "few");
    for (const std::string_view name : {"many", "carried"}) {
        const Json large = report_of(studio, name);
        EXPECT_EQ(large["dispatches_per_frame"], few["dispatches_per_frame"]) << name;
        EXPECT_EQ(large["upload_bytes_per_frame"], few["upload_bytes_per_frame"]) << name;
    }
}

TEST(Drawing, EditsShowAndBadScenesAreErrors) {
    SceneStudio studio;
    studio.add("mesh.sphere", "", "ball");
    studio.add("mesh.box", R"("size": 3)", "box");
    studio.add("material.pbr", R"("unlit": true)", "glow");
    studio.add("scene.object", R"("mesh": @ball, "material": @glow)", "thing");
    studio.add("scene.group", R"("objects": @thing)", "group");
    studio.add("spread.linear", R"("count": 5000)", "thousands");
    studio.add("scene.render", R"("scene": @group, "curve": "none", "preset": "eco")", "out");
    studio.folder.write("show.json", studio.show("out"));
    McpClient host(studio.folder, {"show.json", "--offscreen", "--paused"});
    const auto set = [&](std::string_view pin, const Json& value) {
        host.call("show_patch",
                  {{"patch", {{{"op", "add"}, {"path", fmt::format("/nodes/{}", pin)}, {"value", value}}}}});
        return pixel(host.screenshot(), 64, 32);
    };
    EXPECT_THAT(set("glow/inputs/color", "#f00"), testing::ElementsAre(0, 0, 0, 255));
    EXPECT_EQ(set("ball/inputs/radius", 1.5)[0], 255);
    EXPECT_EQ(set("group/inputs/position", {-2, 0, 0})[0], 0);
    EXPECT_EQ(set("thing/inputs/position", {{0, 9, 0}, {3, 0, 0}})[0], 255);
    EXPECT_EQ(set("thing/inputs/position", Json::array())[0], 0);
    EXPECT_EQ(set("thing/inputs/position", {2, 0, 0})[0], 255);
    EXPECT_EQ(set("ball/inputs/radius", 0.1)[0], 0);
    EXPECT_EQ(set("thing/inputs/mesh", {{"from", "box"}})[0], 255);

    set("thing/inputs/scale", {{"from", "thousands"}});
    set("group/inputs/scale", {{"from", "thousands"}});
    EXPECT_THAT(host.call("status")["errors"].dump(), HasSubstr("more than 16777216 instances"));
    set("thing/inputs/scale", 1);
    EXPECT_EQ(set("group/inputs/scale", 1)[0], 255);
    EXPECT_THAT(host.call("status")["errors"], testing::IsEmpty());
}

} // namespace
} // namespace ghost::test
