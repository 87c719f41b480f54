#include "clock/beat_followers.hpp"
#include "clock/mtc.hpp"
#include "desk.hpp"

#include <gmock/gmock.h>

#include <deque>
#include <random>

namespace ghost::test {
namespace {

using Bytes = std::vector<std::uint8_t>;

/// A desk with a MIDI cable, down which messages are queued ahead.
struct Cable : Desk {
    explicit Cable(std::string_view clock) : Desk(clock) {
        feed = [this](double time) {
            for (; !queued.empty() && queued.front().first <= time; queued.pop_front()) {
                const auto& [sent, bytes] = queued.front();
                if (clock::MtcFollower::takes(bytes)) {
                    mtc.hear(bytes, sent, stated_rate());
                } else if (clock::BeatClockFollower::takes(bytes)) {
                    beats.hear(bytes, sent, 4);
                }
            }
            leads.mtc = mtc.lead();
            leads.midi = beats.lead();
        };
    }

    /// `after` is the wait before the next.
    void send(const Bytes& bytes, double after = 0) {
        next = std::max(next, now);
        queued.emplace_back(period == 0 ? next : period * std::ceil(next / period), bytes);
        next += after;
    }
    void roll(const Timecode& from, TimecodeRate rate, int frames, int direction = 1) {
        const std::int64_t first = 4 * frame_number(from, rate);
        for (int quarter = 0; quarter < 4 * frames; ++quarter) {
            const auto bytes = cli::bench::quarter_frame(first + (std::int64_t{direction} * quarter), rate, first);
            send({bytes[0], bytes[1]}, 0.25 / frames_per_second(rate));
        }
    }
    void tick(int ticks, double tempo) {
        for (; ticks > 0; --ticks) {
            send({0xf8}, 2.5 / tempo);
        }
    }

