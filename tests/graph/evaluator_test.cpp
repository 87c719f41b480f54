#include "graph/declare.hpp"
#include "support/allocations.hpp"
#include "support/rig.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace ghost::graph {
namespace {

using test::Rig;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using namespace pin;

/// The real node types, and some that show when they run.
struct Evaluation : testing::Test {
    Evaluation() {
        for (const auto& [name, type] : nodes::registry().types()) {
            if (registry.find(name) == nullptr) {
                registry.add(type);
            }
        }
        registry.add(node("probe", "", {number("x")}, {number("out")}, [this](double x) { return ++runs, x; }));
        registry.add(each("tally", "", {trigger("go")}, {number("out")},
                          [](double& sum, bool go) { return sum += go ? 1 : 0; }));
    }

    Rig rig_of(std::string_view nodes) const { return Rig(nodes, 60, "show.json", registry); }

    Registry registry;
    int runs = 0;
};

constexpr std::string_view accumulator = R"({
    "sum": {"type": "math.add", "inputs": {"a": {"from": "last"}, "b": 1}},
    "last": {"type": "flow.delay", "inputs": {"x": {"from": "sum"}}}})";

TEST_F(Evaluation, OnlyWhatChangedRuns) {
    Rig rig = rig_of(R"({"time": {"type": "time.clock"},
        "moving": {"type": "math.add", "inputs": {"a": {"from": "time.frame"}}},
        "capped": {"type": "math.max", "inputs": {"a": {"from": "time.frame"}, "b": 5}},
        "probe": {"type": "probe", "inputs": {"x": {"from": "capped"}}}})");
    rig.step(6);
    EXPECT_EQ(runs, 1);
    rig.step(2);
    EXPECT_EQ(runs, 3);
    EXPECT_TRUE(rig.set("capped", "b", "100"));
    EXPECT_EQ(rig.step(5).number("probe"), 100);
    EXPECT_EQ(runs, 4);
}

TEST_F(Evaluation, AStateThatSettlesGoesToSleep) {
    Rig rig = rig_of(R"({"last": {"type": "flow.delay", "inputs": {"x": 4}}})");
    EXPECT_EQ(rig.step().number("last"), 0);
    EXPECT_EQ(rig.step().number("last"), 4);
    rig.evaluator().advance({});
    EXPECT_TRUE(rig.evaluator().up_to_date());
}

TEST_F(Evaluation, SpreadsWrapAndEmptyOnesPassThrough) {
    Rig rig(R"({"a": {"type": "math.add", "inputs": {"a": [1, 2], "b": [10, 20, 30]}},
                "b": {"type": "math.add", "inputs": {"a": {"from": "a"}, "b": [0, 0, 0, 0, 0]}},
                "none": {"type": "math.add", "inputs": {"a": [], "b": {"from": "b"}}},
                "sum": {"type": "spread.sum", "inputs": {"x": {"from": "none"}}},
                "first": {"type": "spread.linear", "inputs": {"start": {"from": "b"}, "end": {"from": "none"}, "count": [2, 9]}}})");
    rig.step();
    EXPECT_THAT(rig.numbers("b"), ElementsAre(11, 22, 31, 11, 22));
    EXPECT_THAT(rig.numbers("none"), IsEmpty());
    EXPECT_THAT(rig.numbers("sum"), IsEmpty());
    EXPECT_THAT(rig.numbers("first"), ElementsAre(11, 1));
}

TEST_F(Evaluation, ANodeThatThrowsKeepsItsLastOutputUntilItWorks) {
    constexpr std::string_view nodes = R"({{"time": {{"type": "time.clock"}}, {}
        "fault": {{"type": "debug.fault", "inputs": {{"x": {{"from": "time.frame"}}, "mode": "{}"}}}},
        "after": {{"type": "math.add", "inputs": {{"a": {{"from": "fault"}}, "b": {{"from": "time.frame"}}}}}}}})";
    Rig rig(fmt::format(nodes, "", "none"));
    rig.step(3).set("fault", "mode", R"("throw")");
    EXPECT_EQ(rig.step(3).number("after"), 2 + 5);
    EXPECT_THAT(rig.errors(), ElementsAre(HasSubstr("fault: ")));
    rig.replace(fmt::format(nodes, R"("new": {"type": "math.sin"},)", "throw"));
    EXPECT_EQ(rig.step().number("after"), 2 + 6);
    rig.set("fault", "mode", R"("none")");
    EXPECT_EQ(rig.step().number("after"), 7 + 7);
    EXPECT_THAT(rig.errors(), IsEmpty());
}

TEST_F(Evaluation, AWiredCountOverTheLimitFailsOnlyItsNode) {
    Rig rig(R"({"count": {"type": "math.add", "inputs": {"a": 1e15}},
                "line": {"type": "spread.linear", "inputs": {"count": {"from": "count"}}}})");
    EXPECT_THAT(rig.step().errors(), ElementsAre(HasSubstr("limit")));
}

TEST_F(Evaluation, ANewPlanKeepsTheStateOfTheNodesThatRemain) {
    Rig rig(accumulator);
    rig.step(3).replace(fmt::format(R"({{"other": {{"type": "flow.delay", "inputs": {{"x": {{"from": "sum"}}}}}}, {})",
                                    accumulator.substr(1)));
    EXPECT_EQ(rig.step().number("sum"), 4);
    EXPECT_EQ(rig.number("other"), 0);
    rig.replace("{}");
    rig.replace(accumulator);
    EXPECT_EQ(rig.step().number("sum"), 1);
}

TEST_F(Evaluation, AHeldFrameShowsEditsAndAdvancesNothing) {
    Rig rig(accumulator);
    EXPECT_EQ(rig.redraw().redraw().number("sum"), 1);
    EXPECT_EQ(rig.step(3).redraw().number("sum"), 3);
    rig.set("sum", "b", "10");
    EXPECT_EQ(rig.redraw().redraw().number("sum"), 12);
    EXPECT_EQ(rig.step().number("sum"), 13);
}

TEST_F(Evaluation, ABooleanFiresATriggerAsItRises) {
    Rig rig = rig_of(R"({"gate": {"type": "math.add"}, "tally": {"type": "tally", "inputs": {"go": {"from": "gate"}}},
                         "literal": {"type": "tally"}})");
    for (const char* level : {"1", "0", "1"}) {
        rig.set("gate", "a", level);
        rig.set("literal", "go", level);
        rig.redraw().step(3);
    }
    EXPECT_EQ(rig.number("tally"), 2);
    EXPECT_EQ(rig.number("literal"), 2);
}

TEST_F(Evaluation, ASteadyFrameAllocatesNothing) {
    Rig rig(R"({"time": {"type": "time.clock"},
        "wave": {"type": "math.sin", "inputs": {"x": {"from": "time.seconds"}}},
        "line": {"type": "spread.linear", "inputs": {"end": {"from": "wave"}, "count": 300000}},
        "moved": {"type": "math.add", "inputs": {"a": {"from": "line"}, "b": [1, 2, 3]}},
        "scaled": {"type": "math.multiply", "inputs": {"a": {"from": "moved"}, "b": {"from": "wave"}}},
        "sum": {"type": "spread.sum", "inputs": {"x": {"from": "scaled"}}},
        "last": {"type": "flow.delay", "inputs": {"x": {"from": "sum"}}}})");
    rig.step(5);
    const auto before = test::allocations();
    rig.step(20);
    EXPECT_EQ(test::allocations(), before);
    EXPECT_NE(rig.number("last"), 0);
}

} // namespace
} // namespace ghost::graph
