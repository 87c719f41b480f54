#include "shows.hpp"

#include <fmt/format.h>

namespace ghost::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pointwise;

std::vector<double> watch(std::string_view inputs, std::string_view pin, int frames) {
    Rehearsal show(fmt::format("'t': {{'type': 'timeline.play', 'inputs': {{'length': 0.3, {}}}}}", inputs));
    std::vector<double> seen(frames);
    std::ranges::generate(seen, [&] { return show.run().number(pin); });
    return seen;
}

auto near(std::initializer_list<double> numbers) { return Pointwise(DoubleNear(1e-9), std::vector(numbers)); }

TEST(Timeline, PlaysOnceLoopsAndBounces) {
    EXPECT_THAT(watch("'mode': 'once'", "t", 6), near({0, 0.1, 0.2, 0.3, 0.3, 0.3}));
    EXPECT_THAT(watch("'mode': 'once'", "t.ended", 6), near({0, 0, 0, 1, 0, 0}));
    EXPECT_THAT(watch("'mode': 'loop'", "t", 8), near({0, 0.1, 0.2, 0, 0.1, 0.2, 0, 0.1}));
    EXPECT_THAT(watch("'mode': 'loop'", "t.ended", 8), near({0, 0, 0, 1, 0, 0, 1, 0}));
    EXPECT_THAT(watch("'mode': 'bounce'", "t", 8), near({0, 0.1, 0.2, 0.3, 0.2, 0.1, 0, 0.1}));
    EXPECT_THAT(watch("'mode': 'loop', 'speed': -1", "t", 4), near({0, 0.2, 0.1, 0}));
    EXPECT_THAT(watch("'unit': 'beat'", "t", 3), near({0, 0.2, 0.3}));
    EXPECT_THAT(watch("'mode': 'loop', 'marks': [0, 0.15]", "t.mark", 7), near({1, 0, 1, 1, 0, 1, 1}));
    EXPECT_THAT(watch("'mode': 'bounce', 'marks': 0.15", "t.mark", 9), near({0, 0, 1, 0, 0, 1, 0, 0, 1}));
}

TEST(Timeline, TracksFollowTheirCurves) {
    Rehearsal show(
        R"('k': {'type': 'timeline.track', 'inputs': {'position': 1.25, 'times': [0, 1, 2, 4], 'values': [0, 10, 20, 21]}})");
    for (const auto& [curve, value] : {std::pair("linear", 12.5),
                                       {"smooth", 11.5625},
                                       {"step", 10},
                                       {"in", 10.625},
                                       {"out", 14.375},
                                       {"bezier", 14.0851}}) {
        show.put("k", "curve", fmt::format("'{}'", curve));
        EXPECT_NEAR(show.run().number("k"), value, 1e-4) << curve;
    }
    show.put("k", "curve", "'spline'");
    std::vector<double> values;
    for (int step = -10; step <= 410; ++step) {
        show.put("k", "position", fmt::format("{}", step / 100.0));
        values.push_back(show.run().number("k"));
    }
    EXPECT_TRUE(std::ranges::is_sorted(values)) << "it overshoots";
    EXPECT_NEAR(values[111] - values[109], 0.2, 0.01) << "it stops at a key";
    EXPECT_EQ(values.back(), 21);
    show.put("k", "times", "[0, 2, 1, 4]");
    EXPECT_THAT(show.run().errors(), ElementsAre(HasSubstr("must ascend")));
}

using Timelines = Performing;

TEST_F(Timelines, CommandsWriteKeysAndWorkTheTransport) {
    play(R"('t': {'type': 'timeline.play', 'inputs': {'play': false}},
            'k': {'type': 'timeline.track', 'inputs': {'position': @t}},
            'out': {'type': 'image.solid', 'inputs': {'color': @k}})");
    call("timeline_key", "'time': 4, 'value': [[0, 0, 1, 1]]");
    call("timeline_key", "'time': 0, 'value': [[1, 0, 0, 1]]");
    call("timeline_key", "'time': 2, 'value': [[0, 1, 0, 1]], 'curve': 'step'");
    EXPECT_EQ(get("/nodes/k/inputs/curve"), Json::array({"linear", "step", "linear"}));
    call("timeline_control", "'seek': 3.8, 'play': true");
    step(2);
    EXPECT_EQ(color(), green);
    step();
    EXPECT_EQ(color(), blue);
    call("timeline_control", "'seek': 2, 'play': false");
    call("timeline_key", "'time': 2, 'remove': true");
    step(5);
    EXPECT_EQ(pin("k"), Json::array({0.5, 0, 0.5, 1}));
    EXPECT_THAT(refusal("timeline_key", "'time': 1"), HasSubstr("needs a \"value\""));
    EXPECT_THAT(refusal("timeline_key", "'time': 1, 'remove': true"), HasSubstr("no key"));
    EXPECT_THAT(refusal("timeline_key", "'time': 0, 'curve': 'wavy'"), HasSubstr("wavy"));
}

} // namespace
} // namespace ghost::test
