#include "cli/bench/clock_trial.hpp"
#include "clock/beat_followers.hpp"
#include "desk.hpp"
#include "support/allocations.hpp"

#include <gmock/gmock.h>

namespace ghost::test {
namespace {

using enum Source;

class SixHours : public testing::TestWithParam<std::vector<Source>> {};

TEST_P(SixHours, ThePhaseStaysWithinAMillisecondAndNoHandoverShows) {
    const auto result = cli::bench::ClockTrial{.sources = GetParam(), .seed = 7}.run();
    EXPECT_EQ(result.frames, 6 * 3600 * 60);
    EXPECT_LT(result.locked_error_ms, 1);
    EXPECT_LT(result.settled_error_ms, 1);
    EXPECT_GT(result.locked_share, 0.8);
    EXPECT_LT(result.worst_advance, 0.05);
    EXPECT_EQ(result.jumps, 0);
    EXPECT_GE(result.handovers, GetParam()[0] == tap ? 0 : 2 * 359); // A tapped tempo outlasts a pause in the taps.
}

INSTANTIATE_TEST_SUITE_P(Sources, SixHours,
                         testing::Values(std::vector{ltc}, std::vector{mtc}, std::vector{link}, std::vector{midi},
                                         std::vector{tap}, std::vector{link, tap},
                                         std::vector{ltc, mtc, link, midi, tap}),
                         [](const auto& sources) {
                             return std::string(name_of(sources.param[0])) + std::to_string(sources.param.size());
                         });

/// A desk with sources that are switched on and off.
struct Booth : Desk {
    explicit Booth(std::string_view clock) : Desk(clock) {
        feed = [this](double time) {
            if (timecode_at) {
                leads.ltc.follow({*timecode_at + time, time, time, fps_25, 1, std::exchange(spliced, false)});
            }
            if (link_tempo != 0) {
                follower.hear(link_beat(), link_tempo, settings.clock->quantum, time);
                leads.link = follower.lead();
            }
        };
    }

    void roll(double seconds) {
        timecode_at = seconds - now;
        spliced = true;
    }
    double link_beat() const { return 0.7 + (now * link_tempo / 60); }
    double link_phase_error() const { return std::remainder(frame().beat - link_beat(), 4); }
    void tap(int taps, double interval) {
        for (; taps > 0; --taps, play(interval)) {
            timeline.tap(now);
        }
    }

