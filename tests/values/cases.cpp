#include "cases.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>

namespace ghost::test {
namespace {

using testing::IsEmpty;

constexpr std::string_view sources = R"(
    'time': {'type': 'time.clock'},
    'inf': {'type': 'math.multiply', 'inputs': {'a': 1e308, 'b': 10}},
    'nan': {'type': 'math.multiply', 'inputs': {'a': @inf, 'b': 0}},
    'none': {'type': 'spread.range', 'inputs': {'count': 0}})";

std::string pin_of(std::string_view type) {
    const std::size_t colon = type.find(':');
    return colon == std::string_view::npos ? "n" : fmt::format("n.{}", type.substr(colon + 1));
}

void expect_near(const std::vector<double>& actual, const std::vector<double>& expected, double tolerance) {
    EXPECT_THAT(actual, testing::Pointwise(testing::NanSensitiveDoubleNear(tolerance), expected));
}

} // namespace

std::string show_of(std::string_view type, std::string_view inputs, std::string_view others) {
    std::string text = fmt::format("{{{}, 'n': {{'type': '{}', 'inputs': {{{}}}}}{}{}}}", sources,
                                   type.substr(0, type.find(':')), inputs, others.empty() ? "" : ", ", others);
    for (std::size_t at = 0; (at = text.find('@')) != std::string::npos;) {
        text.insert(text.find_first_of(",]}", at), "'}");
        text.replace(at, 1, "{'from': '");
    }
    std::ranges::replace(text, '\'', '"');
    return text;
}

std::vector<double> numbers_of(std::string_view type, std::string_view inputs, std::string_view others) {
    Rig rig(show_of(type, inputs, others));
    EXPECT_THAT(rig.step().errors(), IsEmpty());
    return rig.numbers(pin_of(type));
}

void check_numbers(std::initializer_list<Case<double>> cases) {
    for (const auto& [type, inputs, expected, tolerance] : cases) {
        SCOPED_TRACE(fmt::format("{} with {}", type, inputs));
        expect_near(numbers_of(type, inputs), expected, tolerance);
    }
}

void check_strings(std::initializer_list<Case<std::string_view>> cases) {
    for (const auto& one : cases) {
        SCOPED_TRACE(fmt::format("{} with {}", one.type, one.inputs));
        Rig rig(show_of(one.type, one.inputs));
        EXPECT_THAT(rig.step().errors(), IsEmpty());
        EXPECT_THAT(rig.strings(pin_of(one.type)), testing::ElementsAreArray(one.expected));
    }
}

void check_runs(std::initializer_list<Run> runs) {
    for (const Run& run : runs) {
        SCOPED_TRACE(fmt::format("{} with {}", run.type, run.inputs));
        const auto player = [](std::string_view name, std::string_view list) {
            return fmt::format("'{}': {{'type': 'spread.get', 'inputs': {{'x': [{}], 'index': @time.frame}}}}", name,
                               list.empty() ? "0" : list);
        };
        Rig rig(show_of(run.type, run.inputs, player("a", run.a) + ", " + player("b", run.b)), 10);
        std::vector<double> actual;
        while (actual.size() < run.expected.size()) {
            const std::vector<double> frame = rig.step().numbers(pin_of(run.type));
            ASSERT_THAT(rig.errors(), IsEmpty());
            ASSERT_THAT(frame, testing::Not(IsEmpty()));
            EXPECT_EQ(rig.redraw().numbers(pin_of(run.type)), frame) << "a held frame moved";
            actual.append_range(frame);
        }
        expect_near(actual, run.expected, 1e-9);
    }
}

} // namespace ghost::test
