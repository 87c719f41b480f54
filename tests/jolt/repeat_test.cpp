#include "engine/offline.hpp"
#include "lab.hpp"
#include "loss/faulty.hpp"
#include "physics/world.hpp"
#include "support/allocations.hpp"
#include "support/eventually.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <csignal>

namespace ghost::test {
namespace {

using ::testing::HasSubstr;

class Repeat : public Lab {
public:
    /// Enough bodies for Jolt to use its threads, and one of everything else.
    void add_pile() {
        Json places = Json::array();
        for (int at = 0; at < 300; ++at) {
            places.push_back({(at % 7 * 1.1) + (at * 0.001), 1 + (std::floor(at / 49.0) * 1.5), at / 7 % 7 * 1.1});
        }
        add_floor();
        add("physics.body", R"("rotation": [0.01, 0.02, 0], "position": )" + places.dump(), "pile");
        add("physics.body", R"("position": [[1, 14, 1], [-3, 3, 0]], "mass": 10, "pieces": 5)", "glass");
        add("physics.ragdoll", R"("position": [4, 12, 4])");
        add("physics.vehicle", R"("position": [3, 1, -4], "throttle": 1)");
        add("physics.character", R"("position": [-2, 0.9, 4], "walk": [3, 0, 0])");
    }

    Finished test(const std::string& show, std::string_view members, bool update = false) {
        folder.write("s.scenario.json", fmt::format(R"({{"show": {}, {}}})", show, members));
        return update ? ghostlight(folder, {"test", "s.scenario.json", "--update"})
                      : ghostlight(folder, {"test", "s.scenario.json"});
    }
};

TEST_F(Repeat, OneCoreGivesTheSameHashesAsAll) {
    add_pile();
    ASSERT_EQ(test(text(), R"("frames": 100, "trace": "all.trace")", true).exit.code, 0);
    const Finished alone = run_process({.arguments = {"taskset", "-c", std::to_string(sched_getcpu()),
                                                      ghostlight_program(), "test", "s.scenario.json"},
                                        .folder = folder.path()},
                                       std::chrono::minutes(2));
    EXPECT_EQ(alone.exit.code, 0) << alone.output << alone.errors;
    const Finished twice = test(text(), R"("frames": 100, "trace": true)");
    EXPECT_EQ(twice.exit.code, 0) << twice.output;
}

TEST_F(Repeat, TestNamesTheFirstTickAndBodyThatDiffer) {
    add("physics.body", R"("position": [[0, 0, 0], [3, 0, 0], [6, 0, 0]], "kick_velocity": [0, 0.001, 0])", "b");
    const std::string traced = R"("frames": 30, "trace": "b.trace")";
    EXPECT_THAT(test(text(), traced).output, HasSubstr("--update writes it"));
    ASSERT_EQ(test(text(), traced, true).exit.code, 0);
    const Finished nudged =
        test(text(), traced + R"(, "steps": [{"frame": 16, "set": "b.kick", "to": [false, false, true]}])");
    EXPECT_EQ(nudged.exit.code, 1);
    EXPECT_THAT(nudged.output, HasSubstr(R"(differs from b.trace first at tick 17, in body 2 of "b")"));
    EXPECT_THAT(test(text(), R"("frames": 20, "trace": "b.trace")").output, HasSubstr("tick 20: only one of them"));
    EXPECT_THAT(test(text(), R"("trace": true)").output, HasSubstr("nothing to trace"));
    EXPECT_THAT(test(text(), R"("trace": "show.json")").output, HasSubstr(".trace file"));
}

TEST_F(Repeat, TheTicksAreTheSameAtAnyFrameRate) {
    add_pile();
    const auto ticks_at = [&](int fps) {
        folder.write("show.json", text(fps));
        McpClient client(folder);
        client.call("physics_hashes");
        client.call("clock_step", {{"frames", fps + 1}});
        return client.call("physics_hashes")["runs"];
    };
    const Json usual = ticks_at(60);
    EXPECT_EQ(usual.size(), 60U * 5);
    EXPECT_TRUE(ticks_at(24) == usual);
    EXPECT_TRUE(ticks_at(144) == usual);
}

TEST_F(Repeat, LookingAtAHeldEditChangesNothing) {
    add_floor();
    add("physics.world", "", "world");
    add("scene.force", "", "wind");
    add("physics.body", R"("position": [0, 0.5, 0], "forces": @wind)", "b");
    const auto hashes = [&](bool looks) {
        folder.write("show.json", text());
        McpClient client(folder);
        client.call("physics_hashes");
        for (const char* edit :
             {R"("/nodes/b/inputs/kick", "value": true)", R"("/nodes/world/inputs/gravity", "value": -3)",
              R"("/nodes/wind/inputs/strength", "value": -9)",
              R"("/nodes/floor/inputs/position", "value": [0, 0.2, 0])",
              R"("/nodes/c", "value": {"type": "physics.ragdoll"})",
              R"("/nodes/j", "value": {"type": "physics.joint", "inputs": {"body": {"from": "b"}}})"}) {
            client.patch(fmt::format(R"([{{"op": "add", "path": {}}}])", edit));
            if (looks) {
                client.screenshot();
            }
            client.call("clock_step", {{"frames", 10}});
        }
        return client.call("physics_hashes")["runs"];
    };
    const Json unseen = hashes(false);
    EXPECT_EQ(unseen.size(), 59U + 19);
    const Json seen = hashes(true);
    for (std::size_t at = 0; at < unseen.size(); ++at) {
        ASSERT_EQ(seen.at(at).dump(), unseen[at].dump());
    }
}

TEST_F(Repeat, ALongFrameRunsEightTicksAndSaysSo) {
    add("physics.world", R"("rate": 600, "gravity": 0)", "world");
    add("physics.body", R"("velocity": [600, 0, 0], "drag": 0)", "b");
    run(3);
    EXPECT_EQ(number("world.ticks"), 8);
    EXPECT_EQ(values("world.behind")[0], true);
    EXPECT_NEAR(point("b.position").x, 16, 1e-3);
    EXPECT_THAT(host().call("events", {{"after", 0}}).dump(), HasSubstr("physics_behind"));
}

TEST_F(Repeat, AHeldShowStandsStillAndGoesOnAfterARestart) {
    add_floor();
    add("physics.body", R"("position": [0, 50, 0], "velocity": [6, 0, 0], "drag": 0)", "b");
    add("physics.body", R"("position": [9, 2, 0], "mass": 20, "pieces": 4)", "glass");
    add("physics.body", R"("position": [1, 5, 9], "size": 0.2)", "bob");
    add("physics.joint", R"("body": @bob, "anchor": [0, 5, 9])");
    run(61);
    for (const double friction : {0.1, 0.2}) {
        set("b/friction", friction);
        host().screenshot();
    }
    run(1);
    EXPECT_NEAR(point("b.position").x, 6.1, 1e-3);
    const auto engine = [&] { return host().call("status")["engine_pid"]; };
    const int first = engine();
    ASSERT_GT(first, 1);
    kill(first, SIGKILL);
    ASSERT_TRUE(eventually([&] { return engine() != 0 && engine() != first; }));
    run(30);
    EXPECT_NEAR(point("b.position").x, 9.05, 0.051); // One frame's ticks may be lost.
    EXPECT_NEAR(point("b.velocity").y, -9.81 * 1.5, 0.2);
    EXPECT_EQ(number("glass.count"), 4);
    EXPECT_NEAR(std::hypot(point("bob.position").x, point("bob.position").y - 5), 1, 0.01);
}

TEST_F(Repeat, ALostDeviceCostsTheBodiesNothing) {
    add_props();
    add("physics.body", R"("size": 0.2, "velocity": [1, 2, 0], "spin": 0.3, "material": @glow)", "b");
    add("scene.render", R"("camera": @flat, "preset": "eco", "scene": @b)", "out");
    Faulty played(show("out"));
    played.step(20);
    const std::string before = played.client.screenshot_png();
    played.set("submit 1 lost sticky");
    EXPECT_LE(difference(played.client.screenshot_png({{"node", "out"}}), before), fusion_error);
    EXPECT_EQ(played.recoveries(), 1);
    played.step(10);
    EXPECT_GT(difference(played.client.screenshot_png(), before), 50);
    run(30);
    EXPECT_EQ(played.client.call("pin_get", {{"pin", "b.transform"}})["value"], values("b.transform"));
}

TEST_F(Repeat, AShowWithoutItsBodiesDoesNotLoadJolt) {
    add_floor();
    run(2);
    const auto loaded = [&] {
        const std::string maps = fmt::format("/proc/{}/maps", host().call("status")["engine_pid"].get<int>());
        return run_process({{"grep", "-q", "libJolt", maps}}, std::chrono::minutes(1)).exit.code == 0;
    };
    EXPECT_FALSE(loaded());
    host().patch(R"([{"op": "add", "path": "/nodes/b", "value": {"type": "physics.body"}}])");
    run(2);
    EXPECT_TRUE(loaded());
}

TEST_F(Repeat, ASteadyFrameAllocatesNoMoreThanAnEmptyOne) {
    const auto allocated = [&] {
        engine::Offline offline(ghost::show::Document::parse(text(), "show.json"), {}, Clock::now());
        std::uint64_t before = 0;
        std::uint64_t after = 0;
        // The lists of what has moved take some thousands of frames to reach their full room.
        offline.run(5500, 0, [&](std::int64_t frame, bool /*changed*/) {
            (frame <= 5000 ? before : after) = allocations();
            return Clock::duration();
        });
        return after - before;
    };
    add("time.clock", "", "time");
    const std::uint64_t empty = allocated();
    add_floor();
    add("scene.force", R"("kind": "turbulence")", "wind");
    add("physics.body", R"("position": [[1, 3, 0], [5, 1, 0]], "forces": @wind)", "b");
    add("physics.joint", R"("body": @b, "anchor": [0, 3, 0])");
    add("physics.vehicle", R"("position": [0, 1, 9], "throttle": 1)");
    add("physics.ray", R"("among": @b)");
    EXPECT_EQ(allocated(), empty);
}

TEST_F(Repeat, AnotherSolverSeesJoltsBodiesAsCollidersAtEveryTick) {
    struct Other : physics::Solver {
        explicit Other(physics::World& /*world*/) {}
    };
    add("physics.world", R"("gravity": 0)");
    add("physics.body", R"("shape": "sphere", "velocity": [6, 0, 0], "drag": 0)");
    add("physics.body", R"("position": [0, 9, 0])");
    engine::Offline offline(ghost::show::Document::parse(text(20), "show.json"), {}, Clock::now());
    physics::World& world = offline.engine().physics();
    world.solver<Other>();
    offline.run(3, 0);
    ASSERT_EQ(world.colliders.sets.size(), 2U);
    for (const auto& [key, set] : world.colliders.sets) {
        ASSERT_EQ(set.moving, set.shapes[0].form == physics::Form::sphere);
        for (std::uint32_t tick = 0; tick < 3; ++tick) {
            EXPECT_NEAR(set.at(tick, 0).position.x, set.moving ? 0.3 + (0.1 * tick) : 0, 1e-4);
            EXPECT_NEAR(set.at(tick, 0).velocity.x, set.moving ? 6 : 0, 1e-3);
        }
    }
}

TEST_F(Repeat, TheSuitesScenesKeepWithinTheirBounds) {
    for (int row = 1; row <= 11; ++row) {
        const Finished finished = ghostlight(folder, {"bench", "suite", "--count", std::to_string(row), "--json"});
        ASSERT_EQ(finished.exit.code, 0) << finished.output << finished.errors;
        EXPECT_EQ(Json::parse(finished.output)["quality"].size(), 1U);
    }
}

} // namespace
} // namespace ghost::test
