#include "guard/preset_gate.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <deque>
#include <random>

namespace ghost::guard {
namespace {

using enum Step;
using testing::ElementsAre;
using testing::IsEmpty;

constexpr double budget = 10;

Load load(std::uint64_t node, double ms, std::initializer_list<std::pair<Step, float>> saves = {}) {
    Load made{node, static_cast<float>(ms)};
    for (const auto& [step, share] : saves) {
        made.saves[std::to_underlying(step)] = share;
    }
    return made;
}

Load pixels(std::uint64_t node, double ms) { return load(node, ms, {{render_scale_80, 0.36F}}); }

/// A show that costs what the policy's decisions make it cost, and whose timings arrive late.
struct Show {
    struct Frame {
        std::uint32_t version;
        double ms;
        std::vector<Load> loads;
    };

    Frame draw() {
        Frame frame{policy.state.version, fixed_ms};
        for (Load drawn : loads) {
            for (const Policy::Taken& taken : policy.state.taken) {
                drawn.ms *= 1 - (honesty * drawn.saves[std::to_underlying(taken.step)]);
            }
            const Cut* cut = policy.state.find(drawn.node);
            drawn.ms *= (cut != nullptr ? cut->scale() * cut->scale() : 1) *
                        std::uniform_real_distribution(1 - noise, 1 + noise)(random);
            if (cut == nullptr || times.size() % cut->period() == 0) {
                frame.ms += frame.loads.emplace_back(drawn).ms;
            }
        }
        return frame;
    }

    Show& run(int frames) {
        for (; frames > 0; --frames) {
            times.push_back(flying.emplace_back(draw()).ms);
            if (flying.size() > lag) {
                const std::uint32_t before = policy.state.version;
                policy.judge(rules, {flying[0].version, flying[0].ms, flying[0].loads, idle});
                flying.pop_front();
                if (policy.state.version != before) {
                    changes.push_back(static_cast<int>(times.size()));
                }
            }
        }
        return *this;
    }

    std::vector<Step> steps() const {
        std::vector<Step> all;
        for (const Policy::Taken& taken : policy.state.taken) {
            all.push_back(taken.step);
        }
        return all;
    }
    Level level() const { return level_of(policy.state); }