    std::deque<std::pair<double, Bytes>> queued;
    double next = 0;
    double period = 0; ///< Messages come in bunches this far apart, as from JACK.
    clock::MtcFollower mtc;
    clock::BeatClockFollower beats;
};

constexpr std::string_view with_mtc = R"({"mtc": {}})";
constexpr std::string_view with_midi = R"({"midi": {}})";

TEST(Mtc, TheTwoFrameDelayIsMadeGoodAndRolloversAreSteady) {
    for (const TimecodeRate rate : {fps_24, fps_25, fps_29_97_drop, fps_30}) {
        for (const Timecode& first : {Timecode{0, 0, 59}, Timecode{0, 59, 59, 1}, Timecode{23, 59, 59}}) {
            Cable cable(with_mtc);
            cable.roll(first, rate, 90);
            cable.play(0.2);
            for (int frame = 13; frame < 150; ++frame) {
                cable.play(1.0 / 60);
                ASSERT_NEAR(cable.frame().seconds, seconds_of(first, rate) + (frame / 60.0), 1e-6) << first.text();
            }
            EXPECT_EQ(cable.frame().timecode_rate, rate);
            EXPECT_EQ(cable.frame().locates, 1);
        }
    }
}

TEST(Mtc, ASenderThatRollsOverInTheMiddleOfALabelIsNotBelieved) {
    Cable cable(with_mtc);
    const std::int64_t first = 4 * frame_number({0, 59, 58, 1}, fps_30);
    for (std::int64_t quarter = first; quarter < first + 480; ++quarter) {
        const std::int64_t stale = (quarter - first) % 8 < 4 ? 0 : 4; // The later pieces are of the next frame's label.
        const auto bytes = cli::bench::quarter_frame(quarter + stale, fps_30, first + stale);
        cable.send({bytes[0], bytes[1]}, 1.0 / 120);
    }
    cable.play(3.9);
    EXPECT_EQ(cable.label(), "01:00:01:28");
    EXPECT_EQ(cable.frame().locates, 1);
}

TEST(Mtc, AFullFrameParksAndQuarterFramesRunFromThere) {
    Cable cable(with_mtc);
    cable.roll({2}, fps_25, 25);
    cable.send(cli::bench::full_frame({1, 2, 3, 4}, fps_25));
    cable.play(1.05);
    EXPECT_EQ(cable.label(), "01:02:03:04");
    cable.play(5);
    EXPECT_EQ(cable.frame().source, Source::mtc);
    EXPECT_EQ(cable.frame().seconds, 3723.16);

    cable.restart();
    cable.mtc = {};
    cable.play(5);
    EXPECT_EQ(cable.frame().seconds, 3723.16) << "a new engine stays parked";

    cable.send(cli::bench::full_frame({1, 2, 3, 4}, fps_25));
    cable.roll({1, 2, 3, 4}, fps_25, 24);
    cable.send(cli::bench::full_frame({1, 2, 4, 3}, fps_25)); // Only a reminder.
    cable.roll({1, 2, 4, 3}, fps_25, 24);
    cable.send(cli::bench::full_frame({1, 2, 5, 2}, fps_25));
    cable.play(1.5);
    EXPECT_NEAR(cable.frame().seconds, 3724.66, 1e-6);
    EXPECT_EQ(cable.frame().locates, 2);
    cable.play(2);
    EXPECT_EQ(cable.label(), "01:02:05:02");
}

TEST(Mtc, AJumpIsFollowedAndDamageIsNot) {
    Cable cable(with_mtc);
    cable.roll({1}, fps_30, 60);
    cable.queued[100].second[1] ^= 1;
    cable.queued.erase(cable.queued.begin() + 150);
    cable.roll({0, 5}, fps_30, 30);
    cable.play(2);
    EXPECT_NEAR(cable.frame().seconds, 3602, 1e-6);
    EXPECT_EQ(cable.frame().locates, 1);
    cable.play(0.15);
    EXPECT_NEAR(cable.frame().seconds, 300.15, 1e-6);
}

TEST(Mtc, InReverseTheBeatWaitsAndThenLocates) {
    Cable cable(with_mtc);
    cable.roll({0, 1, 1}, fps_25, 50, -1);
    cable.roll({0, 0, 59}, fps_25, 50);
    cable.play(1.5);
    EXPECT_NEAR(cable.frame().seconds, 59.5, 1e-6);
    EXPECT_EQ(cable.frame().beat_delta, 0);
    cable.play(1.5);
    EXPECT_NEAR(cable.frame().seconds, 60, 1e-6);
    EXPECT_NEAR(cable.frame().beat, 120, 1e-6);
    EXPECT_GE(cable.least_step, 0);
}

TEST(Mtc, AStatedRateTellsPullDownAndBunchesAreSmoothed) {
    Cable cable(R"({"mtc": {"rate": 29.97}})");
    cable.period = 1024 / 48000.0;
    cable.roll({1}, fps_29_97, 600);
    cable.play(5);
    cable.worst_advance = 0;
    cable.play(14);
    EXPECT_NEAR(cable.frame().seconds, 3603.6 + 19 - (cable.period / 2), 1e-3);
    EXPECT_LT(cable.worst_advance, 0.01);
    EXPECT_EQ(cable.frame().locates, 1);
}

TEST(BeatClock, StartStopContinueAndSongPositionMoveTheBeat) {
    Cable cable(with_midi);
    cable.tick(60, 150); // Free running, for a second.
    cable.send({0xfa});
    cable.tick(120, 150);
    cable.send({0xfc});
    cable.tick(60, 150);
    cable.send({0xfb});
    cable.tick(60, 150);
    cable.play(0.9);
    EXPECT_EQ(cable.frame().source, Source::midi);
    EXPECT_NEAR(cable.frame().tempo, 150, 1e-3);
    EXPECT_EQ(cable.frame().locates, 0);
    cable.play(1.1);
    EXPECT_NEAR(cable.frame().beat, 2.5, 1e-4);
    cable.play(1.9);
    EXPECT_NEAR(cable.frame().beat, 5, 0.05);
    EXPECT_EQ(cable.frame().beat_delta, 0);
    cable.play(1.1);
    EXPECT_NEAR(cable.frame().beat, 7.5, 1e-4);

    cable.send({0xfc});
    cable.send({0xf2, 0, 1}); // 128 sixteenths.
    cable.play(3);
    EXPECT_EQ(cable.frame().beat, 32);
    cable.send({0xfb});
    cable.tick(120, 150);
    cable.play(1);
    EXPECT_NEAR(cable.frame().beat, 34.5, 1e-4);
    EXPECT_NEAR(cable.frame().seconds, 9 - (1.0 / 60), 1e-9) << "only timecode moves the position";
}

TEST(BeatClock, ANewTempoIsFollowedInPhase) {
    for (const double tempo : {121.0, 128.0, 180.0, 60.0}) {
        Cable cable(with_midi);
        cable.send({0xfa});
        cable.tick(24 * 20, 120);
        cable.tick(24 * 40, tempo);
        cable.play(20);
        EXPECT_NEAR(cable.frame().tempo, tempo, 0.05);
        EXPECT_NEAR(cable.frame().beat, 20 + (tempo / 6), 0.002) << tempo;
        EXPECT_EQ(cable.frame().locates, 1);
    }
}

TEST(Midi, NoMessagesMakeTheClockAnythingButANumberThatOnlyLocatesMoveBack) {
    std::mt19937 random(11); // NOLINT(bugprone-random-generator-seed): so that it repeats
    const auto data = [&] { return static_cast<std::uint8_t>(random() % 128); };
    for (const char* clock : {R"({"mtc": {}, "midi": {}})", R"({"mtc": {}, "midi": {}, "beat": "midi"})"}) {
        Cable cable(clock);
        for (int turn = 0; turn < 4000; ++turn) {
            const std::array<Bytes, 6> odd{{{0xfa},
                                            {0xfb},
                                            {0xfc},
                                            {0xf2, data(), data()},
                                            {0xf1, data()},
                                            {0xf0, 0x7f, 0, 1, 1, data(), data(), data(), data(), 0xf7}}};
            cable.period = random() % 4 == 0 ? 0.1 : 0;
            cable.send(odd[random() % odd.size()], random() % 8 == 0 ? 0.4 : 0);
            cable.tick(data() % 16, 30 + (8 * data()));
            cable.roll({data() % 24, data() % 60, 1}, fps_25, data() % 7, random() % 3 == 0 ? -1 : 1);
            cable.play(std::max(cable.next - cable.now, 0.02));
            ASSERT_TRUE(std::isfinite(cable.frame().beat + cable.frame().seconds));
            ASSERT_TRUE(cable.frame().tempo > 0 && cable.frame().tempo < 1e4) << cable.frame().tempo;
            ASSERT_GE(cable.frame().beat_delta, 0);
        }
        EXPECT_GE(cable.least_step, 0);
    }
}

} // namespace
} // namespace ghost::test
