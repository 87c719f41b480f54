#include "lab.hpp"

#include <fmt/format.h>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <gmock/gmock.h>

namespace ghost::test {
namespace {

using Joints = Lab;
using Movers = Lab;
using Queries = Lab;
using ::testing::HasSubstr;

TEST_F(Joints, EachKindHoldsInItsOwnWay) {
    const std::map<std::string, std::string> kinds{{"fixed", "[0, 0]"},   {"ball", "[0, 0]"}, {"hinge", "[-0.125, 0]"},
                                                   {"slider", "[-2, 0]"}, {"rope", "[0, 3]"}, {"spring", "[0, 0]"}};
    for (int z = 0; const auto& [kind, limits] : kinds) {
        add("physics.body", fmt::format(R"("position": [1, 0, {}], "size": 0.5, "drag": 2, "sleep": false)", z), kind);
        add("physics.joint",
            fmt::format(
                R"("kind": "{0}", "body": @{0}, "anchor": [0, 0, {1}], "limits": {2}, "stiffness": 1, "axis": {3})",
                kind, z, limits, kind == "slider" ? "[0, 1, 0]" : "[0, 0, 1]"),
            kind + "_joint");
        z += 2;
    }
    run(500);
    const auto expect_at = [&](const std::string& kind, double x, double y) {
        EXPECT_LT(glm::distance(glm::dvec2(point(kind + ".position")), {x, y}), 0.03) << kind;
        EXPECT_LT(number(kind + "_joint.gap"), 0.005) << kind;
    };
    expect_at("fixed", 1, 0);
    expect_at("ball", 0, -1);
    expect_at("hinge", 0.707, -0.707);
    expect_at("slider", 1, -2);
    expect_at("rope", 0, -3);
    expect_at("spring", 0, -1 - (9.81 / 39.48));
    EXPECT_NEAR(number("hinge_joint.value"), -0.125, 0.005);
    EXPECT_NEAR(number("slider_joint.value"), -2, 0.01);
    set("fixed_joint/shift", {0, 1, 0});
    host().patch(R"([{"op": "remove", "path": "/nodes/ball_joint"}])");
    run(60);
    expect_at("fixed", 1, 1);
    EXPECT_LT(point("ball.position").y, -2);
}

TEST_F(Joints, MotorsTurnAndHoldWithinTheirStrength) {
    add("physics.body", R"("position": [[1, 0, 0], [1, 0, 3], [1, 0, 6], [1, 0, 9]])", "b");
    const auto motor = [&](const std::string& name, int index, std::string_view inputs) {
        add("physics.joint",
            fmt::format(R"("body": @b, "index": {}, "anchor": [0, 0, {}], {})", index, 3 * index, inputs), name);
    };
    motor("turning", 0, R"("kind": "hinge", "motor": "speed", "target": 0.25)");
    motor("holding", 1, R"("kind": "hinge", "motor": "position", "target": 0.2)");
    motor("weak", 2, R"("kind": "hinge", "motor": "position", "target": 0.2, "strength": 1)");
    motor("piston", 3, R"("kind": "slider", "motor": "position", "target": 2)");
    run(61);
    EXPECT_NEAR(number("turning.value"), 0.25, 0.01);
    EXPECT_NEAR(number("holding.value"), 0.2, 0.01);
    EXPECT_LT(number("weak.value"), -0.1);
    EXPECT_NEAR(point("b.position", 3).z, 11, 0.02);
    run(60);
    set("holding/target", -0.1);
    run(60);
    EXPECT_NEAR(number("holding.value"), -0.1, 0.01);
}

TEST_F(Joints, OutliveTheirBodiesAndReportBadOnes) {
    add_floor();
    add("physics.body", R"("position": [[0, 5, 0], [0.5, 5, 0]])", "b");
    add("physics.joint",
        R"("kind": "fixed", "body": @b, "to": @b, "index": [0, 1, 7], "to_index": [-1, 0, 0], "anchor": [0, 5, 0])",
        "j");
    add("physics.joint", R"("body": @floor)", "wrong");
    run(30);
    EXPECT_LT(glm::distance(point("b.position", 1), {0.5, 5, 0}), 0.01); // Joined bodies do not collide.
    EXPECT_THAT(error("j"), HasSubstr("joint 2 is left out"));
    EXPECT_THAT(error("wrong"), HasSubstr("must come straight from"));
    set("b/position", {0, 5, 0});
    run(5);
    set("b/position", Json::parse("[[0, 5, 0], [0.5, 5, 0]]"));
    pulse("b/reset");
    run(30);
    EXPECT_NEAR(point("b.position", 1).y, 5, 0.01);
    host().patch(R"([{"op": "remove", "path": "/nodes/j/inputs/body"}, {"op": "remove", "path": "/nodes/j/inputs/to"},
                     {"op": "remove", "path": "/nodes/b"}])");
    run(5);
    EXPECT_EQ(values("j.gap").size(), 0U);
}

TEST_F(Movers, ACharacterClimbsAStepStopsAtAWallAndJumps) {
    add_floor();
    add("physics.collider", R"("size": [[20, 0.3, 2], [20, 0.8, 2]], "position": [[12, 0.15, 0], [12, 0.4, 5]])");
    add("physics.character", R"("position": [[0, 0.9, 0], [0, 0.9, 5], [0, 0.9, 10]], "walk": [2, 0, 0])", "c");
    add("physics.body", R"("position": [2, 0.5, 10])", "crate");
    run(121);
    EXPECT_LT(glm::distance(point("c.position", 0), {4, 1.2, 0}), 0.25);
    EXPECT_NEAR(point("c.position", 1).x, 1.7, 0.05);
    EXPECT_GT(point("crate.position").x, 3);
    pulse("c/jump");
    run(30);
    EXPECT_NEAR(point("c.position", 0).y, 1.2 + (25 / 19.62), 0.1);
}

TEST_F(Movers, AVehicleDrivesSteersAndBrakes) {
    add_floor();
    add("physics.vehicle", R"("position": [[0, 0.9, 0], [-50, 0.9, 0], [50, 0.9, 0]], "throttle": [1, 1, -1],
        "steer": [0, 0.5, 0])",
        "v");
    run(180);
    EXPECT_GT(point("v.velocity", 0).z, 4);
    EXPECT_NEAR(point("v.position", 0).x, 0, 0.5);
    EXPECT_GT(point("v.position", 0).y, 0.5); // On its wheels.
    EXPECT_LT(point("v.position", 1).x, -51);
    EXPECT_LT(point("v.position", 2).z, -3);
    set("v/throttle", 0);
    set("v/brake", 1);
    run(240);
    EXPECT_LT(glm::length(point("v.velocity", 0)), 0.1);
}