    std::vector<Load> loads;
    double fixed_ms = 0;
    std::size_t lag = 0;
    float noise = 0;
    float honesty = 1; ///< What steps really save, over what their owners say.
    std::bitset<step_count> idle;
    Rules rules = Rules::for_gpu(budget, ladder_of({}));
    std::mt19937 random{1}; // NOLINT(bugprone-random-generator-seed): to be repeatable
    Policy policy;
    std::deque<Frame> flying;
    std::vector<double> times;
    std::vector<int> changes; ///< After which frames, from 1.
};

Load small_steps(double ms) {
    return load(0, ms, {{gi_low, 0.1F}, {ao_horizon, 0.1F}, {shadows_pcf, 0.1F}, {splats_off, 0.1F}});
}

TEST(Policy, ClimbsAfterThreeFramesAndHoldsForThirtyPassingOverStepsThatSaveNothing) {
    Show show{{small_steps(13.5)}};
    EXPECT_THAT(show.run(500).changes, ElementsAre(3, 33, 63));
    EXPECT_THAT(show.steps(), ElementsAre(gi_low, ao_horizon, shadows_pcf));
    EXPECT_EQ(show.level(), Level::reduced);
}

TEST(Policy, FollowsTheShowsOwnLadder) {
    Show show{{small_steps(13.5)}};
    show.rules.ladder = ladder_of(std::vector<std::string>{"splats_off", "clouds_quarter", "gi_low"});
    EXPECT_THAT(show.run(200).steps(), ElementsAre(splats_off, gi_low));
    EXPECT_TRUE(show.policy.state.at_ceiling);
    show.policy.keep_to(ladder_of(std::vector<std::string>{"gi_low"}));
    EXPECT_THAT(show.steps(), ElementsAre(gi_low));
}

TEST(Policy, NeverClimbsOnSpikes) {
    Show show{{pixels(1, 9)}};
    for (int frame = 0; frame < 600; ++frame) {
        show.loads[0].ms = frame % 3 == 0 ? 10.0F : 500.0F;
        show.run(1);
    }
    EXPECT_THAT(show.changes, IsEmpty());
}

TEST(Policy, ReleasesOneStepAfterSixtyCalmFramesInARow) {
    Show show{{small_steps(12)}};
    show.run(100).loads[0].ms = 3;
    show.run(59).loads[0].ms = 11; // Within the budget, but not under 80% of it.
    show.run(1).loads[0].ms = 3;
    EXPECT_THAT(show.run(300).changes, ElementsAre(3, 33, 220, 280));
    EXPECT_EQ(show.level(), Level::full);
}

TEST(Policy, ReleasesOnlyIfTheMeasuredSavingStillFits) {
    Show show{.loads = {load(0, 10.5, {{gi_low, 0.2F}})}, .honesty = 2};
    EXPECT_THAT(show.run(1000).changes, ElementsAre(3)); // By its owner's word, it would have fitted.
    show.loads[0].ms = 8.5;
    EXPECT_EQ(show.run(60).level(), Level::full);
}

TEST(Policy, ReleasesAStepWhoseLoadWentAwayAsItWasTaken) {
    Show show{{pixels(1, 14)}};
    show.run(3).loads[0].ms = 0.1F;
    EXPECT_THAT(show.run(100).changes, ElementsAre(3, 63));
}

TEST(Policy, ReleasesAStepThatHasNothingLeftToActOn) {
    Show show{.loads = {load(0, 9, {{emergency_present, 1}})}, .fixed_ms = 4};
    EXPECT_EQ(show.run(200).level(), Level::survival);
    show.loads.clear();
    show.idle.set();
    EXPECT_EQ(show.run(60).level(), Level::full);
}

TEST(Policy, TakesACliffAtOnceAndDoesNotJudgeItOnLateTimings) {
    Show show{.loads = {pixels(1, 40), pixels(2, 0.5), load(3, 0.2, {{emergency_present, 1}})}, .lag = 2};
    EXPECT_THAT(show.run(300).changes, ElementsAre(5));
    EXPECT_LE(show.times[5], budget);
    EXPECT_THAT(show.steps(), ElementsAre(render_scale_80));
    EXPECT_EQ(show.policy.state.find(1)->scale(), 0.5);
    EXPECT_EQ(show.policy.state.find(1)->period(), 1);
    EXPECT_EQ(show.policy.state.find(2), nullptr);
}

TEST(Policy, FinishesACliffThatFellShortWithoutHolding) {
    Show show{.loads = {pixels(1, 24)}, .honesty = 0};
    EXPECT_THAT(show.run(50).changes, ElementsAre(3, 6));
    EXPECT_LE(show.times[6], budget);
}

TEST(Policy, LowersResolutionThenRateThenShedsThenTripsOnce) {
    const auto after = [](double ms) {
        Show show{{pixels(1, ms), load(0, 2, {{emergency_present, 1}})}};
        return std::move(show.run(400));
    };
    const Show slowed = after(500);
    EXPECT_EQ(slowed.policy.state.find(1)->scale(), 0.25);
    EXPECT_EQ(slowed.policy.state.find(1)->period(), 4);
    EXPECT_THAT(slowed.changes, ElementsAre(3)); // The frames on which it runs are no overload.
    EXPECT_EQ(slowed.level(), Level::reduced);

    const Show shed = after(1800);
    EXPECT_THAT(shed.steps(), ElementsAre(render_scale_80, emergency_present));
    EXPECT_EQ(shed.level(), Level::survival);
    EXPECT_FALSE(shed.policy.state.at_ceiling);

    Show lost = after(9000);
    EXPECT_THAT(lost.changes, ElementsAre(3, 6));
    EXPECT_TRUE(lost.policy.state.at_ceiling);
    lost.loads[0].ms = 1;
    EXPECT_EQ(lost.run(400).level(), Level::full);
}

TEST(Policy, SlowsOnlyTheCostlyNodesOfACpu) {
    Show show{.loads = {load(1, 50), load(2, 0.5), load(0, 1)}, .rules = Rules::for_cpu(budget)};
    EXPECT_THAT(show.run(300).changes, ElementsAre(3));
    EXPECT_EQ(show.policy.state.cuts.size(), 1);
    EXPECT_EQ(show.policy.state.find(1)->period(), 8);
    EXPECT_EQ(show.policy.state.find(1)->scale(), 1);
}

TEST(Policy, AnyShowIsRescuedSettlesAndComesBack) {
    for (unsigned seed = 0; seed < 150; ++seed) {
        SCOPED_TRACE(seed);
        Show show{.lag = seed % 3, .noise = 0.04F};
        show.random.seed(seed);
        const auto between = [&](double low, double high) {
            return std::uniform_real_distribution(low, high)(show.random);
        };
        const double total = budget * (seed % 2 == 0 ? between(0.9, 1.2) : between(1.7, 12));
        const std::uint64_t count = 1 + (show.random() % 8);
        for (std::uint64_t node = 1; node <= count; ++node) {
            show.loads.push_back(pixels(node, total / static_cast<double>(count)));
        }
        show.run(600);
        EXPECT_LE(show.changes.size(), 1) << "it oscillates";
        if (seed % 2 == 1) {
            EXPECT_LE(*std::max_element(show.times.begin() + 5, show.times.end()), budget);
        }
        std::ranges::for_each(show.loads, [](Load& each) { each.ms = 0.5; });
        EXPECT_EQ(show.run(190).level(), Level::full);
    }
}

TEST(Policy, WaitsEverLongerAfterReleasesThatFail) {
    Show show{.loads = {load(0, 12, {{gi_low, 0.1F}})}, .honesty = 8}; // Beyond what a measurement is believed.
    const std::vector<int>& changes = show.run(2100).changes;
    ASSERT_EQ(changes.size(), 11);
    for (std::size_t release = 1; release < changes.size(); release += 2) {
        EXPECT_EQ(changes[release] - changes[release - 1], 60 << (release / 2));
    }
}

TEST(Presets, AreJudgedOnWhatTheShowWouldCostWithNothingGivenUp) {
    const auto verdict = [](double ms, Preset preset) {
        Show show{.loads = {pixels(1, ms)}, .fixed_ms = 1};
        show.run(10);
        PresetGate gate;
        for (gate.ask(preset, budget, true); gate.pending();) {
            EXPECT_EQ(gate.active, Preset::balanced);
            const Show::Frame frame = show.draw();
            gate.judge(show.policy, {frame.version, frame.ms, frame.loads});
        }
        return gate;
    };
    EXPECT_EQ(verdict(2.9, Preset::ultra).active, Preset::ultra);
    EXPECT_TRUE(verdict(3.1, Preset::ultra).refused());
    EXPECT_EQ(verdict(3.1, Preset::high).active, Preset::high);
    EXPECT_NEAR(verdict(80, Preset::high).predicted_ms, 181, 0.1);
    EXPECT_EQ(verdict(80, Preset::eco).active, Preset::eco);
}

} // namespace
} // namespace ghost::guard
