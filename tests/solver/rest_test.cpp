#include "base/files.hpp"
#include "solver/yard.hpp"
#include "support/program.hpp"

#include <fmt/format.h>

namespace ghost::test {
namespace {

constexpr std::string_view pile = R"(
    "world": {"type": "physics.world", "inputs": {}},
    "shelf": {"type": "physics.collider", "inputs": {"position": [0, 2.5, 0]}},
    "hill": {"type": "mesh.plane", "inputs": {"size": 4}},
    "land": {"type": "physics.collider", "inputs": {"shape": "mesh", "mesh": @hill, "position": [9, 2, 1]}},
    "ram": {"type": "physics.bodies", "inputs": {"position": [-2, 0.5, -10], "velocity": [15, 0, 0], "start": false,
            "substeps": 6}},
    "cubes": {"type": "physics.bodies", "inputs": {"watch": [1, 2, 3], "substeps": 6,
              "position": [[0, 3.5, 0], [0, 4.5, 0], [0, 0.5, -10], [10, 2.5, 1]]}})";

TEST(Rest, CostsNoPassAndNoPicture) {
    const auto dispatches = [](std::string_view frames) {
        const Scratch folder;
        folder.write("show.json", yard_show(std::string(pile) + R"(,
            "picture": {"type": "scene.render", "inputs": {"scene": @cubes, "preset": "eco", "size": 8}})"));
        const Finished finished =
            ghostlight(folder, {"render", "show.json", "--frames", std::string(frames), "--report", "report.json"});
        EXPECT_EQ(finished.exit.code, 0) << finished.errors;
        const Json report = Json::parse(read_file(folder / "report.json", 1 << 20));
        return report["dispatches_per_frame"].get<double>() * (report["frames"].get<double>() - 1);
    };
    const double settling = dispatches("90");
    EXPECT_GT(settling, 30 * 20);
    EXPECT_NEAR(dispatches("900"), settling, 1);
}

TEST(Rest, EndsWithWhateverActsOnTheBodies) {
    Yard yard(pile);
    const auto after = [&](std::string_view node, std::string_view input, std::string_view value) {
        for (int tries = 0; tries < 20 && yard.pin("cubes.awake")[0] != 0; ++tries) {
            yard.step(30);
        }
        yard.step(50);
        EXPECT_EQ(yard.pin("cubes.awake")[0], 0);
        yard.set(node, input, value);
        yard.step(20);
        return yard.points("cubes.positions");
    };
    EXPECT_LT(after("shelf", "position", "[0, 1.5, 0]").at(0).y, 4.3);
    EXPECT_LT(after("hill", "size", "0.5").at(2).y, 2.3);
    EXPECT_GT(after("ram", "spawn", "true").at(1).x, 0.5);
    yard.set("ram", "spawn", "false");
    EXPECT_NEAR(after("cubes", "watch", "0").at(0).y, 2.5, 0.05);
    EXPECT_GT(after("world", "gravity", "[0, 10, 0]").at(0).y, 2.7);
    EXPECT_EQ(yard.errors(), "[]");
}

TEST(Rest, IsNoShieldAgainstACollidersChange) {
    Yard yard(R"(
        "time": {"type": "time.clock"},
        "late": {"type": "math.subtract", "inputs": {"a": @time.seconds, "b": 1.25}},
        "since": {"type": "math.max", "inputs": {"a": @late, "b": 0}},
        "rising": {"type": "math.scale", "inputs": {"x": @since, "scale": [[0, 0.5, 0]], "offset": [[0, 0.5, 0]]}},
        "lift": {"type": "physics.collider", "inputs": {"position": @rising, "sweep": false}},
        "height": {"type": "math.scale", "inputs": {"x": @since, "scale": 0.5, "offset": [1, 1, 1, 1]}},
        "field": {"type": "mesh.heightfield", "inputs": {"columns": 2, "size": 3, "heights": @height}},
        "land": {"type": "physics.collider", "inputs": {"shape": "mesh", "mesh": @field, "position": [5, 0, 0]}},
        "creeping": {"type": "math.scale", "inputs": {"x": @since, "scale": [[0.03, 0, 0]], "offset": [[10, 0.5, 0]]}},
        "belt": {"type": "physics.collider", "inputs": {"position": @creeping, "size": [3, 1, 3]}},
        "cubes": {"type": "physics.bodies", "inputs": {"watch": [0, 1, 3], "substeps": 6,
                  "position": [[0, 1.5, 0], [5, 1.5, 0], [10, 1.5, 0], [10, 2.5, 0]]}})");
    yard.step(74);
    EXPECT_EQ(yard.pin("cubes.awake")[0], 0);
    yard.step(65);
    const std::vector<glm::dvec3> places = yard.points("cubes.positions");
    EXPECT_NEAR(places.at(0).y, 2, 0.06);
    EXPECT_NEAR(places.at(1).y, 2, 0.06);
    EXPECT_NEAR(places.at(2).x, 10.03, 0.005);
}

TEST(Rest, LastsThroughAChangeOfSubstepsAndACollidersComing) {
    Yard yard(R"("cubes": {"type": "physics.bodies", "inputs": {"position": [[0, 0.5, 0], [0, 1.5, 0], [0, 2.5, 0]],
                           "watch": 2, "substeps": 6}})");
    yard.step(60);
    const Json asleep = yard.pin("cubes.positions");
    yard.client.patch(R"([
        {"op": "add", "path": "/nodes/far", "value": {"type": "physics.bodies", "inputs": {"position": 90}}},
        {"op": "add", "path": "/nodes/a", "value": {"type": "physics.collider", "inputs": {"position": 50}}},
        {"op": "add", "path": "/nodes/b", "value": {"type": "physics.collider", "inputs": {"position": 60}}}])");
    yard.step(10);
    yard.client.call("undo");
    yard.step(10);
    EXPECT_EQ(yard.pin("cubes.positions"), asleep);
}

TEST(Rest, LeavesTheSameBitsWheneverTheCpuHearsOfIt) {
    const auto hashes_at = [](int fps) {
        Faulty show(yard_show(pile, fmt::format(R"("fps": {})", fps)));
        show.client.call("physics_hashes");
        show.step((2 * fps) + 1);
        show.client.patch(R"([{"op": "add", "path": "/nodes/cubes/inputs/friction", "value": 0}])");
        show.step(fps / 2);
        return show.client.call("physics_hashes").dump();
    };
    // The edit is first felt on the tick after 2 s at both rates, and at the lower the ticks go on for 18 longer.
    EXPECT_TRUE(hashes_at(60) == hashes_at(10));
}

} // namespace
} // namespace ghost::test
