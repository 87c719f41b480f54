#include "solver/yard.hpp"
#include "support/program.hpp"

#include <fmt/format.h>

namespace ghost::test {
namespace {

using testing::HasSubstr;

/// With one of each kind of matter, which meet.
constexpr std::string_view jumble = R"(
    "places": {"type": "spread.sphere", "inputs": {"count": 40, "radius": 0.9}},
    "raised": {"type": "math.add", "inputs": {"a": @places, "b": [[0, 1.6, 0]]}},
    "cubes": {"type": "physics.bodies", "inputs": {"position": @raised, "size": 0.3, "rotation": @places, "watch": 7}},
    "cloth": {"type": "physics.cloth", "inputs": {"spacing": 0.25, "position": [0, 0.5, 0], "color": "#f00"}},
    "jelly": {"type": "physics.jelly", "inputs": {"spacing": 0.25, "size": 0.75, "position": [0, 1.6, 0], "density": 10}},
    "sun": {"type": "light.sun"},
    "camera": {"type": "scene.camera", "inputs": {"position": [0, 2, 4], "target": [0, 1, 0]}},
    "picture": {"type": "scene.render", "inputs": {"scene": [@cubes, @cloth, @jelly, @sun], "camera": @camera,
                "preset": "eco"}})";

TEST(Bodies, AreDrawnWhereTheyFallInTheirColours) {
    const std::vector<io::Picture> frames = render(Scratch(), yard_show(R"(
        "glow": {"type": "material.pbr", "inputs": {"unlit": true}},
        "cubes": {"type": "physics.bodies", "inputs": {"position": [[-1, 3, 0], [1, 3, 0]], "color": ["#f00", "#0f0"],
                  "size": [[1, 1, 1], [0.5, 2, 0.5]], "material": @glow}},
        "camera": {"type": "scene.camera", "inputs": {"position": [0, 2, 4], "target": [0, 2, 0], "fov": 53.13,
                   "orthographic": true}},
        "picture": {"type": "scene.render", "inputs": {"scene": @cubes, "camera": @camera, "preset": "eco",
                    "curve": "none"}})"),
                                                   60);
    // A metre is 16 pixels, and the floor is at the bottom.
    const Rgba black{0, 0, 0, 255};
    EXPECT_EQ(pixel(frames[0], 32, 16), (Rgba{255, 0, 0, 255}));
    EXPECT_EQ(pixel(frames[0], 32, 56), black);
    EXPECT_EQ(pixel(frames[59], 32, 50), (Rgba{255, 0, 0, 255}));
    EXPECT_EQ(pixel(frames[59], 32, 46), black);
    EXPECT_EQ(pixel(frames[59], 64, 34), (Rgba{0, 255, 0, 255}));
    EXPECT_EQ(pixel(frames[59], 64, 30), black);
}

TEST(Bodies, HaveTheSameBitsAtAnyFrameRate) {
    const std::string nodes = std::string(jumble) + R"(,
        "water": {"type": "physics.fluid", "inputs": {"spacing": 0.2, "size": 0.8, "position": [0, 3.2, 0], "density": 9}})";
    const auto hashes_at = [&](int fps) {
        Faulty show(yard_show(nodes, fmt::format(R"("fps": {})", fps)));
        show.client.call("physics_hashes");
        show.step(fps + 1);
        return show.client.call("physics_hashes").at("runs");
    };
    const Json expected = hashes_at(60);
    ASSERT_EQ(expected.size(), 60 * 4);
    for (const int fps : {24, 100}) {
        const Json found = hashes_at(fps);
        ASSERT_EQ(found.size(), expected.size());
        for (std::size_t run = 0; run < expected.size(); ++run) {
            ASSERT_EQ(found[run], expected[run]) << fps;
        }
    }
}

TEST(Bodies, StandStillWhileHeldAndComeBackAfterALostDeviceOrEngine) {
    Yard yard(jumble);
    yard.step(2);
    const std::string first = yard.client.screenshot_png();
    yard.step(25);
    yard.await_checkpoint();
    const std::string held = yard.client.screenshot_png();
    EXPECT_GT(difference(first, held), 50);
    yard.set("cubes", "friction", "0.4");
    EXPECT_EQ(difference(yard.client.screenshot_png(), held), 0);

    yard.set("submit 1 lost sticky");
    EXPECT_LE(difference(yard.client.screenshot_png({{"node", "picture"}}), held), fusion_error);
    EXPECT_EQ(yard.recoveries(), 1);
    yard.set("");
    yard.await_checkpoint();
    yard.kill_engine();
    EXPECT_LE(difference(yard.client.screenshot_png(), held), fusion_error);
    yard.step(6);
    EXPECT_GT(difference(yard.client.screenshot_png(), held), 20);
    EXPECT_LT(yard.points("cubes.positions").at(0).y, yard.points("raised.out").at(7).y - 0.5);
    EXPECT_EQ(yard.errors(), "[]");
}

