#include "booth.hpp"
#include "control/service.hpp"
#include "engine/offline.hpp"
#include "support/allocations.hpp"

#include <fmt/format.h>

namespace ghost::test {
namespace {

TEST(ControlCost, OnlyTheNodeOfTheControlThatMovesRunsAndNothingIsAllocated) {
    std::string nodes = R"("key": {"type": "input.key"})";
    for (int index = 0; index < 500; ++index) {
        nodes += fmt::format(R"(, "osc{0}": {{"type": "osc.in", "inputs": {{"address": "/{0}"}}}},
            "cc{0}": {{"type": "midi.cc", "inputs": {{"channel": {1}, "number": {2}}}}})",
                             index, 1 + (index / 50), 64 + (index % 50));
    }
    engine::Offline offline(
        show::Document::parse(fmt::format(R"({{"ghostlight": 1, "size": [4, 4], "nodes": {{{}}}}})", nodes),
                              "show.json"),
        {}, Clock::now());
    graph::Evaluator& evaluator = offline.engine().evaluator();
    control::Service& service = offline.engine().control();
    graph::Marker marker{};
    evaluator.watch(marker);
    control::Events events;
    const auto nodes_run = [&](std::optional<std::uint8_t> value) {
        events.clear();
        if (value) {
            events.add({.topic = control::topic::osc("/7"), .numbers = std::array<double, 1>{1.0 * *value}});
            events.add(control::midi_event("desk", std::array<std::uint8_t, 3>{0xb1, 64, *value}));
        }
        service.deliver(events);
        evaluator.advance({});
        service.wake(evaluator);
        evaluator.evaluate();
        return evaluator.costs().size();
    };
    for (std::uint8_t value = 0; value < 4; ++value) {
        nodes_run(value);
    }
    const std::uint64_t before = allocations();
    const std::array counts{nodes_run(127), nodes_run({}), nodes_run({}), nodes_run({})};
    EXPECT_EQ(allocations(), before);
    EXPECT_THAT(counts, testing::ElementsAre(2, 2, testing::Le(2), 0));
    EXPECT_EQ(*evaluator.read(evaluator.netlist().find_output("cc50")).words, 1);
}

TEST(ControlCost, TheBenchmarkMissesNoMessage) {
    const Finished bench = ghostlight(Scratch(), {"bench", "control", "--count", "50", "--frames", "5", "--json"});
    ASSERT_EQ(bench.exit.code, 0) << bench.errors;
    EXPECT_EQ(Json::parse(bench.output)["quality"]["missed"], 0);
}

} // namespace
} // namespace ghost::test
