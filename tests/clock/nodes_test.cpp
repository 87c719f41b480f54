#include "desk.hpp"
#include "support/rig.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace ghost::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;

/// One node, "n", run on a timeline's frames.
struct Score {
    Score(std::string_view type, std::string_view inputs, std::string_view clock = R"({"tempo": 60})")
        : desk(clock), rig(fmt::format(R"({{"n": {{"type": "{}", "inputs": {{{}}}}}}})", type, inputs)) {
        EXPECT_THAT(rig.errors(), testing::IsEmpty());
    }

    /// Returns the frames, counted from this call, on which the pin was not 0.
    std::vector<int> run(int frames, std::string_view pin = "") {
        std::vector<int> fired;
        for (int frame = 0; frame < frames; ++frame) {
            rig.evaluator().advance(
                desk.timeline.advance(1, {.settings = desk.settings.clock.get(), .attends_timecode = held}));
            rig.evaluator().evaluate();
            rig.evaluator().hold();
            if (!pin.empty() && rig.number(pin) != 0) {
                fired.push_back(frame);
            }
        }
        return fired;
    }
    Score& at(double seconds) {
        desk.timeline.locate(seconds);
        return *this;
    }
    double number_at(double seconds, std::string_view pin = "n") {
        at(seconds).run(1);
        return rig.number(pin);
    }

    Desk desk;
    Rig rig;
    bool held = false;
};

TEST(TimeNodes, TheBeatHasItsBarAndItsSource) {
    Score score("time.beat", "", R"({"tempo": 60, "beats_per_bar": 3})");
    EXPECT_EQ(score.number_at(7.5, "n.bar"), 2);
    EXPECT_EQ(score.rig.number("n.beat_in_bar"), 1);
    EXPECT_EQ(score.rig.number("n.bar_phase"), 0.5);
    EXPECT_THAT(score.rig.strings("n.source"), ElementsAre("system"));
    EXPECT_EQ(score.number_at(-0.5, "n.beat_in_bar"), 2);

    Score clock("time.clock", "");
    EXPECT_THAT(clock.run(3, "n.located"), ElementsAre());
    EXPECT_THAT(clock.at(9).run(3, "n.located"), ElementsAre(0));
}

TEST(TimeNodes, TimecodeIsThePositionAtAChosenRateUntilAnyComesIn) {
    Score score("time.timecode", R"("rate": "29.97df")");
    EXPECT_EQ(score.number_at(3600, "n.hours"), 1);
    EXPECT_THAT(score.rig.strings("n"), ElementsAre("01:00:00;00"));
    EXPECT_EQ(score.rig.number("n.live"), 0);
}

TEST(TimeNodes, AMetronomeFiresAtALocateOnlyIfItLandsOnATick) {
    Score score("time.metronome", "", R"({"tempo": 60, "dropout": "hold"})");
    EXPECT_THAT(score.run(70, "n"), ElementsAre(0, 60));
    EXPECT_THAT(score.at(10.5).run(40, "n"), ElementsAre(30));
    EXPECT_THAT(score.at(3.03).run(2, "n"), ElementsAre(0));
    EXPECT_THAT(score.at(3.06).run(2, "n"), ElementsAre()) << "that tick has fired";
    score.held = true;
    EXPECT_THAT(score.run(100, "n"), ElementsAre());
    EXPECT_EQ(score.rig.number("n.count"), 3);
}

TEST(TimeNodes, WhatRunsInBeatsFollowsTheTempoAndWaitsThroughAHoldAndIgnoresALocate) {
    const std::vector<std::pair<std::string, std::string>> nodes{
        {"time.timer", R"("start": true, "duration": 4)"},
        {"envelope.adsr", R"("gate": true, "attack": 4)"},
        {"envelope.attack_decay", R"("trigger": true, "attack": 4)"},
        {"motion.integrate", R"("rate": 0.25, "reset": true)"},
    };
    for (const auto& [type, inputs] : nodes) {
        Score score(type, inputs + R"(, "unit": "beat")", R"({"tempo": 180, "dropout": "hold"})");
        score.run(1);
        score.rig.set("n",
                      type == "time.timer"
                          ? "start"
                          : (type == "motion.integrate" ? "reset" : (type == "envelope.adsr" ? "curve" : "trigger")),
                      "0");
        score.run(20);
        EXPECT_NEAR(score.rig.number("n"), 0.25, 1e-9) << type;
        score.held = true;
        score.run(20);
        score.held = false;
        score.at(500).run(20);
        EXPECT_NEAR(score.rig.number("n"), 0.5, 1e-9) << type;
    }
}

