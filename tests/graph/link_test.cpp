#include "base/error.hpp"
#include "support/rig.hpp"
#include "support/scratch.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace ghost::graph {
namespace {

using test::Rig;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST(Link, AProblemNamesFileLineNodeAndPinAndSuggestsTheNearestName) {
    const Rig rig(R"({
        "a": {"type": "math.ad"},
        "time": {"type": "time.clock"},
        "b": {"type": "spread.linear", "inputs": {
            "cuont": 3,
            "start": {"from": "tiem.seconds"},
            "end": {"from": "time.secnds"}}},
        "c": {"type": "debug.fault", "inputs": {"mode": "trhow", "ms": "time.seconds"}},
        "d": {"type": "math.add", "inputs": {"a": {"from": "a.out"}}}})");
    EXPECT_THAT(rig.errors(),
                ElementsAre(AllOf(HasSubstr("show.json:2"), HasSubstr("\"a\""), HasSubstr("mean \"math.add\"")),
                            AllOf(HasSubstr("show.json:5"), HasSubstr("\"b\""), HasSubstr("mean \"count\"")),
                            AllOf(HasSubstr("show.json:6"), HasSubstr("\"start\""), HasSubstr("mean \"time\"")),
                            AllOf(HasSubstr("show.json:7"), HasSubstr("\"end\""), HasSubstr("mean \"seconds\"")),
                            AllOf(HasSubstr("show.json:8"), HasSubstr("mean \"throw\"")),
                            HasSubstr(R"(a wire is written {"from": "time.seconds"})")));
}

TEST(Link, TheRestOfABrokenShowRuns) {
    Rig rig(R"({"a": {"type": "nothing"}, "b": {"type": "math.add", "inputs": {"a": {"from": "a"}, "b": 2, "c": 1}}})");
    EXPECT_EQ(rig.step().number("b"), 2);
}

TEST(Link, LiteralsThatDoNotFitAreRefused) {
    for (const auto& [type, input, message] :
         std::vector<std::array<std::string_view, 3>>{{"spread.linear", R"("count": 2.5)", "a whole number"},
                                                      {"spread.linear", R"("count": 1e12)", "limits"},
                                                      {"spread.linear", R"("start": null)", "expected a number"},
                                                      {"spread.linear", R"("start": [[1, 2]])", "a list of lists"},
                                                      {"spread.linear", R"("start": "1")", "the string"},
                                                      {"debug.fault", R"("mode": 9)", "no choice 9"},
                                                      {"math.add", R"("a": [[1, 2], [3]])", "a list of 1"}}) {
        EXPECT_THAT(Rig(fmt::format(R"({{"n": {{"type": "{}", "inputs": {{{}}}}}}})", type, input)).errors(),
                    ElementsAre(HasSubstr(std::string(message))));
    }
}

TEST(Link, ACycleIsNamedUnlessItPassesThroughADelay) {
    const Rig cycle(R"({"a": {"type": "math.sin", "inputs": {"x": {"from": "c"}}},
                        "b": {"type": "math.sin", "inputs": {"x": {"from": "a"}}},
                        "c": {"type": "math.sin", "inputs": {"x": {"from": "b"}}},
                        "d": {"type": "math.sin", "inputs": {"x": {"from": "d"}}}})");
    EXPECT_THAT(cycle.errors(), ElementsAre(HasSubstr("cycle: a -> b -> c -> a"), HasSubstr("cycle: d -> d")));

    Rig delayed(R"({"sum": {"type": "math.add", "inputs": {"a": {"from": "last"}, "b": [[1, 2]]}},
                    "last": {"type": "flow.delay", "inputs": {"x": {"from": "sum"}}}})");
    EXPECT_THAT(delayed.errors(), IsEmpty());
    EXPECT_EQ(delayed.type("last"), Type::vec2);
    EXPECT_THAT(delayed.step(3).numbers("sum"), ElementsAre(3, 6));
}