TEST(Bodies, TellOfTheirHitsOnce) {
    Yard yard(R"(
        "cubes": {"type": "physics.bodies", "inputs": {"position": [[0, 0.5, 0], [3, 2.5, 1]], "damping": 0}},
        "count": {"type": "sequence.counter", "inputs": {"up": @cubes.hit}})");
    for (int frame = 0; frame < 60 && yard.pin("cubes.hits")[0] == 0; ++frame) {
        yard.step(1);
    }
    EXPECT_EQ(yard.pin("cubes.hit_bodies"), Json::array({1}));
    EXPECT_NEAR(yard.pin("cubes.hit_speeds").at(0).get<double>(), std::sqrt(2 * 9.81 * 2), 0.1);
    EXPECT_NEAR(yard.points("cubes.hit_positions").at(0).x, 3, 0.01);
    yard.step(30);
    EXPECT_EQ(yard.pin("cubes.hits")[0], 0);
    EXPECT_EQ(yard.pin("count.out")[0], 1);
}

TEST(Bodies, SleepUntilAForceABodyOrTheLossOfTheirSupportWakesThem) {
    Yard yard(R"(
        "wind": {"type": "scene.force", "inputs": {"position": [0, 0, 10], "direction": [1, 0, 0], "range": 5, "strength": 0}},
        "shelf": {"type": "physics.collider", "inputs": {"position": [0, 2.5, 0], "sweep": false}},
        "ram": {"type": "physics.bodies", "inputs": {"position": [-2, 0.5, -10], "velocity": [15, 0, 0], "start": false}},
        "cubes": {"type": "physics.bodies", "inputs": {"forces": @wind, "watch": [1, 2, 4],
                  "position": [[0, 3.5, 0], [0, 4.5, 0], [0, 0.5, 10], [0, 0.5, -10], [1, 0.5, -10]]}})");
    yard.step(70);
    EXPECT_EQ(yard.pin("cubes.awake")[0], 0);
    const Json asleep = yard.pin("cubes.positions");
    yard.step(10);
    EXPECT_EQ(yard.pin("cubes.positions"), asleep);

    yard.set("wind", "strength", "8");
    yard.set("shelf", "position", "[20, 2.5, 0]");
    yard.set("ram", "spawn", "true");
    yard.step(100);
    const std::vector<glm::dvec3> places = yard.points("cubes.positions");
    EXPECT_NEAR(places.at(0).y, 1.5, 0.05);
    EXPECT_GT(places.at(1).x, 1);
    EXPECT_GT(places.at(2).x, 2);
}

TEST(Bodies, AreCarriedByAMovingColliderAndPushedByJolts) {
    Yard yard(R"(
        "time": {"type": "time.clock"},
        "way": {"type": "vector.join3", "inputs": {"x": @time.seconds, "y": 2}},
        "lift": {"type": "physics.collider", "inputs": {"position": @way, "size": [4, 1, 4]}},
        "exact": {"type": "physics.body", "inputs": {"position": [-2, 0.5, 10], "velocity": [8, 0, 0]}},
        "cubes": {"type": "physics.bodies", "inputs": {"position": [[0, 3, 0], [0, 0.5, 10]], "watch": [0, 1]}})");
    yard.step(90);
    EXPECT_NEAR(yard.points("cubes.velocities").at(0).x, 1, 0.02);
    EXPECT_NEAR(yard.points("cubes.positions").at(0).y, 3, 0.01);
    EXPECT_GT(yard.points("cubes.positions").at(1).x, 3);
}

TEST(Bodies, ThatAreUnsoundAreReportedAndTheRestGoOn) {
    Yard yard(R"(
        "huge": {"type": "math.exp", "inputs": {"x": [0, 1000]}},
        "nothing": {"type": "math.subtract", "inputs": {"a": @huge, "b": @huge}},
        "places": {"type": "vector.join3", "inputs": {"x": @nothing, "y": 2, "z": 5}},
        "vague": {"type": "physics.bodies", "inputs": {"position": @places}},
        "light": {"type": "physics.bodies", "inputs": {"position": [[0, 2, 0], [2, 2, 0], [4, 2, 0]], "mass": [1, 1, 0],
                  "watch": 1}},
        "far": {"type": "physics.bodies", "inputs": {"position": [[0, 2, -5], [99990, 50, 0]],
                "velocity": [[0, 0, 0], [100, 0, 0]]}})");
    yard.step(60);
    EXPECT_THAT(yard.errors(), HasSubstr("body 1 is left out (1 in all)"));
    EXPECT_THAT(yard.errors(), HasSubstr("body 2 is left out (1 in all)"));
    EXPECT_THAT(yard.errors(), HasSubstr("body 1 has left the range"));
    EXPECT_EQ(yard.pin("vague.alive")[0], 1);
    EXPECT_EQ(yard.pin("far.alive")[0], 1);
    EXPECT_NEAR(yard.points("light.positions").at(0).y, 0.5, 0.01);
}

