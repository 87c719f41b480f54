#include "solver/yard.hpp"

#include <fmt/format.h>
#include <glm/geometric.hpp>

namespace ghost::test {
namespace {

/// A box, a sphere, a capsule and a hull, 3 m apart along x. Each rests with its centre 0.5 m up.
std::string four_shapes(double y, std::string_view more) {
    return fmt::format(R"(
        "drum": {{"type": "mesh.cylinder"}},
        "box": {{"type": "physics.bodies", "inputs": {{"position": [-4.5, {0}, 0.1], "watch": 0, {1}}}}},
        "sphere": {{"type": "physics.bodies", "inputs": {{"shape": "sphere", "position": [-1.5, {0}, 0.1], "watch": 0, {1}}}}},
        "capsule": {{"type": "physics.bodies", "inputs": {{"shape": "capsule", "size": [1, 2, 1],
                     "rotation": [0.25, 0, 0], "position": [1.5, {0}, 0.1], "watch": 0, {1}}}}},
        "hull": {{"type": "physics.bodies", "inputs": {{"shape": "hull", "mesh": @drum, "position": [4.5, {0}, 0.1],
                  "watch": 0, {1}}}}})",
                       y, more);
}

void expect_resting(Yard& yard, double y) {
    EXPECT_EQ(yard.errors(), "[]");
    for (double x = -4.5; const std::string name : {"box", "sphere", "capsule", "hull"}) {
        const glm::dvec3 place = yard.points(name + ".positions").at(0);
        EXPECT_NEAR(place.y, y, 0.01) << name;
        EXPECT_NEAR(place.x, x, 0.15) << name;
        EXPECT_LT(glm::length(yard.points(name + ".velocities").at(0)), 0.05) << name;
        x += 3;
    }
}

struct Ground {
    std::string name;
    std::string nodes;
};

class Grounds : public testing::TestWithParam<Ground> {};

TEST_P(Grounds, StopEveryShapeAtFiftyMetresASecond) {
    Yard yard(four_shapes(6, R"("velocity": [0, -50, 0])") + ", " + GetParam().nodes);
    yard.step(90);
    expect_resting(yard, 2.5);
}

// The top of each is at y = 2.
INSTANTIATE_TEST_SUITE_P(
    Solver, Grounds,
    testing::Values(
        Ground{"plane", R"("top": {"type": "physics.collider", "inputs": {"shape": "plane", "position": [0, 2, 0]}})"},
        Ground{"thin_box",
               R"("top": {"type": "physics.collider", "inputs": {"size": [20, 0.02, 20], "position": [0, 1.99, 0]}})"},
        Ground{"hull", R"("cube": {"type": "mesh.box"}, "top": {"type": "physics.collider", "inputs": {
                   "shape": "hull", "mesh": @cube, "size": [20, 1, 20], "position": [0, 1.5, 0]}})"},
        Ground{"mesh", R"("sheet": {"type": "mesh.plane", "inputs": {"columns": 50, "rows": 50}},
                   "top": {"type": "physics.collider", "inputs": {"shape": "mesh", "mesh": @sheet, "size": 20,
                           "position": [0, 2, 0]}})"},
        Ground{"bodies", R"("top": {"type": "physics.bodies", "inputs": {"size": [2.5, 2, 2.5], "mass": 10,
                   "position": [[-4.5, 1, 0], [-1.5, 1, 0], [1.5, 1, 0], [4.5, 1, 0]]}})"},
        Ground{"many_colliders", R"("cells": {"type": "spread.grid", "inputs": {"columns": 100, "rows": 2,
                                              "size": [300, 2], "center": [0, 1]}},
                   "top": {"type": "physics.collider", "inputs": {"size": [3, 1, 4], "position": @cells}})"}),
    [](const auto& each) { return each.param.name; });