TEST(Link, WiresConvertAndListsOfThemConcatenate) {
    Rig rig(R"({"half": {"type": "math.add", "inputs": {"a": 2.5}},
                "line": {"type": "spread.linear", "inputs": {"start": 1, "end": 2, "count": {"from": "half"}}},
                "both": {"type": "math.add", "inputs": {"a": [{"from": "line"}, {"from": "half"}]}},
                "tint": {"type": "math.multiply", "inputs": {"a": "#ff000080", "b": {"from": "line"}}},
                "text": {"type": "flow.delay", "inputs": {"initial": "x", "x": {"from": "line"}}},
                "mode": {"type": "debug.fault", "inputs": {"mode": {"from": "five"}, "x": 1}},
                "five": {"type": "math.add", "inputs": {"a": -5}}})");
    rig.step(2);
    EXPECT_THAT(rig.errors(), IsEmpty());
    EXPECT_THAT(rig.numbers("both"), ElementsAre(1, 2, 2.5));
    EXPECT_EQ(rig.type("tint"), Type::color);
    EXPECT_THAT(rig.numbers("tint"), ElementsAre(1, 0, 0, 128 / 255.0, 2, 0, 0, 256 / 255.0));
    EXPECT_THAT(rig.strings("text"), ElementsAre("1", "2"));
}

TEST(Link, AnAnyPinIsWideEnoughForItsLiterals) {
    Rig rig(R"({"time": {"type": "time.clock"},
                "last": {"type": "flow.delay", "inputs": {"x": {"from": "time.frame"}, "initial": 0.5}},
                "count": {"type": "math.multiply", "inputs": {"a": 0.29, "b": 100}},
                "line": {"type": "spread.linear", "inputs": {"count": {"from": "count"}}}})");
    EXPECT_EQ(rig.step().number("last"), 0.5);
    EXPECT_EQ(rig.numbers("line").size(), 29);
}

TEST(Link, AWireOfTheWrongTypeSaysWhy) {
    const Rig rig(R"({"v": {"type": "math.add", "inputs": {"a": [[1, 2]]}},
                      "s": {"type": "spread.linear", "inputs": {"end": {"from": "v"}}}})");
    EXPECT_THAT(rig.errors(), ElementsAre(HasSubstr("carries a vec2, which cannot become a number")));
}

TEST(Link, NamesMayHoldDotsAndSlashes) {
    Rig rig(R"({"a.1": {"type": "math.add", "inputs": {"a": 1}},
                "b/é": {"type": "math.add", "inputs": {"a": {"from": "a.1"}, "b": {"from": "a.1.out"}}}})");
    EXPECT_EQ(rig.step().number("b/é.out"), 2);
}

TEST(Link, AVeryLongChainNeedsNoStack) {
    std::string nodes = R"({"n0": {"type": "math.add"})";
    for (int node = 100'000; node > 0; --node) {
        nodes += fmt::format(R"(,"n{}": {{"type": "math.add", "inputs": {{"a": {{"from": "n{}"}}, "b": 1}}}})", node,
                             node - 1);
    }
    EXPECT_EQ(Rig(nodes + "}").step().number("n100000"), 100'000);
}

std::string show_of(std::string_view nodes) { return fmt::format(R"({{"ghostlight": 1, "nodes": {}}})", nodes); }

TEST(Subpatch, EachUseHasItsOwnInputsAndStateAndTheFileIsReadOnce) {
    const test::Scratch folder;
    const auto file = folder.write("parts/count.json", show_of(R"({
        "step": {"type": "subpatch.input", "inputs": {"default": 1}},
        "sum": {"type": "math.add", "inputs": {"a": {"from": "last"}, "b": {"from": "step"}}},
        "last": {"type": "flow.delay", "inputs": {"x": {"from": "sum"}}},
        "total": {"type": "subpatch.output", "inputs": {"value": {"from": "sum"}}},
        "before": {"type": "subpatch.output", "inputs": {"value": {"from": "last"}}}})"));
    folder.write("parts/twice.json", show_of(R"({
        "by": {"type": "subpatch.input"},
        "inner": {"type": "subpatch", "inputs": {"file": "count.json", "step": {"from": "by"}}},
        "out": {"type": "subpatch.output", "inputs": {"value": {"from": "inner.before"}}}})"));
    Rig rig(R"({"a": {"type": "subpatch", "inputs": {"file": "parts/count.json"}},
                "b": {"type": "subpatch", "inputs": {"file": "./parts/count.json", "step": 10}},
                "c": {"type": "subpatch", "inputs": {"file": "parts/twice.json", "by": {"from": "a"}}}})",
            60, folder / "show.json");
    EXPECT_THAT(rig.errors(), IsEmpty());
    rig.step(3);
    EXPECT_EQ(rig.number("a"), 3);
    EXPECT_EQ(rig.number("b.before"), 20);
    EXPECT_EQ(rig.number("c/inner/sum"), 6);
    EXPECT_EQ(rig.number("c"), 3);

    EXPECT_TRUE(rig.set("b", "step", "100"));
    std::filesystem::remove(file);
    EXPECT_FALSE(rig.set("a", "step", R"({"from": "b"})"));
    EXPECT_THAT(rig.errors(), IsEmpty());
    EXPECT_EQ(rig.step().number("a"), 133);
}

