#include "clock/ltc.hpp"
#include "desk.hpp"

#include <gmock/gmock.h>

#include <numbers>
#include <random>

namespace ghost::test {
namespace {

/// A desk that hears a signal as it plays.
struct Tape : Desk {
    explicit Tape(std::vector<float> signal, std::string_view clock = R"({"ltc": {}})")
        : Desk(clock), samples(std::move(signal)), follower(clock::LtcRuns(stated_rate())) {
        feed = [this, start = now](double time) {
            const std::size_t count = std::min<std::size_t>(800, samples.size() - heard);
            for (const clock::LtcFrame& frame : decoder.decode(std::span(samples).subspan(heard, count))) {
                follower.hear(frame, start + frame.end, time);
            }
            heard += count;
            leads.ltc = follower.lead();
        };
    }

    std::vector<float> samples;
    std::size_t heard = 0;
    clock::LtcDecoder decoder{48000};
    clock::LtcFollower follower;
};

std::optional<double> seconds_in(const clock::LtcPassage& passage, double time) {
    return passage.read(time, 0.25).transform([](const clock::Reading& reading) { return reading.value; });
}

auto near(double seconds) { return testing::Optional(testing::DoubleNear(seconds, 1e-4)); }

TEST(Ltc, EveryRateIsDetectedLiveAndInAFileOfAnySampleRate) {
    for (const TimecodeRate rate : {fps_23_976, fps_24, fps_25, fps_29_97, fps_29_97_drop, fps_30}) {
        SCOPED_TRACE(timecode_rate_names[std::to_underlying(rate)]);
        const Timecode first{1, 0, 59, 3};
        Tape tape(LtcSignal(rate, first).play(75).samples);
        tape.play(0.4);
        EXPECT_EQ(tape.frame().timecode_rate, rate);
        tape.play(1.6);
        EXPECT_NEAR(tape.frame().seconds, seconds_of(first, rate) + 2, 1e-4);
        EXPECT_EQ(tape.frame().locates, 1);
        for (const double sample_rate : {22050.0, 44100.0, 96000.0}) {
            const clock::LtcPassage passage(LtcSignal(rate, first, sample_rate).play(45).samples, sample_rate, 0,
                                            clock::LtcRuns(none));
            EXPECT_EQ(passage.format(), rate) << sample_rate;
            EXPECT_THAT(seconds_in(passage, 0), near(seconds_of(first, rate)));
            EXPECT_THAT(seconds_in(passage, 1.49), near(seconds_of(first, rate) + 1.49));
        }
    }
}

TEST(Ltc, APoorSignalIsFollowed) {
    struct Case {
        const char* name;
        double gain;
        double noise = 0; ///< These three are shares of the signal.
        double hum = 0;
        double bias = 0;
    };
    for (const Case& poor : {Case{"inverted", -1}, Case{"at -60 dB", 0.0014}, Case{"hiss 6 dB below", 0.3, 0.5},
                             Case{"hum as loud", 0.3, 0, 1}, Case{"all of them", -0.003, 0.25, 0.5, 2}}) {
        std::mt19937 random(3); // NOLINT(bugprone-random-generator-seed): so that it repeats
        std::normal_distribution<double> hiss;
        std::vector<float> samples = LtcSignal(fps_29_97, {10}).mute(15).play(120).samples;
        for (double time = 0; float& sample : samples) {
            const double hum = poor.hum * std::sin(2 * std::numbers::pi * 50 * (time += 1 / 48000.0));
            sample = static_cast<float>(poor.gain * (sample + (0.7 * ((poor.noise * hiss(random)) + hum + poor.bias))));
        }
        Tape tape(samples);
        tape.play(0.5);
        EXPECT_EQ(tape.frame().source, Source::system) << poor.name;
        tape.play(3.5);
        EXPECT_NEAR(tape.frame().seconds, 36036 + 4, 2e-4) << poor.name;
        EXPECT_EQ(tape.frame().locates, 1) << poor.name;
    }
}

TEST(Ltc, NoiseAloneIsNoTimecode) {
    std::mt19937 random(5); // NOLINT(bugprone-random-generator-seed): so that it repeats
    std::vector<float> samples(480'000);
    std::ranges::generate(samples,
                          [&] { return random() % 9973 == 0 ? NAN : static_cast<float>(random() % 201) / 100 - 1; });
    EXPECT_EQ(clock::LtcPassage(samples, 48000, 0, clock::LtcRuns(fps_25)).format(), none);
    Tape tape(samples, R"({"ltc": {"rate": 25}})");
    tape.play(10);
    EXPECT_EQ(tape.frame().timecode_rate, none);
}

TEST(Ltc, AnySpeedIsFoundInEitherDirection) {
    for (const double speed : {0.3, 0.5, 0.96, 1.04, 1.2, 2.0, 3.0, -0.5, -1.0, -2.0}) {
        const std::vector<float> samples =
            LtcSignal(fps_25, {0, 10}).play(static_cast<int>(std::abs(speed) * 25 * 7), speed).samples;
        const double expected = 600 + (speed < 0 ? 0.04 : 0) + (6 * speed);
        Tape tape(samples);
        tape.play(6);
        EXPECT_NEAR(tape.frame().seconds, expected, 1e-3) << speed;
        EXPECT_NEAR(tape.timeline.sync().speed, speed, 1e-3);
        EXPECT_GE(tape.least_step, 0) << "only a locate moves the beat back";
        EXPECT_THAT(seconds_in({samples, 48000, 0, clock::LtcRuns(none)}, 6),
                    testing::Optional(testing::DoubleNear(expected, 1e-3)))
            << speed;
    }
}

TEST(Ltc, VarispeedIsNoLocateAndDoesNotChangeTheRate) {
    LtcSignal signal(fps_30, {2});
    signal.play(60);
    for (int frame = 0; frame < 120; ++frame) { // Down through the speed of 29.97, then suddenly up.
        signal.play(1, 1 - (frame * 0.0005));
    }
    signal.play(90, 1.1);
    const double length = static_cast<double>(signal.samples.size()) / 48000;
    Tape tape(signal.play(30, 1.1).samples);
    tape.play(length);
    EXPECT_NEAR(tape.frame().seconds, 7209 + (1.1 * (tape.now - 100 - length)), 1e-3);
    EXPECT_EQ(tape.frame().locates, 1);
    EXPECT_EQ(tape.frame().timecode_rate, fps_30);
}

TEST(Ltc, ALocateIsFollowedAtOnceAndACorruptFrameIsNot) {
    LtcSignal signal(fps_25, {1});
    signal.play(50)
        .jump({7, 0, 2})
        .play(1)
        .jump({1, 0, 2, 1})
        .play(49)
        .jump({1, 0, 3, 22})
        .play(25)
        .jump({0, 30})
        .play(25);
    const clock::LtcPassage passage(signal.samples, 48000, 0, clock::LtcRuns(none));
    EXPECT_THAT(seconds_in(passage, 2.02), near(3602.02));
    EXPECT_THAT(seconds_in(passage, 4), near(3603.88));
    EXPECT_THAT(seconds_in(passage, 5.01), near(1800.01));

    Tape tape(signal.samples);
    tape.play(4);
    EXPECT_EQ(tape.frame().locates, 1);
    EXPECT_LT(tape.worst_advance, 0.01);
    tape.play(0.1); // Three frames back, which two frames have by now confirmed.
    EXPECT_NEAR(tape.frame().seconds, 3603.98, 1e-3);
    tape.play(1);
    EXPECT_NEAR(tape.frame().beat, 3600.2, 2e-3);
    EXPECT_EQ(tape.frame().locates, 3);
}

TEST(Ltc, ADropoutFreewheelsAndTheReturnMakesNoJump) {
    const std::vector<float> samples = LtcSignal(fps_24, {1}).play(48).mute(48).play(48).samples;
    Tape tape(samples);
    tape.play(3.5);
    EXPECT_EQ(tape.frame().source, Source::system);
    EXPECT_NEAR(tape.frame().seconds, 3603.5, 1e-3);
    tape.play(1);
    EXPECT_EQ(tape.frame().source, Source::ltc);
    EXPECT_EQ(tape.frame().locates, 1);
    EXPECT_EQ(seconds_in({samples, 48000, 0, clock::LtcRuns(none)}, 2.1), std::nullopt);
}

TEST(Ltc, ThePositionRunsOnThroughMidnight) {
    Tape tape(LtcSignal(fps_29_97_drop, {23, 59, 58}).play(150).samples, R"({"ltc": {"offset": "23:59:00;02"}})");
    tape.play(4);
    EXPECT_EQ(tape.label(), "00:00:01;29");
    EXPECT_NEAR(tape.frame().seconds, (1738 * 1.001 / 30) + 4, 1e-4);
    EXPECT_EQ(tape.frame().locates, 1);

    Tape late(LtcSignal(fps_25, {0, 10}).play(50).samples, R"({"ltc": {"offset": "23:00:00:00"}})");
    late.play(1);
    EXPECT_NEAR(late.frame().seconds, 4201, 1e-4);
}

TEST(Ltc, AStatedRateHoldsWhereTheSpeedSaysOtherwise) {
    Tape tape(LtcSignal(fps_30, {1}).play(60).samples, R"({"ltc": {"rate": 29.97}})");
    tape.play(1);
    EXPECT_NEAR(tape.frame().seconds, 3603.6 + 1.001, 1e-4);
}

} // namespace
} // namespace ghost::test