TEST(Contact, FrictionHoldsBelowItsAngleAndBrakesByItsCoefficient) {
    // Slopes of 0.05 and 0.1 turns are 18 and 36 degrees, and a friction of 0.5 holds to 26.6.
    Yard yard(R"(
        "slopes": {"type": "physics.collider", "inputs": {"size": [40, 1, 4], "position": [[0, 20, 10], [0, 20, 20]],
                   "rotation": [[0, 0, 0.05], [0, 0, 0.1]]}},
        "boxes": {"type": "physics.bodies", "inputs": {"damping": 0, "sleep": false, "watch": [0, 1, 2],
                  "position": [[-0.309, 20.9511, 10], [-0.5878, 20.809, 20], [0, 0.5, 0]],
                  "rotation": [[0, 0, 0.05], [0, 0, 0.1], [0, 0, 0]], "velocity": [[0, 0, 0], [0, 0, 0], [4, 0, 3]]}},
        "ball": {"type": "physics.bodies", "inputs": {"shape": "sphere", "damping": 0, "watch": 0,
                 "position": [0, 0.5, -10], "velocity": [3.5, 0, 0]}})");
    yard.step(124);
    const std::vector<glm::dvec3> places = yard.points("boxes.positions");
    EXPECT_NEAR(places.at(0).x, -0.309, 0.005);
    EXPECT_NEAR(glm::length(yard.points("boxes.velocities").at(1)), 2 * 9.81 * (0.5878 - (0.5 * 0.809)), 0.1);
    const double braking = 25 / (2 * 0.5 * 9.81);
    EXPECT_NEAR(places.at(2).x, 0.8 * braking, 0.05);
    EXPECT_NEAR(places.at(2).z, 0.6 * braking, 0.05);
    EXPECT_NEAR(yard.points("ball.velocities").at(0).x, 2.5, 0.03) << "a ball rolls on at 5/7 of its speed";
}

TEST(Contact, BounceKeepsItsShareOfTheSpeedAndAHitKeepsMomentum) {
    Yard yard(R"(
        "world": {"type": "physics.world", "inputs": {"gravity": 0}},
        "ball": {"type": "physics.bodies", "inputs": {"shape": "sphere", "bounce": 0.6, "damping": 0, "watch": 0,
                 "position": [0, 2, 0], "velocity": [0, -10, 0]}},
        "pair": {"type": "physics.bodies", "inputs": {"damping": 0, "mass": [1, 3], "watch": [0, 1],
                 "position": [[5, 5, 0], [8, 5, 0]], "velocity": [[8, 0, 0], [0, 0, 0]]}})");
    yard.step(40);
    EXPECT_NEAR(yard.points("ball.velocities").at(0).y, 6, 0.2);
    const std::vector<glm::dvec3> speeds = yard.points("pair.velocities");
    EXPECT_NEAR(speeds.at(0).x, 2, 0.2);
    EXPECT_NEAR(speeds.at(0).x + (3 * speeds.at(1).x), 8, 0.01);
}

TEST(Contact, ATowerStandsAndALightBoxCarriesAHeavyOne) {
    Yard yard(R"(
        "heights": {"type": "spread.linear", "inputs": {"start": 0.5, "end": 19.5, "count": 20}},
        "errors": {"type": "random.spread", "inputs": {"count": 20, "low": -0.02, "high": 0.02}},
        "places": {"type": "vector.join3", "inputs": {"x": @errors, "y": @heights}},
        "tower": {"type": "physics.bodies", "inputs": {"position": @places, "sleep": false, "watch": 19}},
        "pair": {"type": "physics.bodies", "inputs": {"position": [[5, 0.5, 0], [5, 1.6, 0]], "mass": [1, 500],
                 "sleep": false, "watch": 1}})");
    yard.step(420);
    EXPECT_LT(glm::distance(yard.points("tower.positions").at(0), yard.points("places.out").at(19)), 0.05);
    EXPECT_NEAR(yard.points("pair.positions").at(0).y, 1.5, 0.03);
}

TEST(Contact, ATurningMeshBatsABodyThatItsEdgeWouldPassInOneTick) {
    // At the ball it moves 0.42 m a tick.
    Yard yard(R"(
        "world": {"type": "physics.world", "inputs": {"gravity": 0}},
        "time": {"type": "time.clock"},
        "turn": {"type": "vector.join3", "inputs": {"z": @time.seconds}},
        "sheet": {"type": "mesh.plane"},
        "bat": {"type": "physics.collider", "inputs": {"shape": "mesh", "mesh": @sheet, "size": 12,
                "position": [0, 20, 0], "rotation": @turn}},
        "ball": {"type": "physics.bodies", "inputs": {"shape": "sphere", "size": 0.1, "position": [0.2, 24, 0], "watch": 0}})");
    yard.step(24);
    EXPECT_LT(yard.points("ball.velocities").at(0).x, -20);
}

