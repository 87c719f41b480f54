#include "lab.hpp"

#include <fmt/format.h>
#include <glm/geometric.hpp>
#include <gmock/gmock.h>

namespace ghost::test {
namespace {

using Bodies = Lab;
using ::testing::HasSubstr;

TEST_F(Bodies, FallFreelyAndComeToRestOnEveryKindOfCollider) {
    add("mesh.box", R"("size": [2, 1, 2])", "slab");
    add("mesh.heightfield", R"("heights": [3, 3, 3, 3])", "ground");
    add_floor();
    add("physics.collider", R"("position": [10, 0.5, 0], "size": [4, 1, 4])");
    add("physics.collider", R"("shape": "hull", "mesh": @slab, "position": [20, 0, 0], "size": [2, 4, 2])");
    add("physics.collider", R"("shape": "mesh", "mesh": @ground, "position": [30, 0, 0])");
    const std::array shapes{R"("box", "size": 0.5)", R"("sphere", "size": 0.5)",
                            R"("capsule", "size": [0.5, 1, 0], "rotation": [0.25, 0, 0])",
                            R"("hull", "mesh": @slab, "size": [0.25, 0.5, 0.25])"};
    for (std::size_t at = 0; at < shapes.size(); ++at) {
        add("physics.body",
            fmt::format(
                R"("drag": 0, "position": [[0, 6, {0}], [10, 6, {0}], [20, 6, {0}], [30, 6, {0}]], "shape": {1})",
                static_cast<double>(at) - 1.5, shapes[at]),
            fmt::format("b{}", at));
    }
    run(31);
    EXPECT_NEAR(point("b0.position").y, 6 - (9.81 * 30 * 31 / 2 / 3600), 1e-3);
    run(150);
    for (std::size_t at = 0; at < 16; ++at) {
        EXPECT_NEAR(point(fmt::format("b{}.position", at / 4), at % 4).y, static_cast<double>(at % 4) + 0.25, 0.01)
            << at;
    }
}

TEST_F(Bodies, BounceSlideAndKeepToTheirPlane) {
    add_floor();
    add("physics.body", R"("shape": "sphere", "position": [0, 2.5, 0], "bounce": 0.8, "drag": 0)", "ball");
    add("physics.body", R"("position": [0, 0.5, 5], "velocity": [5, 0, 0], "drag": 0)", "rough");
    add("physics.body", R"("position": [0, 0.5, 10], "velocity": [5, 0, 0], "friction": 0, "drag": 0)", "slick");
    add("physics.body", R"("position": [0, 3, 20], "velocity": [1, 0, 4], "spin": 1, "freedom": "xy")", "flat");
    run(70);
    EXPECT_NEAR(point("ball.position").y, 0.5 + (2 * 0.64), 0.15);
    EXPECT_NEAR(point("rough.position").x, 25 / (2 * 0.5 * 9.81), 0.1);
    EXPECT_NEAR(point("slick.velocity").x, 5, 0.01);
    EXPECT_EQ(point("flat.position").z, 20);
    EXPECT_GT(std::abs(point("flat.position").x), 0.1);
}

TEST_F(Bodies, OnlyAContinuousOneStopsAtAThinWall) {
    add("physics.collider", R"("size": [0.1, 50, 50])");
    const std::string bullet = R"("shape": "sphere", "size": 0.1, "velocity": [300, 0, 0], "position": )";
    add("physics.body", bullet + R"([-7, 0, 0], "continuous": true)", "swept");
    add("physics.body", bullet + "[-7, 0, 1]", "plain");
    run(10);
    EXPECT_NEAR(point("swept.position").x, -0.1, 0.02);
    EXPECT_GT(point("plain.position").x, 10);
}

TEST_F(Bodies, AreKickedResetAndAddedTo) {
    add("physics.world", R"("gravity": 0)", "world");
    add("physics.body", R"("position": [[0, 0, 0], [5, 0, 0]], "drag": 0)", "b");
    run(60);
    pulse("b/kick");
    run(60);
    EXPECT_NEAR(point("b.position", 1).y, 5, 1e-3);
    set("b/position", Json::parse("[[0, 1, 0], [5, 1, 0], [10, 1, 0]]"));
    run(1);
    EXPECT_GT(point("b.position", 0).y, 5);
    EXPECT_EQ(point("b.position", 2), glm::dvec3(10, 1, 0));
    pulse("b/reset");
    run(60);
    EXPECT_EQ(point("b.position", 0), glm::dvec3(0, 1, 0));
    set("world/gravity", {0, 0, 2}); // They are asleep by now.
    run(31);
    EXPECT_NEAR(point("b.velocity", 2).z, 1, 1e-3);
}

TEST_F(Bodies, AColliderCarriesThemAndTheyFallWhenItGoes) {
    add("time.clock", "", "time");
    add("math.multiply", R"("a": @time.seconds, "b": [[0, 1, 0]])", "rising");
    add("physics.collider", R"("position": @rising)", "lift");
    add("physics.collider", R"("position": [5, 0, 0])", "shelf");
    add("physics.body", R"("position": [[0, 1, 0], [5, 1, 0]])", "b");
    run(121);
    EXPECT_NEAR(point("b.position").y, 3, 0.03);
    EXPECT_NEAR(point("b.velocity").y, 1, 0.02);
    EXPECT_EQ(point("b.velocity", 1).y, 0);
    host().patch(R"([{"op": "remove", "path": "/nodes/shelf"}])");
    run(30);
    EXPECT_LT(point("b.position", 1).y, 0);
}

TEST_F(Bodies, FieldsPushThem) {
    add("physics.world", R"("gravity": 0)");
    for (int at = 0; const std::string kind : {"wind", "attract", "vortex", "turbulence"}) {
        const std::string field = add("scene.force", fmt::format(R"("kind": "{}", "strength": 6)", kind));
        const int x = 10 * at++;
        add("physics.body",
            fmt::format(R"("drag": 0, "position": [{}, 0, 2], "forces": {})", x,
                        add("scene.group", fmt::format(R"("position": [{}, 0, 0], "objects": {})", x, field))),
            kind);
    }
    run(2);
    EXPECT_LT(glm::distance(point("wind.velocity"), {0, 0.1, 0}), 1e-4);
    EXPECT_LT(glm::distance(point("attract.velocity"), {0, 0, -0.1}), 1e-4);
    EXPECT_LT(glm::distance(point("vortex.velocity"), {0.1, 0, 0}), 1e-4);
    EXPECT_GT(glm::length(point("turbulence.velocity")), 0.01);
}

TEST_F(Bodies, BreakOnlyAboveTheirToughness) {
    add_floor();
    const std::string both = R"("mass": 10, "pieces": 6, "toughness": 100, "position": )";
    add("physics.body", both + "[[0, 3.5, 0], [9, 1.2, 0]]", "boxes");
    add("physics.body", both + R"([0, 3.5, 20], "shape": "sphere")", "ball");
    add("physics.overlap", R"("position": [0, 0.5, 0], "size": [12, 1, 12], "among": @boxes)", "around");
    run(30);
    EXPECT_EQ(number("boxes.count"), 2);
    run(60);
    EXPECT_EQ(number("boxes.count"), 7);
    EXPECT_EQ(number("ball.count"), 6);
    EXPECT_EQ(number("around.count"), 6);
    pulse("boxes/reset");
    EXPECT_EQ(number("boxes.count"), 2);
}

TEST_F(Bodies, BadOnesAreReportedAndRemovedWhileTheRestGoOn) {
    add("math.multiply", R"("a": 1e308, "b": [[0, 0, 0], [10, 0, 0]])", "huge");
    add("math.subtract", R"("a": @huge, "b": @huge)", "nan");
    add("mesh.plane", "", "sheet");
    add("physics.body", R"("position": @nan)", "unplaced");
    add("physics.body", R"("position": [[5, 0, 0], [7, 0, 0]], "mass": [0, 1])", "massless");
    add("physics.body", R"("position": [[99990, 0, 0], [9, 0, 0]], "velocity": [[100, 0, 0], [0, 0, 0]])", "far");
    add("physics.body", R"("shape": "hull", "mesh": @sheet)", "flat");
    add("physics.collider", R"("position": [0, 50, 0], "size": [[1, 1, 1], [0, 1, 1]])", "thin");
    run(30);
    EXPECT_THAT(error("unplaced"), HasSubstr("body 1 was removed: its start"));
    EXPECT_THAT(error("massless"), HasSubstr("body 0 was removed: its mass"));
    EXPECT_THAT(error("far"), HasSubstr("body 0 was removed: it went out of range"));
    EXPECT_THAT(error("flat"), HasSubstr("no volume"));
    EXPECT_THAT(error("thin"), HasSubstr("collider 1 is left out"));
    for (const auto& [node, good] : {std::pair("unplaced", 0), {"massless", 1}, {"far", 1}}) {
        EXPECT_EQ(number(node + std::string(".count")), 1);
        EXPECT_LT(point(node + std::string(".position"), good).y, -1) << node;
    }
    set("massless/mass", 2);
    run(1);
    EXPECT_EQ(error("massless"), "");
    EXPECT_EQ(number("massless.count"), 2);
}

TEST_F(Bodies, AreDrawnBetweenTicks) {
    add_props();
    add("physics.world", R"("gravity": 0, "rate": 10)");
    flat("view", add("physics.body", R"("size": 0.1, "position": [-0.5, 0, 0], "velocity": [12, 0, 0], "drag": 0,
        "material": @glow, "color": [1, 0, 0])"));
    render(5);
    for (int frame = 0; frame < 5; ++frame) {
        EXPECT_EQ(at("view", -0.5 + (0.2 * frame), 0, frame), red) << frame;
        EXPECT_LT(covered(picture("view", frame)), 80) << frame;
    }
}

} // namespace
} // namespace ghost::test