TEST(Subpatch, PathsAreRelativeToTheFileAndNotToALinkToIt) {
    const test::Scratch folder;
    folder.write("real/inner.json", show_of(R"({"x": {"type": "subpatch.output", "inputs": {"value": 7}}})"));
    const auto real = folder.write("real/outer.json",
                                   show_of(R"({"inner": {"type": "subpatch", "inputs": {"file": "inner.json"}}})"));
    std::filesystem::create_symlink(real, folder / "link.json");
    Rig rig(R"({"a": {"type": "subpatch", "inputs": {"file": "link.json"}}})", 60, folder / "show.json");
    EXPECT_EQ(rig.step().number("a/inner"), 7);
}

TEST(Subpatch, FaultsAreToldOnceWithTheirOwnFile) {
    const test::Scratch folder;
    folder.write("bad.json", show_of(R"({"speed": {"type": "subpatch.input"}, "n": {"type": "math.sine"}})"));
    folder.write("self.json", show_of(R"({"again": {"type": "subpatch", "inputs": {"file": "self.json"}}})"));
    const Rig rig(R"({"a": {"type": "subpatch", "inputs": {"file": "bad.json", "sped": 1}},
                      "b": {"type": "subpatch", "inputs": {"file": "bad.json"}},
                      "c": {"type": "subpatch", "inputs": {"file": "self.json"}},
                      "d": {"type": "subpatch", "inputs": {"file": "gone.json", "x": 1}},
                      "e": {"type": "math.sin", "inputs": {"x": {"from": "d.y"}}},
                      "f": {"type": "math.sin", "inputs": {"x": {"from": "b"}}}})",
                  60, folder / "show.json");
    EXPECT_THAT(rig.errors(), ElementsAre(AllOf(HasSubstr("bad.json:1"), HasSubstr("/n\""), HasSubstr("math.sin\"")),
                                          HasSubstr("contains itself"), HasSubstr("mean \"speed\""),
                                          HasSubstr("gone.json: No such file"), HasSubstr("has no output")));
}

TEST(Subpatch, AnExplosionOfNodesIsRefusedBeforeItIsExpanded) {
    const test::Scratch folder;
    const auto uses = [](int level) {
        return fmt::format(R"({{"a": {{"type": "subpatch", "inputs": {{"file": "{0}.json"}}}},
                                "b": {{"type": "subpatch", "inputs": {{"file": "{0}.json"}}}}}})",
                           level);
    };
    folder.write("0.json", show_of("{}"));
    for (int level = 1; level <= 30; ++level) {
        folder.write(fmt::format("{}.json", level), show_of(uses(level - 1)));
    }
    EXPECT_THAT([&] { Rig(uses(30), 60, folder / "show.json"); }, testing::ThrowsMessage<Error>(HasSubstr("limit")));
}

} // namespace
} // namespace ghost::graph
