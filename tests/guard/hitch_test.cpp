#include "guard/hitch.hpp"
#include "support/allocations.hpp"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <set>
#include <thread>

namespace ghost::guard {
namespace {

Hitch hitch(std::int64_t frame) { return {.frame = frame, .unix_us = frame * 7}; }

TEST(HitchRing, KeepsTheLatestAndThePinnedWithoutAllocating) {
    const auto ring = std::make_unique<HitchRing>();
    EXPECT_FALSE(ring->pin_latest());
    const std::uint64_t allocated = test::allocations();
    for (std::int64_t frame = 1; frame <= 100; ++frame) {
        ring->add(hitch(frame));
        if (frame == 5) {
            ring->pin_latest();
        }
    }
    EXPECT_EQ(test::allocations(), allocated);
    const auto entries = ring->list();
    ASSERT_EQ(entries.size(), 32);
    EXPECT_EQ(entries[0].hitch.frame, 5);
    EXPECT_TRUE(entries[0].pinned);
    EXPECT_EQ(entries[1].hitch.frame, 70);
    EXPECT_EQ(entries[31].hitch.frame, 100);
}

TEST(HitchRing, CountsWhatFindsEveryPlacePinned) {
    const auto ring = std::make_unique<HitchRing>();
    for (std::int64_t frame = 1; frame <= 35; ++frame) {
        ring->add(hitch(frame));
        ring->pin_latest();
    }
    EXPECT_EQ(ring->dropped(), 3);
    EXPECT_EQ(ring->list().back().hitch.frame, 32);
    ring->unpin_all();
    ring->add(hitch(36));
    EXPECT_EQ(ring->list().back().hitch.frame, 36);
}

TEST(HitchRing, IsReadAndPinnedWhileItIsWritten) {
    const auto ring = std::make_unique<HitchRing>();
    const std::jthread adder([&](const std::stop_token& stop) {
        for (std::int64_t frame = 1; !stop.stop_requested(); ++frame) {
            ring->add(hitch(frame));
        }
    });
    std::set<std::int64_t> pinned;
    while (pinned.size() < 30) {
        if (const auto latest = ring->pin_latest()) {
            pinned.insert(latest->frame);
        }
        std::set<std::int64_t> found;
        for (const auto& [each, is_pinned] : ring->list()) {
            ASSERT_EQ(each.unix_us, each.frame * 7);
            if (is_pinned) {
                found.insert(each.frame);
            }
        }
        ASSERT_EQ(found, pinned);
    }
}

TEST(Hitch, ListsTheCostliestByName) {
    Hitch made = hitch(1);
    for (int node = 0; node < 50; ++node) {
        made.cpu_nodes.offer(std::string(200, 'x') + std::to_string(node * 7 % 50), static_cast<float>(node * 7 % 50));
    }
    made.gpu_nodes.offer("look", 48.5);
    const Json nodes = to_json({made, false})["nodes"];
    ASSERT_EQ(nodes.size(), 9);
    EXPECT_THAT(nodes[0]["node"].get<std::string>(), testing::MatchesRegex(R"(\.\.\.x+49)"));
    EXPECT_EQ(nodes[1], Json({{"node", "look"}, {"on", "gpu"}, {"ms", 48.5}}));
    EXPECT_EQ(nodes[8]["ms"], 42);
}

TEST(Hitch, SlicesOfATraceNestEvenWhenFramesOverlap) {
    std::vector<HitchRing::Entry> entries;
    for (std::int64_t frame = 0; frame < 3; ++frame) {
        Hitch& made = entries.emplace_back(Hitch{.unix_us = frame * 16'000, .cpu_ms = 1, .gpu_ms = 50}).hitch;
        made.passes.offer("a", 30.0007F);
        made.passes.offer("b", 20.0007F);
    }
    std::vector<Json> slices = to_trace(entries)["traceEvents"];
    std::erase_if(slices, [](const Json& event) { return event["ph"] != "X" || event["tid"] != 3; });
    ASSERT_EQ(slices.size(), 9);
    const auto end = [](const Json& slice) { return slice["ts"].get<int>() + slice["dur"].get<int>(); };
    for (std::size_t later = 0; later < slices.size(); ++later) {
        for (const Json& earlier : std::span(slices).first(later)) {
            EXPECT_TRUE(slices[later]["ts"] >= end(earlier) || end(slices[later]) <= end(earlier));
        }
    }
}

} // namespace
} // namespace ghost::guard