TEST(Bodies, SayWhichLimitTheyHaveMet) {
    const auto error_of = [](std::string_view nodes) {
        const Scratch folder;
        folder.write("show.json", yard_show(nodes));
        const Finished finished = ghostlight(folder, {"render", "show.json", "--frames", "6"});
        EXPECT_EQ(finished.exit.code, 1);
        return finished.errors;
    };
    const auto heap = [](int count, std::string_view more = "") {
        return fmt::format(
            R"("places": {{"type": "random.points", "inputs": {{"count": {}, "size": 0.1, "center": 5}}}},
            "cubes": {{"type": "physics.bodies", "inputs": {{"position": @places, "substeps": 4{}}}}})",
            count, more);
    };
    EXPECT_THAT(error_of(heap(300)), HasSubstr(R"(raise "contacts")"));
    EXPECT_THAT(error_of(heap(5000)), HasSubstr("bodies are in one place"));
    EXPECT_THAT(error_of(heap(300, R"(, "batches": 10000)")), HasSubstr("over the limit of 2097152"));
    EXPECT_THAT(error_of(R"("flat": {"type": "mesh.plane"},
        "cubes": {"type": "physics.bodies", "inputs": {"shape": "hull", "mesh": @flat}})"),
                HasSubstr("its mesh is flat"));
    EXPECT_THAT(error_of(R"("fine": {"type": "mesh.plane", "inputs": {"columns": 60, "rows": 60}},
        "land": {"type": "physics.collider", "inputs": {"shape": "mesh", "mesh": @fine, "position": [0, 1, 0]}},
        "cubes": {"type": "physics.bodies", "inputs": {"position": [0, 1.5, 0]}})"),
                HasSubstr("triangles of a mesh"));
}

TEST(Bodies, RepeatEvenWhenTheyHaveTooManyContacts) {
    const auto hashes = [] {
        Yard yard(R"("places": {"type": "random.points", "inputs": {"count": 300, "size": 0.5, "center": 5}},
            "cubes": {"type": "physics.bodies", "inputs": {"position": @places, "substeps": 4}})");
        yard.client.call("physics_hashes");
        yard.step(6);
        EXPECT_THAT(yard.errors(), HasSubstr(R"(more contacts)"));
        return yard.client.call("physics_hashes");
    };
    EXPECT_TRUE(hashes() == hashes());
}

TEST(Bodies, RepeatEvenWhenTheirCollidersAloneAreTooMany) {
    const auto hashes = [] {
        Yard yard(
            R"("places": {"type": "random.points", "inputs": {"count": 900, "size": [300, 0, 300], "center": [0, 5, 0]}},
            "room": {"type": "mesh.box"},
            "sizes": {"type": "spread.linear", "inputs": {"start": 400, "end": 406, "count": 7}},
            "sides": {"type": "vector.join3", "inputs": {"x": @sizes, "y": 11, "z": 400}},
            "rooms": {"type": "physics.collider", "inputs": {"shape": "mesh", "mesh": @room, "size": @sides, "position": [0, 10, 0]}},
            "cubes": {"type": "physics.bodies", "inputs": {"position": @places, "substeps": 4, "contacts": 1}})");
        yard.client.call("physics_hashes");
        yard.step(6);
        EXPECT_THAT(yard.errors(), HasSubstr(R"(more contacts)"));
        return yard.client.call("physics_hashes");
    };
    EXPECT_TRUE(hashes() == hashes());
}

TEST(Bodies, FallInALiveShowAndLeaveNothingBehind) {
    Yard yard(R"("cubes": {"type": "physics.bodies", "inputs": {"position": [0, 2, 0], "watch": 0}})");
    yard.client.call("clock_resume");
    EXPECT_TRUE(eventually([&] {
        const std::vector<glm::dvec3> places = yard.points("cubes.positions");
        return !places.empty() && std::abs(places[0].y - 0.5) < 0.01;
    }));
    yard.client.patch(R"([{"op": "remove", "path": "/nodes/cubes"}])");
    yard.step(3);
    yard.client.call("undo");
    yard.step(6);
    EXPECT_GT(yard.points("cubes.positions").at(0).y, 1.9);
    EXPECT_EQ(yard.errors(), "[]");
}

TEST(Bodies, PassTheirBenchmarks) {
    const Scratch folder;
    for (const auto& [name, count] : {std::pair("falling", "40"), {"debris", "125"}}) {
        const Finished finished = ghostlight(folder, {"bench", name, "--count", count, "--frames", "240", "--json"});
        ASSERT_EQ(finished.exit.code, 0) << finished.output << finished.errors;
        const Json report = Json::parse(finished.output);
        EXPECT_GT(report["tick_ms"], 0);
        EXPECT_NEAR(report["quality"]["mean_height"].get<double>(), name[0] == 'f' ? 5 : 0.7, 0.25);
    }
    for (const std::vector<std::string>& words :
         {std::vector<std::string>{"bench", "wall", "--count", "4", "--frames", "60"},
          {"bench", "base", "--size", "160x90", "--frames", "12"}}) {
        const Finished finished = ghostlight(folder, words);
        EXPECT_EQ(finished.exit.code, 0) << finished.output << finished.errors;
    }
}

} // namespace
} // namespace ghost::test