    std::optional<double> timecode_at;
    bool spliced = false;
    double link_tempo = 0;
    clock::LinkFollower follower;
};

TEST(Timeline, WithNoSourceFrameKIsExactlyAtKOverFps) {
    Desk desk(R"({"tempo": 93, "ltc": {}, "mtc": {}, "link": true})");
    const std::uint64_t before = allocations();
    for (int frame = 0; frame < 1000; ++frame) {
        desk.play(1.0 / 60);
        ASSERT_EQ(desk.frame().seconds, frame / 60.0);
        ASSERT_EQ(desk.frame().beat, frame / 60.0 * (93.0 / 60));
        ASSERT_NEAR(desk.frame().beat_delta, 93.0 / 3600, 1e-12);
    }
    EXPECT_EQ(allocations(), before);
    EXPECT_EQ(desk.frame().source, system);
}

TEST(Timeline, TheBestSourceAliveLeadsAndTheNextTakesOverWithoutAJump) {
    Booth booth(R"({"ltc": {}, "link": true})");
    booth.tap(4, 0.5);
    EXPECT_EQ(booth.frame().source, tap);
    booth.link_tempo = 126;
    booth.play(30);
    EXPECT_EQ(booth.frame().source, link);
    EXPECT_NEAR(booth.link_phase_error(), 0, 1e-6);
    EXPECT_EQ(booth.frame().locates, 0);

    booth.roll(3600);
    booth.play(1);
    EXPECT_EQ(booth.frame().source, ltc);
    EXPECT_NEAR(booth.frame().beat, 7202, 1e-6);
    const auto rolling = std::exchange(booth.timecode_at, std::nullopt);
    booth.play(5);
    EXPECT_EQ(booth.frame().source, link);
    EXPECT_NEAR(booth.frame().seconds, 3606, 1e-6);
    booth.timecode_at = rolling;
    booth.play(20);
    EXPECT_NEAR(booth.frame().beat, 7252, 1e-6);

    booth.timecode_at.reset();
    booth.link_tempo = 0;
    booth.play(1);
    EXPECT_EQ(booth.frame().source, tap);
    EXPECT_EQ(booth.frame().locates, 1);
    EXPECT_LT(booth.worst_advance, 0.05);
}

TEST(Timeline, ALostLinkLeavesItsTempoUntilTheShowsIsEdited) {
    Booth booth(R"({"link": true})");
    booth.link_tempo = 140;
    booth.play(1);
    EXPECT_NEAR(booth.link_phase_error(), 0, 1e-6) << "a first frame is in phase";
    booth.link_tempo = 0;
    booth.play(1);
    EXPECT_EQ(booth.frame().source, system);
    EXPECT_DOUBLE_EQ(booth.frame().tempo, 140);
    booth.edit(R"({"link": true, "tempo": 100})");
    booth.play(1);
    EXPECT_EQ(booth.frame().tempo, 100);
    EXPECT_LT(booth.worst_advance, 0.001);
}

TEST(Timeline, APinnedBeatIgnoresTheTimecodesLocates) {
    Booth booth(R"({"ltc": {"offset": "01:00:00:00"}, "link": true, "beat": "link"})");
    booth.link_tempo = 90;
    booth.roll(3700);
    booth.play(1);
    booth.roll(3650);
    booth.play(1);
    EXPECT_NEAR(booth.frame().seconds, 51, 1e-6);
    EXPECT_EQ(booth.label(), "01:00:51:00");
    EXPECT_EQ(booth.frame().source, ltc);
    EXPECT_EQ(booth.timeline.sync().beat_source, link);
    EXPECT_NEAR(booth.link_phase_error(), 0, 1e-6);
    EXPECT_LT(booth.frame().beat, 8);
}

TEST(Timeline, AHoldStandsStillFromTheStartAndAfterADropout) {
    Booth booth(R"({"ltc": {}, "dropout": "hold", "dropout_ms": 100})");
    booth.play(1);
    EXPECT_EQ(booth.frame().seconds, 0);
    booth.roll(10);
    booth.play(1);
    booth.timecode_at.reset();
    booth.play(2);
    EXPECT_NEAR(booth.frame().seconds, 11.1, 0.02);
    EXPECT_NEAR(booth.frame().beat, 22.2, 0.04);
    EXPECT_EQ(booth.frame().beat_delta, 0);
    EXPECT_EQ(booth.frame().delta, 1.0 / 60);
    booth.roll(11);
    booth.play(1);
    EXPECT_NEAR(booth.frame().seconds, 12, 1e-6);
    EXPECT_EQ(booth.least_step, 0);
}

TEST(Timeline, ItRunsAheadByTheOutputsLatency) {
    Booth booth(R"({"ltc": {}, "latency_ms": 80})");
    booth.roll(10);
    booth.play(1);
    EXPECT_NEAR(booth.frame().seconds, 11.08, 1e-6);
}

TEST(Timeline, ANewEngineCarriesOnUntilItHasFoundItsSourcesAgain) {
    Booth booth(R"({"ltc": {}, "link": true, "beat": "link", "dropout": "hold"})");
    booth.roll(500);
    booth.link_tempo = 133;
    booth.play(4);
    booth.restart();
    const auto feed = std::exchange(booth.feed, [](double) {});
    booth.play(1);
    EXPECT_EQ(booth.frame().source, ltc);
    EXPECT_EQ(booth.timeline.sync().beat_source, link);
    EXPECT_FALSE(booth.timeline.sync().locked);
    booth.feed = feed;
    booth.play(3);
    EXPECT_TRUE(booth.timeline.sync().locked);
    EXPECT_NEAR(booth.frame().seconds, 508, 1e-6);
    EXPECT_EQ(booth.frame().locates, 0);
    EXPECT_LT(booth.worst_advance, 0.001);
}

TEST(Timeline, StepsIgnoreLiveSourcesAndResumingGoesStraightToThem) {
    Booth booth(R"({"ltc": {}, "link": true, "beat": "link", "dropout": "hold"})");
    booth.roll(20);
    booth.link_tempo = 100;
    booth.play(1);
    const graph::Frame held = booth.frame();
    EXPECT_NEAR(booth.timeline.advance(1, {booth.settings.clock.get()}).seconds, held.seconds + (1.0 / 60), 1e-12);
    EXPECT_NEAR(booth.frame().beat, held.beat + (100.0 / 3600), 1e-12);
    booth.now += 1.9;
    booth.play(0.1);
    EXPECT_NEAR(booth.frame().seconds, 23, 1e-6);
    EXPECT_NEAR(booth.link_phase_error(), 0, 1e-6);
    EXPECT_GT(booth.frame().beat, held.beat);
    EXPECT_EQ(booth.frame().locates, 1);
}

TEST(Taps, GiveATempoAndAPhaseAndFollowANewTempo) {
    Booth booth("{}");
    booth.play(0.2);
    booth.tap(1, 0.6);
    EXPECT_EQ(booth.frame().source, system);
    const double second_tap = booth.now;
    booth.tap(3, 0.6);
    booth.timeline.tap(booth.now - 0.55); // A bounce.
    booth.play(10);
    EXPECT_NEAR(booth.frame().tempo, 100, 1e-6);
    EXPECT_NEAR(std::remainder(booth.frame().beat - ((booth.now - second_tap) / 0.6), 1), 0, 1e-6);

    for (const double interval : {0.55, 0.3, 0.6, 1.0}) { // Without a pause between them.
        booth.tap(6, interval);
        EXPECT_NEAR(booth.frame().tempo, 60 / interval, 0.5);
    }
    booth.timeline.forget_taps();
    booth.play(1);
    EXPECT_EQ(booth.frame().tempo, 120);
    EXPECT_EQ(booth.frame().locates, 0);
    EXPECT_LT(booth.worst_advance, 0.05);
}

TEST(Taps, AnUnsteadyHandIsAveraged) {
    clock::Taps taps;
    for (double beat = 0;
         const double slip : {0.02, -0.02, 0.01, 0.025, -0.015, 0.0, -0.025, 0.02, 0.0, -0.01, 0.02, -0.02}) {
        taps.tap(50 + (0.5 * beat++) + slip);
    }
    EXPECT_NEAR(taps.read(56).value_or(clock::Reading{}).rate * 60, 120, 0.5);
}

} // namespace
} // namespace ghost::test