TEST(Contact, AHeightfieldGathersBodiesInItsHollow) {
    Yard yard(R"(
        "bowl": {"type": "mesh.heightfield", "inputs": {"size": 10, "columns": 3,
                 "heights": [4, 4, 4, 4, 1, 4, 4, 4, 4]}},
        "land": {"type": "physics.collider", "inputs": {"shape": "mesh", "mesh": @bowl, "friction": 0.05}},
        "ball": {"type": "physics.bodies", "inputs": {"shape": "sphere", "damping": 1, "position": [3, 5, 1], "watch": 0}},
        "box": {"type": "physics.bodies", "inputs": {"damping": 1, "position": [-3, 6, 0], "watch": 0}})");
    yard.step(300);
    for (const char* pin : {"ball.positions", "box.positions"}) {
        const glm::dvec3 place = yard.points(pin).at(0);
        EXPECT_LT(std::hypot(place.x, place.z), 1.3) << pin;
        EXPECT_GT(place.y, 1.5) << pin;
        EXPECT_LT(place.y, 2.5) << pin;
    }
}

TEST(Contact, AReliefThatIsDrawnCarriesBodiesAtItsHeight) {
    Yard yard(R"(
        "white": {"type": "image.solid", "inputs": {"color": 1}},
        "relief": {"type": "mesh.relief", "inputs": {"columns": 16, "rows": 16, "image": @white, "height": 2}},
        "land": {"type": "physics.collider", "inputs": {"shape": "mesh", "mesh": @relief}},
        "box": {"type": "physics.bodies", "inputs": {"position": [0.2, 3, 0], "watch": 0}},
        "picture": {"type": "scene.render", "inputs": {"scene": @land, "preset": "eco"}})");
    yard.step(60);
    EXPECT_NEAR(yard.points("box.positions").at(0).y, 2.5, 0.01);
}

TEST(Contact, AHeapOfAllShapesSettlesAboveTheFloor) {
    std::string nodes = R"("rock": {"type": "mesh.sphere", "inputs": {"segments": 5, "rings": 3}},
        "all": {"type": "spread.linear", "inputs": {"start": 0, "end": 11, "count": 12}})";
    for (int kind = 0; const std::string name : {"box", "sphere", "capsule", "hull"}) {
        nodes += fmt::format(R"(,
            "{0}_y": {{"type": "spread.linear", "inputs": {{"start": {1}, "end": {2}, "count": 12}}}},
            "{0}_at": {{"type": "vector.join3", "inputs": {{"x": [-0.8, 0.7], "y": @{0}_y, "z": [0.5, -0.6, 0]}}}},
            "{0}": {{"type": "physics.bodies", "inputs": {{"shape": "{0}", "mesh": @rock, "size": [0.8, 1.2, 1],
                "position": @{0}_at, "rotation": [0.1, 0.2, 0.3], "damping": 1, "watch": @all}}}})",
                             name, 1 + (0.8 * kind), 36.2 + (0.8 * kind));
        ++kind;
    }
    Yard yard(nodes);
    yard.step(600);
    EXPECT_EQ(yard.errors(), "[]");
    std::vector<glm::dvec3> all;
    int rolling = 0;
    for (const std::string name : {"box", "sphere", "capsule", "hull"}) {
        all.append_range(yard.points(name + ".positions"));
        for (const glm::dvec3& velocity : yard.points(name + ".velocities")) {
            EXPECT_LT(glm::length(velocity), 1) << name;
            rolling += glm::length(velocity) > 0.05 ? 1 : 0;
        }
    }
    EXPECT_LE(rolling, 4);
    ASSERT_EQ(all.size(), 48);
    for (const glm::dvec3& place : all) {
        EXPECT_GT(place.y, 0.25);
        EXPECT_EQ(std::ranges::count_if(all, [&](glm::dvec3 other) { return glm::distance(place, other) < 0.55; }), 1);
    }
}

} // namespace
} // namespace ghost::test
