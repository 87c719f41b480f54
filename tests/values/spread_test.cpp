#include "cases.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <numbers>

namespace ghost::test {
namespace {

using testing::ElementsAre;

TEST(Spread, GeneratorsGiveKnownValues) {
    check_numbers({
        {"spread.linear", "'start': 1, 'end': 2, 'count': 5", {1, 1.25, 1.5, 1.75, 2}, 0},
        {"spread.linear", "'start': 0.7, 'end': 0.1, 'count': 2", {0.7, 0.1}, 0},
        {"spread.linear", "'start': 3, 'end': 9, 'count': 1", {3}, 0},
        {"spread.linear", "'start': -1e308, 'end': 1e308, 'count': 3", {-1e308, 0, 1e308}, 0},
        {"spread.linear", "'count': 0", {}},
        {"spread.range", "'count': 3, 'start': 1, 'step': -2", {1, -1, -3}},
        {"spread.circle", "'count': 4, 'radius': 2, 'center': [1, 0]", {3, 0, 1, 2, -1, 0, 1, -2}, 0},
        {"spread.circle:angle", "'count': 2, 'phase': 0.1, 'arc': 0.5", {0.1, 0.35}},
        {"spread.grid", "'columns': 3, 'rows': 2, 'size': [3, 4]", {-1, 1, 0, 1, 1, 1, -1, -1, 0, -1, 1, -1}},
        {"spread.spiral", "'count': 3, 'radius': 2, 'turns': 0.5", {0, 0, 0, 1, -2, 0}},
        {"spread.phyllotaxis", "'count': 2, 'radius': 2, 'angle': 0.25", {1, 0, 0, std::numbers::sqrt3}},
        {"spread.sphere", "'count': 1, 'radius': 2", {2, 0, 0}},
    });
}

TEST(Spread, OperationsGiveKnownValues) {
    check_numbers({
        {"spread.count", "'x': [4, 5]", {2}},
        {"spread.count", "'x': @none", {0}},
        {"spread.sum", "'x': [1, 2, 4]", {7}},
        {"spread.sum", "'x': @none", {}},
        {"spread.mean", "'x': [1, 2, 6]", {3}},
        {"spread.min", "'x': [3, -1, 2]", {-1}},
        {"spread.max", "'x': [@nan, @time.seconds, @nan]", {0}},
        {"spread.cumulative_sum", "'x': [1, 1e20, 2, -1e20]", {1, 1e20, 1e20, 3}},
        {"spread.differences", "'x': [1, 3, 6]", {2, 3}},
        {"spread.differences", "'x': 1", {}},
        {"spread.resample", "'x': [0, 2, 10], 'count': 5", {0, 1, 2, 6, 10}},
        {"spread.resample", "'x': [7, 2], 'count': 1", {7}},
        {"spread.get", "'x': [1, 2, 3], 'index': [-1, 4]", {3, 2}},
        {"spread.slice", "'x': [1, 2, 3], 'start': -2, 'count': 9", {2, 3}},
        {"spread.slice", "'x': [1, 2, 3], 'start': 5", {}},
        {"spread.filter", "'x': [1, 2, 3], 'keep': [true, false]", {1, 3}},
        {"spread.filter:index", "'x': [1, 2, 3], 'keep': [true, false]", {0, 2}},
        {"spread.join", "'a': [1, 2], 'b': 3", {1, 2, 3}},
        {"spread.join", "'a': @none, 'b': 3", {3}},
        {"spread.zip", "'a': [1, 2], 'b': 9", {1, 9, 2, 9}},
        {"spread.repeat", "'x': [1, 2]", {1, 2, 1, 2}},
        {"spread.repeat", "'x': [1, 2], 'each': true", {1, 1, 2, 2}},
        {"spread.reverse", "'x': [1, 2, 3]", {3, 2, 1}},
        {"spread.shift", "'x': [1, 2, 3]", {3, 1, 2}},
        {"spread.shift", "'x': [1, 2, 3], 'by': -4", {2, 3, 1}},
        {"spread.sort", "'x': [2, 3, 1], 'descending': true", {3, 2, 1}},
        {"spread.sort:index", "'x': [@nan, @inf, @time.seconds, @nan, @time.seconds]", {2, 4, 1, 0, 3}},
    });
}

TEST(Spread, OperationsCarryStringsAndVectors) {
    check_strings({
        {"spread.reverse", "'x': ['a', '', 'ccc']", {"ccc", "", "a"}},
        {"spread.shift", "'x': ['a', 'bb']", {"bb", "a"}},
        {"spread.history", "'x': 'a', 'length': 2", {"a", "a"}},
    });
    EXPECT_THAT(
        numbers_of("spread.reverse", "'x': @v", "'v': {'type': 'vector.join2', 'inputs': {'x': [1, 2], 'y': 9}}"),
        ElementsAre(2, 9, 1, 9));
}

TEST(Spread, ReductionsAndOrderingsAgreeWithPlainCodeAtEveryLength) {
    for (const int count : {1, 15, 16, 17, 100, 1024, 1025, 5003}) {
        const auto of = [&](std::string_view type) {
            return numbers_of(type, "'x': @x",
                              fmt::format("'x': {{'type': 'random.spread', 'inputs': {{'count': {}}}}}", count));
        };
        std::vector<double> x = of("math.value");
        const auto sum = static_cast<double>(std::ranges::fold_left(x, 0.0L, std::plus{}));
        EXPECT_THAT(of("spread.sum"), ElementsAre(testing::DoubleEq(sum)));
        EXPECT_EQ(of("spread.cumulative_sum").back(), sum);
        std::vector<double> shuffled = of("spread.shuffle");
        EXPECT_EQ(shuffled == x, count == 1);
        std::ranges::sort(x);
        std::ranges::sort(shuffled);
        EXPECT_EQ(shuffled, x);
        EXPECT_EQ(of("spread.sort"), x);
        EXPECT_THAT(of("spread.min"), ElementsAre(x.front()));
        EXPECT_THAT(of("spread.max"), ElementsAre(x.back()));
    }
}

TEST(Spread, ALongSumIsAccurate) {
    EXPECT_THAT(numbers_of("spread.sum", "'x': @x",
                           "'x': {'type': 'spread.range', 'inputs': {'count': 1000000, 'start': 0.1, 'step': 0}}"),
                ElementsAre(testing::DoubleNear(1e5, 2e-10)));
}

TEST(Spread, TooManyElementsAreRefused) {
    for (const auto& [type, inputs] : {std::pair{"spread.linear", "'count': @inf"},
                                       {"spread.grid", "'columns': 65536, 'rows': 65536"},
                                       {"spread.repeat", "'x': [1, 2], 'times': 16777216"},
                                       {"spread.history", "'x': [1, 2], 'length': 16777216"}}) {
        EXPECT_THAT(Rig(show_of(type, inputs)).step().errors(), ElementsAre(testing::HasSubstr("over the limit")))
            << type;
    }
}

TEST(Spread, HistoryAndHoldRemember) {
    check_runs({
        {"spread.history", "'x': @a, 'length': 3", "1, 2, 3, 4", "", {1, 1, 1, 2, 1, 1, 3, 2, 1, 4, 3, 2}},
        {"spread.history", "'x': @a, 'length': 2, 'record': @b", "1, 2, 3", "0, 0, 1", {1, 1, 1, 1, 3, 1}},
        {"spread.history", "'x': @a, 'length': @b", "1, 2, 3, 4", "2, 2, 4, 1", {1, 1, 2, 1, 3, 2, 1, 1, 4}},
        {"spread.hold", "'x': [@a, @a], 'trigger': @b", "1, 2, 3, 4", "0, 0, 1, 0", {1, 1, 1, 1, 3, 3, 3, 3}},
    });
}

TEST(Spread, WhatIsRememberedIsDroppedWhenItsTypeChanges) {
    for (const char* type : {"spread.hold", "spread.history"}) {
        Rig rig(show_of(type, "'x': [1, 2]"));
        rig.step(2).replace(show_of(type, "'x': ['a', 'b']"));
        EXPECT_THAT(rig.step().errors(), testing::IsEmpty());
        EXPECT_EQ(rig.strings("n").back(), "b");
    }
}

TEST(String, GivesKnownValues) {
    check_strings({
        {"string.value", "'text': ['a', 'b']", {"a", "b"}},
        {"string.concat", "'a': ['a', 'b'], 'b': '!'", {"a!", "b!"}},
        {"string.join", "'parts': ['a', '', 'b'], 'separator': ', '", {"a, , b"}},
        {"string.split", "'text': ['a--b--', 'c'], 'separator': '--'", {"a", "b", "", "c"}},
        {"string.split", "'text': 'é光🎵', 'separator': ''", {"é", "光", "🎵"}},
        {"string.replace", "'text': 'aaa', 'find': ['aa', '', 'a'], 'with': ['b', 'b', 'aa']", {"ba", "aaa", "aaaaaa"}},
        {"string.case", "'text': 'iéя光 1'", {"IÉЯ光 1"}},
        {"string.case", "'text': 'IÉΩ', 'case': 'lower'", {"iéω"}},
        {"string.slice", "'text': 'é光🎵a', 'start': [1, -1, 9, -9], 'count': 2", {"光🎵", "a", "", "é光"}},
        {"string.trim", R"('text': [' a b\r\n', '  '])", {"a b", ""}},
        {"string.format", "'x': [1.239, -0.001, -5], 'digits': [1, 1, 3]", {"1.24", "0.00", "-005.00"}},
        {"string.format", "'x': [@nan, @inf], 'digits': 5", {"nan", "inf"}},
        {"string.time", "'seconds': [187.9, 3787, -5]", {"3:07", "1:03:07", "-0:05"}},
    });
    check_numbers({
        {"string.length", "'text': ['', 'é光🎵']", {0, 3}},
        {"string.compare", "'a': 'abc', 'b': ['abc', 'ab']", {1, 0}},
        {"string.compare", "'a': 'abc', 'b': ['b', '', 'B'], 'test': 'contains'", {1, 1, 0}},
        {"string.compare", "'a': 'abc', 'b': 'ab', 'test': ['starts_with', 'ends_with']", {1, 0}},
        {"string.parse",
         "'text': [' -1.5 ', '+2e3', '1,5', '', 'nan', '+-1'], 'fallback': 7",
         {-1.5, 2000, 7, 7, 7, 7}},
        {"string.parse:valid", "'text': ['1', '1x']", {1, 0}},
    });
}

TEST(String, TheLongestNumberReadsBack) {
    EXPECT_THAT(numbers_of("string.parse", "'text': @text",
                           "'text': {'type': 'string.format', 'inputs': {'x': -1.7e308, 'decimals': 30}}"),
                ElementsAre(-1.7e308));
}

} // namespace
} // namespace ghost::test
