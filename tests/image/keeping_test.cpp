#include "image/stages.hpp"
#include "studio.hpp"
#include "support/allocations.hpp"

namespace ghost::test {
namespace {

/// A probed branch under a grey that can be changed.
struct Keeping : testing::Test {
    void build(bool branch_moves) {
        branch = studio.probe(probe, Studio::grey(lower, 0.2), branch_moves);
        studio.images.set_output(studio.apply("composite", {branch, Studio::grey(upper, 0), 1.0, 0.0}));
    }

    /// Returns the dispatches of the last.
    std::uint64_t move_upper(int frames) {
        std::uint64_t dispatches = 0;
        for (int count = 0; count < frames; ++count) {
            Studio::grey(upper, ++moves % 2 * 1e-4);
            dispatches = studio.frame();
        }
        return dispatches;
    }

    Probe probe;
    Studio studio;
    image::Stage& lower = studio.stage();
    image::Stage& upper = studio.stage(true);
    Wire branch;
    int moves = 0;
};

TEST_F(Keeping, AStillShowDispatchesNothing) {
    build(false);
    EXPECT_GT(studio.frame(), 0);
    for (int count = 0; count < image::Stages::patience + 5; ++count) {
        Studio::grey(upper, 0);
        studio.images.begin_frame(true);
        ASSERT_FALSE(studio.images.draw());
        ASSERT_EQ(studio.frame(false), 0);
    }
    EXPECT_EQ(studio.corner()[0], 51);
}

TEST_F(Keeping, AStillBranchIsDrawnOnceAndAgainWhenEdited) {
    build(false);
    EXPECT_EQ(move_upper(5), 1);
    EXPECT_EQ(probe.paints, 1);
    Studio::grey(lower, 0.4);
    move_upper(5);
    EXPECT_EQ(probe.paints, 2);
    EXPECT_EQ(studio.corner()[0], 102);
}

TEST_F(Keeping, ACostlyStageIsKeptAsSoonAsItStops) {
    build(true);
    move_upper(6);
    EXPECT_EQ(probe.paints, 2);
}

TEST_F(Keeping, AFusedBranchIsSplitOffOnceItHasSettledAndRejoinsWhenItMoves) {
    image::Stage& idler = studio.stage(true);
    studio.images.set_output(studio.apply("composite", {Studio::grey(idler, 0.2), Studio::grey(upper, 0), 1.0, 0.0}));
    EXPECT_EQ(move_upper(image::Stages::patience), 1);
    EXPECT_EQ(move_upper(1), 2);
    EXPECT_EQ(move_upper(1), 1);
    Studio::grey(idler, 0.4);
    EXPECT_EQ(move_upper(1), 2);
    Studio::grey(idler, 0.6);
    EXPECT_EQ(move_upper(1), 1);
    EXPECT_EQ(studio.corner()[0], 153);
}

TEST_F(Keeping, ABranchThatIsNotShownCostsNothingAndMissesNoChange) {
    build(false);
    move_upper(2);
    const Wire shown = studio.apply("solid", {glm::dvec4(1)});
    studio.images.set_output(shown);
    EXPECT_EQ(studio.frame(), 1);
    Studio::grey(lower, 0.4);
    EXPECT_EQ(move_upper(2), 0);
    EXPECT_EQ(studio.corner(studio.images.draw_aside(branch))[0], 102);
    EXPECT_EQ(studio.frame(), 0);
    EXPECT_EQ(studio.corner()[0], 255);
    studio.images.set_output(branch);
    studio.frame();
    EXPECT_EQ(studio.corner()[0], 102);
}

TEST_F(Keeping, ASteadyFrameAllocatesNothing) {
    build(false);
    image::Stage& echo = studio.stage(true);
    studio.images.set_output(studio.apply("composite", {echo.wire(), upper.wire(), 0.5, 0.5}));
    echo.feed_back(studio.apply("composite", {studio.stages.back().wire(), branch, 0.5, 0.5}));
    move_upper(4);
    std::uint64_t made = 0;
    for (int count = 0; count < 10; ++count) {
        const std::uint64_t before = allocations();
        Studio::grey(upper, count * 0.1);
        studio.images.begin_frame(true);
        ASSERT_TRUE(studio.images.draw());
        made += allocations() - before;
        studio.gpu.submit(); // The validation layer allocates.
    }
    EXPECT_EQ(made, 0);
}

TEST_F(Keeping, WhatWasKeptIsDrawnAgainOnANewDevice) {
    build(false);
    move_upper(2);
    studio.gpu.rebuild();
    studio.frame(false);
    EXPECT_EQ(studio.corner()[0], 51);
}

} // namespace
} // namespace ghost::test