TEST_F(Movers, ARagdollFallsOverInOnePiece) {
    add_floor();
    add("physics.ragdoll", R"("position": [0, 1.5, 0], "rotation": [0.03, 0, 0.02])", "r");
    run(240);
    ASSERT_EQ(values("r.position").size(), 7U);
    EXPECT_LT(point("r.position", 2).y, 0.5);
    EXPECT_NEAR(glm::distance(point("r.position", 2), point("r.position", 1)), 0.34, 0.03);
    EXPECT_LT(number("r.gap"), 0.01);
}

TEST_F(Queries, RaysOverlapsAndContactsNameTheirElements) {
    add_floor();
    add("physics.body", R"("position": [[0, 0.5, 0], [3, 2.5, 0]], "drag": 0)", "b");
    add("physics.ray", R"("origin": [[3, 10, 0], [8, 10, 0]])", "any");
    add("physics.ray", R"("origin": [[3, 10, 0], [8, 10, 0]], "among": @b, "range": 20)", "some");
    add("physics.overlap", R"("shape": "sphere", "size": 2, "position": [[3, 0, 0], [9, 0, 0]], "among": @b)", "near");
    add("physics.contacts", R"("body": @b)", "blows");
    run(10);
    EXPECT_EQ(values("near.count"), Json({0, 0}));
    int frames = 10;
    for (; frames < 60 && values("blows.hit")[0] == false; ++frames) {
        run(1);
    }
    EXPECT_NEAR(frames, 40, 1);
    EXPECT_EQ(values("blows.index"), Json::array({1}));
    EXPECT_NEAR(number("blows.speed"), std::sqrt(2 * 9.81 * 2), 0.25);
    EXPECT_LT(glm::distance(point("blows.position"), {3, 0, 0}), 0.05);
    EXPECT_NEAR(point("blows.normal").y, 1, 1e-3);
    run(90);
    EXPECT_EQ(values("blows.hit")[0], false);
    EXPECT_NEAR(number("any.distance", 0), 9, 0.01);
    EXPECT_NEAR(number("any.distance", 1), 10, 0.01);
    EXPECT_NEAR(point("any.normal").y, 1, 1e-3);
    EXPECT_EQ(values("some.index"), Json({1, -1}));
    EXPECT_EQ(values("near.count"), Json({1, 0}));
    EXPECT_EQ(values("near.index"), Json::array({1}));
}

} // namespace
} // namespace ghost::test