TEST(TimeNodes, AFollowerInBeatsAtTwiceTheTempoIsTwiceAsQuick) {
    for (const char* type : {"motion.damper", "motion.follow", "motion.slew", "motion.spring"}) {
        Score beats(type, R"("x": 0, "unit": "beat")", R"({"tempo": 120})");
        Score seconds(type, R"("x": 0)");
        for (const auto& [score, frames] : {std::pair(&beats, 3), std::pair(&seconds, 6)}) {
            score->run(1);
            score->rig.set("n", "x", "-1");
            score->run(frames);
        }
        EXPECT_NEAR(beats.rig.number("n"), seconds.rig.number("n"), 1e-9) << type;
        EXPECT_LT(beats.rig.number("n"), -0.05) << type;
    }
}

TEST(TimeNodes, APulseAndAnLfoAreInPhaseAfterALocate) {
    Score pulse("time.pulse", R"("length": 0.5, "curve": 1)");
    EXPECT_EQ(pulse.number_at(0), 1);
    EXPECT_EQ(pulse.number_at(77.25), 0.5);
    EXPECT_EQ(pulse.number_at(3.75), 0);
    Score lfo("time.lfo", R"("shape": "saw", "per": "beat", "frequency": 0.25)");
    lfo.run(5);
    EXPECT_EQ(lfo.number_at(41), 0.25);
}

TEST(TimeNodes, APatternKeepsItsPlaceAndSwings) {
    Score score("sequence.pattern", R"("steps": [5, 6, 7], "frequency": 2, "swing": 0.5)");
    EXPECT_THAT(score.run(121, "n.step"), ElementsAre(0, 45, 60, 105, 120));
    EXPECT_EQ(score.rig.number("n"), 6);
    EXPECT_THAT(score.at(100.375).run(1, "n.step"), ElementsAre());
    EXPECT_EQ(score.rig.number("n"), 7);
    EXPECT_EQ(score.rig.number("n.phase"), 0.5);
    score.rig.set("n", "ends", R"("stop")");
    EXPECT_THAT(score.at(0).run(200, "n.step"), ElementsAre(0, 45, 60));
}

TEST(TimeNodes, KeyframesMoveBetweenTheirValues) {
    Score score("time.keyframes", R"("times": [1, 5, 3, 7], "values": [10, 0, 20, 8], "unit": "beat",
                                     "curve": ["linear", "smooth", "step"], "loop": 10)");
    for (const auto& [time, value] : {std::pair(0.0, 10.0), {1.5, 12.5}, {4.9, 20}, {5.5, 1.25}, {9, 8}, {12, 15}}) {
        EXPECT_NEAR(score.number_at(time), value, 1e-12) << time;
    }
    Score places("time.keyframes", R"("times": [0, 2], "values": [[0, 1], [4, 3]])");
    places.at(1).run(1);
    EXPECT_THAT(places.rig.numbers("n"), ElementsAre(2, 2));
    Score words("time.keyframes", R"("times": [0, 2], "values": ["verse", "chorus"])");
    words.at(1.9).run(1);
    EXPECT_THAT(words.rig.strings("n"), ElementsAre("verse"));
}

TEST(TimeNodes, CuesFireWhenPlayedPastAndNotWhenSkipped) {
    Score score("time.cues", R"("times": [0, 0.5, 20, 30], "loop": 40)");
    EXPECT_THAT(score.run(60, "n"), ElementsAre(0, 30));
    EXPECT_THAT(score.at(29.5).run(1, "n"), ElementsAre());
    EXPECT_EQ(score.rig.number("n.index"), 2);
    EXPECT_THAT(score.rig.number("n.since"), DoubleNear(9.5, 1e-12));
    EXPECT_THAT(score.run(60, "n"), ElementsAre(29));
    EXPECT_THAT(score.at(20).run(2, "n"), ElementsAre(0));
    EXPECT_THAT(score.at(39.9).run(40, "n"), ElementsAre(6, 36));
}

} // namespace
} // namespace ghost::test
