#include "engine/offline.hpp"
#include "solver/yard.hpp"
#include "support/allocations.hpp"
#include "support/program.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace ghost::test {
namespace {

using testing::HasSubstr;

/// Fires a trigger of "cubes" with them at these places, and returns how many are then alive.
Json fire(Yard& yard, std::string_view trigger, std::string_view places) {
    yard.set("cubes", "position", places);
    yard.set("cubes", trigger, "true");
    yard.step(1);
    yard.set("cubes", trigger, "false");
    yard.step(5);
    return yard.pin("cubes.alive")[0];
}

TEST(Batches, ReplaceTheOldestAndGoOnReset) {
    Yard yard(R"("cubes": {"type": "physics.bodies", "inputs": {"position": [[0, 1, 0], [2, 1, 0]], "batches": 2,
                           "start": false, "watch": [0, 2]}})");
    yard.step(6);
    EXPECT_EQ(yard.pin("cubes.alive")[0], 0);
    EXPECT_EQ(fire(yard, "spawn", "[[0, 1, 3], [2, 1, 3]]"), 2);
    EXPECT_EQ(fire(yard, "spawn", "[[0, 1, 6], [2, 1, 6]]"), 4);
    EXPECT_EQ(fire(yard, "spawn", "[[0, 1, 9], [2, 1, 9]]"), 4);
    EXPECT_NEAR(yard.points("cubes.positions").at(0).z, 9, 1e-3);
    EXPECT_NEAR(yard.points("cubes.positions").at(1).z, 6, 1e-3);
    EXPECT_EQ(fire(yard, "reset", "[[0, 1, 9], [2, 1, 9]]"), 0);
}

TEST(Batches, JoinTheFirstAndMayHaveAnyLengthEvenThroughARestart) {
    Yard yard(R"("cubes": {"type": "physics.bodies", "inputs": {"position": [[0, 1, 0], [2, 1, 0]], "batches": 3,
                           "watch": [1, 3, 8]}})");
    yard.step(6);
    EXPECT_EQ(fire(yard, "spawn", "[0, 1, 3]"), 3);
    EXPECT_EQ(fire(yard, "spawn", "[[0, 1, 6], [2, 1, 6], [4, 1, 6]]"), 6);
    yard.set("cubes", "position", "[0, 1, 9]");
    yard.step(6);
    yard.await_checkpoint();
    yard.kill_engine();
    yard.step(1);
    EXPECT_EQ(yard.pin("cubes.alive")[0], 6);
    const std::vector<glm::dvec3> places = yard.points("cubes.positions");
    EXPECT_NEAR(places.at(0).x, 2, 1e-3);
    EXPECT_NEAR(places.at(1).z, 3, 1e-3);
    EXPECT_NEAR(places.at(2).x + places.at(2).z, 10, 1e-3);
    EXPECT_EQ(fire(yard, "spawn", "[0, 1, 9]"), 5);
    EXPECT_EQ(yard.errors(), "[]");
}

constexpr std::string_view two_towers = R"(
    "cubes": {"type": "physics.bodies", "inputs": {"position": [[5, 0.6, 0], [5, 1.7, 0]], "sleep": false}},
    "tower": {"type": "physics.bodies", "inputs": {"position": [[0, 0.6, 0], [0, 1.7, 0]], "sleep": false}},
    "cloth": {"type": "physics.cloth", "inputs": {"spacing": 0.5, "position": [-5, 3, 0]}})";

/// Those of one node, or of all, over the next ticks.
std::vector<Json> hashes(Yard& yard, int frames, std::string_view node = "") {
    yard.client.call("physics_hashes");
    yard.step(frames);
    std::vector<Json> lines;
    const Json reply = yard.client.call("physics_hashes");
    for (const Json& line : reply.at("runs")) {
        if (node.empty() || line.at("node") == node) {
            lines.push_back(line.at("hashes"));
        }
    }
    EXPECT_GE(lines.size(), frames - 1);
    return lines;
}

TEST(Flocks, KeepNoTraceOfAnEditThatIsTakenBackWhileHeld) {
    Yard plain(two_towers);
    Yard edited(two_towers);
    plain.step(20);
    edited.step(20);
    edited.set("cubes", "position", "[5, 9, 0]");
    edited.set("cloth", "spacing", "0.25");
    edited.pin("cubes.alive");
    edited.client.call("undo");
    edited.client.call("undo");
    EXPECT_EQ(hashes(edited, 10), hashes(plain, 10));
}

TEST(Flocks, ThatAreResetStartAsBeforeAndLeaveOthersAlone) {
    Yard plain(two_towers);
    Yard reset(two_towers);
    plain.step(1);
    const std::vector<Json> start = hashes(plain, 29, "cubes");
    reset.step(29);
    reset.set("cubes", "reset", "true");
    reset.step(1);
    reset.set("cubes", "reset", "false");
    EXPECT_EQ(hashes(reset, 29, "cubes"), start);
    plain.step(29);
    EXPECT_EQ(hashes(reset, 10, "tower"), hashes(plain, 10, "tower"));
}

