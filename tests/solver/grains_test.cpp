#include "solver/yard.hpp"
#include "support/program.hpp"

#include <glm/geometric.hpp>

#include <numbers>

namespace ghost::test {
namespace {

TEST(Grains, ClothHangsFromItsPinsAndFollowsThem) {
    Yard yard(R"("cloth": {"type": "physics.cloth", "inputs": {"size": 1, "spacing": 0.1, "position": [0, 3, 0],
                           "pins": "edge", "damping": 4, "watch": [5, 115]}})");
    yard.step(150);
    EXPECT_LT(glm::distance(yard.points("cloth.positions").at(0), {0, 3, -0.5}), 1e-3);
    EXPECT_LT(glm::distance(yard.points("cloth.positions").at(1), {0, 2, -0.5}), 0.05);
    yard.set("cloth", "position", "[0, 3.05, 0]");
    yard.step(6);
    EXPECT_NEAR(yard.points("cloth.positions").at(0).y, 3.05, 1e-3);
}

TEST(Grains, ClothHoldsABallThatDentsIt) {
    Yard yard(R"(
        "cloth": {"type": "physics.cloth", "inputs": {"size": 1, "spacing": 0.1, "position": [0, 2, 0],
                  "pins": "four_corners", "watch": 60}},
        "ball": {"type": "physics.bodies", "inputs": {"shape": "sphere", "size": 0.4, "mass": 8, "damping": 3,
                 "position": [0, 2.4, 0], "watch": 0}})");
    yard.step(120);
    const double middle = yard.points("cloth.positions").at(0).y;
    EXPECT_LT(middle, 1.96);
    EXPECT_NEAR(yard.points("ball.positions").at(0).y, middle + 0.25, 0.03);
}

TEST(Grains, JellyKeepsItsShapeAndGivesUnderALoad) {
    Yard yard(R"(
        "jelly": {"type": "physics.jelly", "inputs": {"size": 0.5, "spacing": 0.125, "position": [0, 0.5, 0],
                  "stiffness": 0.3, "watch": 29}},
        "lid": {"type": "physics.bodies", "inputs": {"size": [0.7, 0.1, 0.7], "position": [0, 0.56, 0], "mass": 150,
                "damping": 5, "start": false, "watch": 0}})");
    yard.step(120);
    const double top = yard.points("jelly.positions").at(0).y;
    EXPECT_NEAR(top, 0.43, 0.02);
    yard.set("lid", "spawn", "true");
    yard.step(90);
    const double pressed = yard.points("jelly.positions").at(0).y;
    EXPECT_LT(pressed, top - 0.01);
    EXPECT_NEAR(yard.points("lid.positions").at(0).y, pressed + 0.0625 + 0.05, 0.02);
}

TEST(Grains, JellyThatIsDashedOnItsCornerGetsItsShapeBack) {
    Yard yard(R"("jelly": {"type": "physics.jelly", "inputs": {"size": 0.4, "position": [0, 0.5, 0], "stiffness": 0.2,
        "rotation": [0.1, 0, 0.07], "velocity": [0, -7, 0], "watch": [0, 7, 56, 63, 448, 455, 504, 511]}})");
    yard.step(120);
    const std::vector<glm::dvec3> corners = yard.points("jelly.positions");
    for (std::size_t at = 0; at < 4; ++at) {
        EXPECT_NEAR(glm::distance(corners.at(at), corners.at(7 - at)), 0.35 * std::numbers::sqrt3, 0.03);
    }
}

TEST(Grains, ALightBallFloatsAndAHeavyOneSinks) {
    Yard yard(R"(
        "walls": {"type": "physics.collider", "inputs": {"shape": "plane",
                  "position": [[-0.5, 0, 0], [0.5, 0, 0], [0, 0, -0.25], [0, 0, 0.25]],
                  "rotation": [[0, 0, -0.25], [0, 0, 0.25], [0.25, 0, 0], [-0.25, 0, 0]]}},
        "water": {"type": "physics.fluid", "inputs": {"size": [1, 0.5, 0.5], "spacing": 0.0833, "position": [0, 0.25, 0]}},
        "balls": {"type": "physics.bodies", "inputs": {"shape": "sphere", "size": 0.3, "mass": [7, 50], "sleep": false,
                  "position": [[-0.25, 0.7, 0], [0.25, 0.7, 0]], "watch": [0, 1]}})");
    yard.step(150);
    EXPECT_EQ(yard.errors(), "[]");
    EXPECT_NEAR(yard.points("balls.positions").at(0).y, 0.55, 0.1);
    EXPECT_LT(yard.points("balls.positions").at(1).y, 0.25);
}

TEST(Grains, AreDrawnAsSurfacesWithoutGaps) {
    const std::vector<io::Picture> frames = render(Scratch(), yard_show(R"(
        "world": {"type": "physics.world", "inputs": {"gravity": 0}},
        "glow": {"type": "material.pbr", "inputs": {"unlit": true}},
        "cloth": {"type": "physics.cloth", "inputs": {"size": 1, "spacing": 0.25, "position": [-2, 2, 0],
                  "rotation": [0.25, 0, 0], "color": "#f00", "material": @glow}},
        "jelly": {"type": "physics.jelly", "inputs": {"spacing": 0.25, "position": [0, 2, 0], "velocity": [0, 6, 0],
                  "color": "#0f0", "material": @glow}},
        "water": {"type": "physics.fluid", "inputs": {"spacing": 0.2, "position": [2, 2, 0], "velocity": [0, -6, 0],
                  "color": "#00f", "material": @glow}},
        "camera": {"type": "scene.camera", "inputs": {"position": [0, 2, 4], "target": [0, 2, 0], "fov": 53.13,
                   "orthographic": true}},
        "picture": {"type": "scene.render", "inputs": {"scene": [@cloth, @jelly, @water], "camera": @camera,
                    "preset": "eco", "curve": "none"}})"),
                                                   11);
    // Each is 16 pixels a side, and has moved by 16 or not at all.
    const auto count = [&](std::uint32_t x, std::uint32_t y, std::uint32_t reach, Rgba color) {
        std::uint32_t found = 0;
        for (std::uint32_t at = 0; at < 4 * reach * reach; ++at) {
            found += pixel(frames[10], x - reach + (at % (2 * reach)), y - reach + (at / (2 * reach))) == color ? 1 : 0;
        }
        return found;
    };
    EXPECT_EQ(count(16, 32, 12, {255, 0, 0, 255}), 256);
    EXPECT_EQ(count(48, 16, 12, {0, 255, 0, 255}), 256);
    EXPECT_EQ(count(80, 48, 7, {0, 0, 255, 255}), 196);
    EXPECT_LT(count(80, 48, 12, {0, 0, 255, 255}), 340);
}

} // namespace
} // namespace ghost::test
