#include "physics/jolt/machine.hpp"
#include "physics/jolt/shards.hpp"
#include "physics/step.hpp"
#include "scene/primitives.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace ghost::physics {
namespace {

TEST(Ticks, FollowThePositionThroughAnyFramesAndRestarts) {
    for (std::uint32_t seed = 0; seed < 200; ++seed) {
        SCOPED_TRACE(seed);
        std::mt19937 random(seed);
        const Settings settings{.rate = static_cast<double>(10 + (random() % 991))};
        Ticker ticker;
        graph::Frame frame;
        for (std::int64_t next = 1; ++frame.index < 100;) {
            frame.delta = static_cast<double>(1 + (random() % 2000)) / 1e4;
            frame.seconds += frame.delta;
            ticker = random() % 5 == 0 ? Ticker() : ticker;
            const Step step = ticker.advance(frame, settings);
            ASSERT_LE(step.ticks, most_ticks);
            ASSERT_TRUE(step.dropped == 0 || step.ticks == most_ticks);
            ASSERT_EQ(step.first, next + step.dropped);
            next = step.first + step.ticks;
            ASSERT_NEAR(static_cast<double>(next - 2) + step.share, frame.seconds * settings.rate, 1e-3);
        }
    }
}

TEST(Shards, FillTheirBoxExactly) {
    for (std::uint32_t pieces = 2; pieces <= 32; ++pieces) {
        float whole = 0;
        for (const jolt::Shard& shard : jolt::shatter(scene::primitives::box({1, 1, 1}), pieces)) {
            float volume = 0;
            for (std::size_t at = 0; at < shard.mesh.indices.size(); at += 3) {
                const auto corner = [&](std::size_t n) {
                    return shard.mesh.positions[shard.mesh.indices[at + n]] + 1.F;
                };
                volume += glm::dot(corner(0), glm::cross(corner(1), corner(2))) / 6;
            }
            EXPECT_GT(volume, 0.001F);
            EXPECT_NEAR(volume, shard.share, 1e-4) << pieces; // From another origin, so it is closed.
            whole += volume;
        }
        EXPECT_NEAR(whole, 1, 1e-3) << pieces;
    }
}

TEST(Convex, ReachesTheFewCornersOfADetailedMesh) {
    std::vector<scene::Vertex> vertices(30'000);
    for (std::size_t corner = 0; corner < 8; ++corner) {
        const auto side = [&](std::size_t bit) { return (corner & bit) != 0 ? 1.0F : -1.0F; };
        vertices[101 + corner].position = {side(1), side(2), side(4)};
    }
    const Convex hull(vertices);
    EXPECT_EQ(hull.points.size(), 8);
    EXPECT_EQ(hull.faces.size(), 6);
}

TEST(Shards, FillAnyHullExactly) {
    const auto volume_of = [](const jolt::Shard& shard) {
        double volume = 0;
        for (std::size_t at = 0; at < shard.mesh.indices.size(); at += 3) {
            const auto corner = [&](std::size_t n) {
                return glm::dvec3(shard.mesh.positions[shard.mesh.indices[at + n]]);
            };
            volume += glm::dot(corner(0), glm::cross(corner(1), corner(2))) / 6;
        }
        return volume;
    };
    std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed)
    const auto up_to = [&](double most) { return std::uniform_real_distribution(0.0, most)(random); };
    for (std::uint32_t pieces = 2; pieces <= 32; ++pieces) {
        std::vector<glm::dvec3> points(4 + (pieces % 20));
        std::ranges::generate(points, [&] { return glm::dvec3{up_to(3), up_to(0.3), up_to(1)} + 2.0; });
        const Convex hull(points);
        double whole = 0;
        for (const auto& [normal, corners] : hull.faces) {
            whole += glm::dot(points[corners[0]], glm::cross(points[corners[1]], points[corners[2]])) / 6;
        }
        for (const jolt::Shard& shard : jolt::shatter(hull, pieces)) {
            EXPECT_GT(shard.share, 1e-4) << pieces;
            EXPECT_NEAR(volume_of(shard) / whole, shard.share, 2e-3) << pieces;
        }
    }
}

TEST(Machine, ARandomPileIsTheSameOnAnyNumberOfThreads) {
    const auto pile = [](std::uint32_t seed, std::uint32_t threads) {
        std::mt19937 random(seed);
        const auto up_to = [&](float most) { return std::uniform_real_distribution<float>(0, most)(random); };
        const auto machine = jolt::open_machine({1024, 16384, threads});
        machine->add({.traits = {jolt::Role::fixed}, .shape = {Form::plane}});
        std::vector<jolt::BodyId> bodies(400);
        for (jolt::BodyId& body : bodies) {
            body = machine->add({.traits = {.continuous = random() % 4 == 0},
                                 .shape = {static_cast<Form>(random() % 3), {0.5F, 0.5F + up_to(0.5F), 0.5F}},
                                 .motion = {.position = {up_to(5), 1 + up_to(6), up_to(5)}, .spin = {up_to(9), 0, 0}},
                                 .mass = 1 + up_to(9)});
        }
        machine->commit();
        for (int tick = 0; tick < 60; ++tick) {
            EXPECT_TRUE(machine->tick(1.0F / 60, tick < 3 ? jolt::most_substeps : 1, {0, -9.81F, 0}, nullptr));
        }
        std::vector<Motion> motions(bodies.size());
        std::ranges::transform(bodies, motions.begin(), [&](jolt::BodyId body) { return machine->motion(body); });
        return motions;
    };
    for (const std::uint32_t seed : {1U, 2U, 3U}) {
        const std::vector<Motion> alone = pile(seed, 1);
        EXPECT_TRUE(pile(seed, 3) == alone) << seed;
        EXPECT_TRUE(pile(seed, 16) == alone) << seed;
        EXPECT_FALSE(pile(seed + 10, 1) == alone);
    }
}

} // namespace
} // namespace ghost::physics