TEST(Flocks, KeepTheirContactsWhileOthersComeAndGrowAndGo) {
    Yard plain(two_towers);
    Yard edited(two_towers);
    plain.step(30);
    edited.step(30);
    const auto is_unharmed = [&] {
        return hashes(edited, 4, "tower") == hashes(plain, 4, "tower") &&
               hashes(edited, 4, "cloth") == hashes(plain, 4, "cloth");
    };
    for (const std::string_view name : {"a", "b", "c"}) { // Some come before them in the arrays, and some after.
        edited.client.patch(fmt::format(R"([
            {{"op": "add", "path": "/nodes/{0}", "value": {{"type": "physics.bodies", "inputs": {{"position": 50}}}}}},
            {{"op": "add", "path": "/nodes/{0}2", "value": {{"type": "physics.collider", "inputs": {{"position": 90}}}}}}])",
                                        name));
        EXPECT_TRUE(is_unharmed()) << name;
    }
    edited.set("cubes", "position", "[[5, 1, 0], [7, 1, 0], [9, 1, 0]]");
    EXPECT_TRUE(is_unharmed());
    edited.client.patch(R"([{"op": "remove", "path": "/nodes/cubes"}, {"op": "remove", "path": "/nodes/a2"}])");
    EXPECT_TRUE(is_unharmed());
}

TEST(Batches, KeepTheirContactsWhenALongerOneComes) {
    const auto tower_after = [](std::string_view places) {
        Yard yard(R"("cubes": {"type": "physics.bodies", "inputs": {"position": [[0, 0.6, 0], [0, 1.7, 0]],
                               "batches": 3, "sleep": false, "watch": [0, 1]}})");
        yard.step(30);
        fire(yard, "spawn", places);
        return std::pair(yard.pin("cubes.positions"), yard.pin("cubes.velocities"));
    };
    EXPECT_EQ(tower_after("[[5, 1, 0], [7, 1, 0], [9, 1, 0]]"), tower_after("[5, 1, 0]"));
}

TEST(Flocks, AreNotBlamedForAColliderNorStoppedByEachOther) {
    Yard yard(R"(
        "flat": {"type": "mesh.plane"},
        "slab": {"type": "physics.collider", "inputs": {"shape": "hull", "mesh": @flat, "position": [9, 9, 9]}},
        "spots": {"type": "random.points", "inputs": {"count": 9000}},
        "winds": {"type": "scene.force", "inputs": {"position": @spots}},
        "blown": {"type": "physics.bodies", "inputs": {"position": [5, 2, 0], "forces": @winds}},
        "cubes": {"type": "physics.bodies", "inputs": {"position": [0, 2, 0], "watch": 0}})");
    yard.step(60);
    std::map<std::string, std::string> errors;
    const Json status = yard.status();
    for (const Json& error : status.at("errors")) {
        errors[error.at("node")] = error.at("message");
    }
    EXPECT_THAT(errors, testing::ElementsAre(testing::Pair("blown", HasSubstr("forces")),
                                             testing::Pair("slab", HasSubstr("its mesh is flat"))));
    EXPECT_NEAR(yard.points("cubes.positions").at(0).y, 0.5, 0.01);
}

TEST(Flocks, RestOnAnyOfAHundredColliderNodes) {
    std::string nodes;
    std::vector<std::array<int, 3>> places;
    for (int at = 0; at < 100; ++at) {
        nodes += fmt::format(R"("post{}": {{"type": "physics.collider", "inputs": {{"position": [{}, 2, 0]}}}},)", at,
                             2 * at);
        places.push_back({2 * at, 4, 0});
    }
    Yard yard(fmt::format(R"({} "all": {{"type": "spread.linear", "inputs": {{"start": 0, "end": 99, "count": 100}}}},
        "cubes": {{"type": "physics.bodies", "inputs": {{"position": {}, "watch": @all}}}})",
                          nodes, places));
    yard.step(60);
    yard.set("post7", "size", "0.5");
    yard.step(40);
    const std::vector<glm::dvec3> ends = yard.points("cubes.positions");
    ASSERT_EQ(ends.size(), 100);
    for (std::size_t at = 0; at < ends.size(); ++at) {
        EXPECT_NEAR(ends[at].y, at == 7 ? 2.75 : 3, 0.01) << at;
    }
}

TEST(Flocks, AllocateNoMoreInASteadyFrameThanAnEmptyShow) {
    setenv("GHOSTLIGHT_VALIDATE", "0", 1); // NOLINT(concurrency-mt-unsafe): the layer allocates
    const auto allocated = [](std::string_view nodes) {
        engine::Offline offline(show::Document::parse(yard_show(nodes), "show.json"), {}, Clock::now());
        std::uint64_t before = 0;
        std::uint64_t after = 0;
        offline.run(300, 0, [&](std::int64_t frame, bool /*changed*/) {
            (frame <= 200 ? before : after) = allocations();
            return Clock::duration();
        });
        return after - before;
    };
    EXPECT_EQ(allocated(R"("cubes": {"type": "physics.bodies", "inputs": {"position": [0, 2, 0], "watch": 0}})"),
              allocated(R"("time": {"type": "time.clock"})"));
}

} // namespace
} // namespace ghost::test
