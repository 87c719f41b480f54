#include "gpu/schedule.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>
#include <random>

namespace ghost::gpu {
namespace {

using testing::ElementsAre;
constexpr std::uint32_t lasting = Accesses::lasting;

Accesses frame(std::vector<std::uint32_t> kinds, const std::vector<std::vector<Accesses::Use>>& passes) {
    Accesses accesses{.kinds = std::move(kinds)};
    for (const auto& uses : passes) {
        accesses.uses.append_range(uses);
        accesses.ends.push_back(static_cast<std::uint32_t>(accesses.uses.size()));
    }
    return accesses;
}

TEST(Schedule, InterleavesIndependentChains) {
    Schedule schedule;
    schedule.plan(
        frame({lasting, lasting, lasting, lasting, lasting},
              {{{0, false}, {1, true}}, {{1, false}, {2, true}}, {{0, false}, {3, true}}, {{3, false}, {4, true}}}));
    EXPECT_THAT(schedule.levels, ElementsAre(0, 1, 0, 1));
    EXPECT_THAT(schedule.order, ElementsAre(0, 2, 1, 3));
}

TEST(Schedule, AChainAlternatesBetweenTwoMemories) {
    Schedule schedule;
    schedule.plan(frame({0, 0, 0, 0, 0},
                        {{{0, true}}, {{0, false}, {1, true}}, {{1, false}, {2, true}}, {{2, false}, {3, true}}}));
    EXPECT_THAT(schedule.ranks, ElementsAre(0, 1, 0, 1, Schedule::none));
}

Accesses random_frame(std::mt19937& random) {
    const auto below = [&](std::size_t limit) { return static_cast<std::uint32_t>(random() % limit); };
    std::vector<std::uint32_t> kinds(1 + below(24));
    std::ranges::generate(kinds, [&] { return below(3) == 0 ? lasting : below(2); });
    std::vector<std::vector<Accesses::Use>> passes(below(24));
    for (std::uint32_t pass = 0; pass < passes.size(); ++pass) {
        for (std::uint32_t uses = below(4); uses > 0; --uses) {
            passes[pass].push_back({static_cast<std::uint32_t>((pass + below(5)) % kinds.size()), below(2) == 0});
        }
    }
    return frame(kinds, passes);
}

bool share(const Accesses& accesses, const Schedule& schedule, std::uint32_t a, std::uint32_t b) {
    return a == b || (accesses.kinds[a] != lasting && accesses.kinds[a] == accesses.kinds[b] &&
                      schedule.ranks[a] == schedule.ranks[b]);
}

/// Each pass is exactly one level after the last earlier pass that it conflicts with: safe, and no later than need be.
void check_levels(const Accesses& accesses, const Schedule& schedule) {
    std::vector<std::uint32_t> order(accesses.ends.size());
    for (std::uint32_t pass = 0; pass < order.size(); ++pass) {
        std::uint32_t level = 0;
        for (std::uint32_t earlier = 0; earlier < pass; ++earlier) {
            for (const auto& a : accesses.of(pass)) {
                for (const auto& b : accesses.of(earlier)) {
                    if ((a.writes || b.writes) && share(accesses, schedule, a.resource, b.resource)) {
                        level = std::max(level, schedule.levels[earlier] + 1);
                    }
                }
            }
        }
        ASSERT_EQ(schedule.levels[pass], level);
    }
    std::ranges::iota(order, 0);
    std::ranges::stable_sort(order, {}, [&](std::uint32_t pass) { return schedule.levels[pass]; });
    ASSERT_EQ(schedule.order, order);
}

/// Transients alive at once never share, and a kind has no more memories than its busiest pass needs.
void check_memory(const Accesses& accesses, const Schedule& schedule, std::uint32_t kind) {
    std::vector<std::pair<std::size_t, std::size_t>> lives(accesses.kinds.size(), {SIZE_MAX, 0});
    for (std::size_t pass = 0; pass < accesses.ends.size(); ++pass) {
        for (const auto& use : accesses.of(pass)) {
            lives[use.resource] = {std::min(lives[use.resource].first, pass), pass};
        }
    }
    std::size_t busiest = 0;
    std::size_t memories = 0;
    for (std::size_t pass = 0; pass < accesses.ends.size(); ++pass) {
        std::vector<std::uint32_t> alive;
        for (std::size_t resource = 0; resource < lives.size(); ++resource) {
            if (accesses.kinds[resource] == kind && lives[resource].first <= pass && pass <= lives[resource].second) {
                ASSERT_FALSE(std::ranges::contains(alive, schedule.ranks[resource]));
                alive.push_back(schedule.ranks[resource]);
                memories = std::max(memories, std::size_t{alive.back()} + 1);
            }
        }
        busiest = std::max(busiest, alive.size());
    }
    ASSERT_EQ(memories, busiest);
}

TEST(Schedule, RandomFramesAreSafeAndMinimal) {
    Schedule schedule; // One for all, so that anything left over from a frame would show.
    for (unsigned seed = 0; seed < 1000 && !HasFailure(); ++seed) {
        SCOPED_TRACE(seed);
        std::mt19937 random(seed);
        const Accesses accesses = random_frame(random);
        schedule.plan(accesses);
        check_levels(accesses, schedule);
        check_memory(accesses, schedule, 0);
        check_memory(accesses, schedule, 1);
    }
}

} // namespace
} // namespace ghost::gpu
