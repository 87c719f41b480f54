#include "solver/yard.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <glm/geometric.hpp>

#include <algorithm>
#include <numeric>
#include <random>

namespace ghost::test {
namespace {

using Place = std::array<double, 3>;

/// A dense block of shot that flies along x at these nodes.
std::string volley(std::string_view nodes) {
    std::vector<Place> places;
    for (int at = 0; at < 12 * 12 * 12; ++at) {
        const std::array cell{at % 12, at / 12 % 12, at / 144};
        places.push_back({(cell[0] * 0.03) - 5, (cell[1] * 0.03) + 1.1, (cell[2] * 0.03) + 0.1});
    }
    return fmt::format(R"({},
        "all": {{"type": "spread.linear", "inputs": {{"start": 0, "end": 1727, "count": 1728}}}},
        "shot": {{"type": "physics.bodies", "inputs": {{"shape": "sphere", "size": 0.02, "position": {}, "mass": 0.01,
                 "velocity": [100, 0, 0], "watch": @all, "contacts": 64}}}})",
                       nodes, places);
}

/// The first stands in the volley's way.
std::string walls(int count) {
    return fmt::format(R"(
        "row": {{"type": "spread.linear", "inputs": {{"start": 0.26, "end": {0}, "count": {0}}}}},
        "spots": {{"type": "vector.join3", "inputs": {{"x": 0.15, "y": 1.22, "z": @row}}}},
        "walls": {{"type": "physics.collider", "inputs": {{"position": @spots, "size": [0.3, 0.7, 0.7]}}}})",
                       count);
}

TEST(Crowds, OfSmallFastBodiesMeetNoLimitAndAreStoppedByCollidersAndLargeBodies) {
    const std::string block =
        R"("block": {"type": "physics.bodies", "inputs": {"position": [1.5, 1.5, 0], "size": 3, "mass": 1e6}})";
    for (const std::string& target : {block, walls(65)}) {
        Yard yard(volley(target));
        for (int frame = 0; frame < 9; ++frame) {
            yard.step(1);
            EXPECT_EQ(yard.errors(), "[]") << frame;
        }
        const std::vector<glm::dvec3> ends = yard.points("shot.positions");
        ASSERT_EQ(ends.size(), 1728);
        EXPECT_LT(std::ranges::max(ends, {}, [](glm::dvec3 end) { return end.x; }).x, 0.01);
    }
    Yard yard(volley(walls(5000)));
    yard.step(5);
    EXPECT_THAT(yard.errors(), testing::HasSubstr("may pass through colliders"));
}

TEST(Crowds, TellOfTheirHardestHits) {
    constexpr int count = 640;
    std::vector<int> order(count);
    std::ranges::iota(order, 0);
    std::ranges::shuffle(order, std::mt19937(1)); // NOLINT(bugprone-random-generator-seed)
    std::vector<Place> places;
    std::vector<Place> velocities;
    for (int at = 0; at < count; ++at) {
        places.push_back({at * 2.0, 0.52, 0});
        velocities.push_back({0, -4 * std::pow(1.005, order[at]), 0});
    }
    Yard yard(fmt::format(R"("cubes": {{"type": "physics.bodies", "inputs": {{"position": {}, "velocity": {}}}}})",
                          places, velocities));
    yard.step(5);
    EXPECT_EQ(yard.pin("cubes.hits")[0], count);
    const Json bodies = yard.pin("cubes.hit_bodies");
    ASSERT_EQ(bodies.size(), 64);
    for (int rank = 0; rank < 64; ++rank) {
        EXPECT_EQ(order.at(bodies[rank].get<std::size_t>()), count - 1 - rank);
    }
}

TEST(Crowds, TellWhereBothBodiesOfAHitMet) {
    Yard yard(R"(
        "world": {"type": "physics.world", "inputs": {"gravity": 0}},
        "slab": {"type": "physics.bodies", "inputs": {"position": [0, 5, 0], "size": [1, 4, 4], "mass": 1000}},
        "ball": {"type": "physics.bodies", "inputs": {"shape": "sphere", "position": [-1.5, 6, -1],
                 "velocity": [8, 0, 0]}})");
    for (int frame = 0; frame < 20 && yard.pin("ball.hits")[0] == 0; ++frame) {
        yard.step(1);
    }
    for (const std::string_view pin : {"ball.hit_points", "slab.hit_points"}) {
        EXPECT_LT(glm::distance(yard.points(pin).at(0), glm::dvec3(-0.5, 6, -1)), 0.02) << pin << yard.pin(pin);
    }
}

TEST(Crowds, RestOnAnyOfHundredsOfMeshesLargerAndSmallerThanThey) {
    std::vector<Place> shelves;
    std::vector<Place> sizes;
    std::vector<Place> places;
    for (int at = 0; at < 200; ++at) {
        shelves.push_back({at * 9.0, 2, 0});
        sizes.push_back(at % 2 == 0 ? Place{8, 1, 8} : Place{0.3, 1, 0.3});
        places.push_back({(at * 9.0) + (at % 2 == 0 ? 3 : 0), 4, 0});
    }
    Yard yard(fmt::format(R"(
        "all": {{"type": "spread.linear", "inputs": {{"start": 0, "end": 199, "count": 200}}}},
        "flat": {{"type": "mesh.plane", "inputs": {{"size": 1}}}},
        "shelves": {{"type": "physics.collider", "inputs": {{"shape": "mesh", "mesh": @flat, "position": {}, "size": {}}}}},
        "cubes": {{"type": "physics.bodies", "inputs": {{"position": {}, "size": [[0.2, 0.2, 0.2], [2, 0.2, 2]],
                  "watch": @all}}}})",
                          shelves, sizes, places));
    yard.step(60);
    const std::vector<glm::dvec3> ends = yard.points("cubes.positions");
    ASSERT_EQ(ends.size(), places.size());
    for (const glm::dvec3 end : ends) {
        EXPECT_NEAR(end.y, 2.1, 0.01) << end.x;
    }
}

} // namespace
} // namespace ghost::test
