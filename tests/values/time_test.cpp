#include "cases.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

namespace ghost::test {
namespace {

TEST(Time, TheLfoGivesKnownValues) {
    check_runs({
        {"time.lfo", "'frequency': 2.5, 'low': -1", "", "", {0, 1, 0, -1, 0}},
        {"time.lfo", "'frequency': 2.5, 'shape': 'triangle'", "", "", {0, 0.5, 1, 0.5, 0}},
        {"time.lfo", "'frequency': 2.5, 'shape': 'ramp_down', 'phase': 0.25", "", "", {0.75, 0.5, 0.25, 1}},
        {"time.lfo", "'frequency': 2.5, 'shape': 'square', 'width': 0.25", "", "", {1, 0, 0, 0, 1}},
        {"time.lfo", "'shape': 'saw', 'per': 'beat'", "", "", {0, 0.2, 0.4, 0.6, 0.8, 0}},
        {"time.lfo", "'shape': 'saw', 'frequency': @a", "1, 1, 3, 3, 0, 0", "", {0, 0.1, 0.2, 0.5, 0.8, 0.8}},
        {"time.lfo", "'shape': 'saw', 'frequency': @a, 'locked': true", "1, 1, 3, 3", "", {0, 0.1, 0.6, 0.9}},
        {"time.lfo", "'shape': 'saw', 'per': @a", "0, 0, 1, 1", "", {0, 0.1, 0.2, 0.4}},
        {"time.lfo", "'shape': 'saw', 'reset': @a", "0, 0, 1, 0", "", {0, 0.1, 0, 0.1}},
        {"time.lfo", "'shape': 'saw', 'reset': @a, 'locked': true", "0, 0, 1, 0", "", {0, 0.1, 0, 0.1}},
    });
}

TEST(Time, TheLfoWandersBetweenItsRandomValues) {
    Rig rig(show_of("time.lfo", "'shape': ['random', 'wander'], 'frequency': 30"));
    const auto first = rig.step().numbers("n");
    const auto midway = rig.step().numbers("n");
    const auto second = rig.step().numbers("n");
    EXPECT_NE(first[0], second[0]);
    EXPECT_EQ(midway[0], first[0]);
    EXPECT_NEAR(midway[1], (first[0] + second[0]) / 2, 1e-12);
}

TEST(Time, OscillatorsLandInPhaseFromAnyStart) {
    for (const auto& [seconds, fires] : {std::pair{1000.25, 0}, {1000.5, 1}}) {
        Rig rig(show_of("time.lfo", "'shape': 'saw'", "'tick': {'type': 'time.metronome'}"));
        rig.evaluator().advance({0, seconds, 1.0 / 60, seconds * 2, 120});
        EXPECT_EQ(rig.redraw().number("n"), seconds - 1000);
        EXPECT_EQ(rig.number("tick"), fires);
    }
}

TEST(Time, TheMetronomeAndTimerGiveKnownValues) {
    check_runs({
        {"time.metronome", "", "", "", {1, 0, 0, 0, 0, 1, 0}},
        {"time.metronome:count", "'per': 'second', 'frequency': 5", "", "", {0, 0, 1, 1, 2}},
        {"time.metronome", "'phase': 0.6", "", "", {0, 0, 1, 0, 0, 0, 0, 1}},
        {"time.metronome", "'frequency': @a", "1, 1, 1, 2.5, 2.5", "", {1, 0, 0, 0, 1}},
        {"time.metronome", "'frequency': @a, 'locked': false", "1, 2, 2, 2, 2", "", {1, 0, 0, 1, 0}},
        {"time.metronome", "'reset': @a", "0, 0, 1, 0, 0, 0, 0, 0", "", {1, 0, 1, 0, 0, 0, 0, 1}},
        {"time.timer",
         "'start': @a, 'duration': 0.2, 'reset': @b",
         "0, 1, 0, 0, 0, 0",
         "0, 0, 0, 0, 0, 1",
         {0, 0, 0.5, 1, 1, 0}},
        {"time.timer:done", "'start': @a, 'duration': 0.2", "1, 0, 0, 0, 0", "", {0, 0, 1, 0, 0}},
        {"time.timer:running", "'start': @a, 'duration': 0.2", "1, 0, 0, 0", "", {1, 1, 0, 0}},
        {"time.timer:seconds", "'start': @a, 'duration': 0.25", "1, 0, 0, 0", "", {0, 0.1, 0.2, 0.25}},
        {"time.timer", "'start': @a, 'duration': 0", "0, 1, 0", "", {0, 1, 1}},
    });
}

TEST(Motion, GivesKnownValues) {
    check_runs({
        {"motion.damper", "'x': @a, 'time': 0.1", "5, 6, 6", "", {5, 5.9, 5.99}},
        {"motion.damper", "'x': @a, 'time': 0", "5, 6", "", {5, 6}},
        {"motion.follow", "'x': @a, 'rise': 0, 'fall': 0.1", "0, 1, 0, 0", "", {0, 1, 0.1, 0.01}},
        {"motion.slew", "'x': @a, 'speed': 4", "0, 1, 1, 1, 0", "", {0, 0.4, 0.8, 1, 0.6}},
        {"motion.spring", "'x': @a, 'frequency': 2.5, 'damping': 0", "0, 1, 1, 1, 1", "", {0, 1, 2, 1, 0}},
        {"motion.spring",
         "'x': @a, 'frequency': 5, 'damping': 1",
         "1, 0",
         "",
         {1, (1 + std::numbers::pi) * std::exp(-std::numbers::pi)}},
        {"motion.integrate", "'rate': @a, 'start': 5, 'reset': @b", "1, 2, 0, 1", "0, 0, 0, 1", {5.1, 5.3, 5.3, 5}},
        {"motion.speed", "'x': @a", "5, 6, 7, 7, 7", "", {0, 10, 10, 0, 0}},
    });
}

constexpr std::array<std::pair<const char*, const char*>, 6> followers{{{"motion.damper", ""},
                                                                        {"motion.follow", ""},
                                                                        {"motion.slew", ""},
                                                                        {"motion.spring", ""},
                                                                        {"motion.spring", "'damping': 1"},
                                                                        {"motion.spring", "'damping': 1.5"}}};

TEST(Motion, IsTheSameAtAnyFrameRate) {
    for (const auto& [type, inputs] : followers) {
        const auto after_half_a_second = [show = show_of(type, inputs)](int fps) {
            Rig rig(show, fps);
            rig.step().set("n", "x", "-3");
            return rig.step(fps / 2).number("n");
        };
        EXPECT_NE(after_half_a_second(2), -3);
        EXPECT_NEAR(after_half_a_second(2), after_half_a_second(240), 1e-12) << type << inputs;
    }
}

TEST(Motion, WaitsOutANanAndThenSettlesExactly) {
    for (const auto& [type, inputs] : followers) {
        Rig rig(show_of(type, inputs));
        rig.step().set("n", "x", R"({"from": "nan"})");
        EXPECT_EQ(rig.step(3).number("n"), 0);
        rig.set("n", "x", "-0.7");
        EXPECT_GT(rig.step().number("n"), -0.7);
        EXPECT_EQ(rig.step(600).number("n"), -0.7) << type << inputs;
    }
}

TEST(Envelope, GivesKnownValues) {
    check_runs({
        {"envelope.adsr",
         "'gate': @a, 'attack': 0.2, 'decay': 0.2, 'sustain': 0.5, 'release': 0.2, 'curve': 1",
         "0, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0",
         "",
         {0, 0, 0.5, 1, 0.75, 0.5, 0.5, 0.5, 0.25, 0, 0}},
        {"envelope.adsr",
         "'gate': @a, 'attack': 0.2, 'release': 0.2, 'curve': 1",
         "1, 0, 1, 1",
         "",
         {0, 0.5, 0.25, 0.625}},
        {"envelope.attack_decay", "'trigger': @a, 'decay': 0.2", "0, 1, 0, 0, 0", "", {0, 1, 0.25, 0, 0}},
        {"envelope.attack_decay", "'trigger': @a, 'decay': 0", "0, 1, 0, 0", "", {0, 1, 0, 0}},
        {"envelope.attack_decay",
         "'trigger': @a, 'attack': 0.05, 'hold': 0.1, 'decay': 0.2, 'curve': 1",
         "1, 0, 0, 0, 0",
         "",
         {0, 1, 0.75, 0.25, 0}},
    });
}

TEST(Sequence, GivesKnownValues) {
    constexpr std::string_view pulses = "1, 0";
    check_runs({
        {"sequence.counter", "'up': @a, 'down': @b", "1, 0, 0, 0", "0, 1", {1, 0, 0, -1}},
        {"sequence.counter", "'up': @a, 'reset': @b", pulses, "0, 0, 0, 1", {1, 1, 2, 0}},
        {"sequence.counter", "'down': @a, 'length': 3", pulses, "", {2, 2, 1, 1, 0, 0, 2}},
        {"sequence.counter", "'up': @a, 'length': 3, 'ends': 'stop'", pulses, "", {1, 1, 2, 2, 2}},
        {"sequence.counter", "'up': @a, 'length': 3, 'ends': 'bounce'", pulses, "", {1, 1, 2, 2, 1, 1, 0, 0, 1}},
        {"sequence.counter:carry", "'up': @a, 'length': 2", pulses, "", {0, 0, 1, 0, 0, 0, 1}},
        {"sequence.steps", "'steps': [7, 8], 'next': @a", "0, 1", "", {7, 7, 7, 8, 8, 7}},
        {"sequence.steps:index",
         "'steps': [7, 8, 9], 'next': @a, 'reset': @b",
         pulses,
         "0, 0, 0, 0, 1, 0, 0",
         {0, 0, 1, 1, 0, 0, 1}},
        {"sequence.sample_hold", "'x': @a, 'trigger': @b", "1, 2, 3, 4", "0, 0, 1, 0", {1, 1, 3, 3}},
    });
}

} // namespace
} // namespace ghost::test
