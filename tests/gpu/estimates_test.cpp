#include "gpu/estimates.hpp"

#include <gtest/gtest.h>

#include <array>

namespace ghost::gpu {
namespace {

void time_alone(Estimates& estimates, Estimates::Key key, double ms) {
    std::array<Estimates::Part, 1> part{{{key, 0}}};
    estimates.divide(ms, part);
    EXPECT_EQ(part[0].ms, ms);
}

TEST(Estimates, KnowOnlyShortPassesAndNotForLong) {
    Estimates estimates;
    EXPECT_FALSE(estimates.is_short(1));
    time_alone(estimates, Estimates::none, 0.01);
    time_alone(estimates, 1, 0.01);
    time_alone(estimates, 2, 5);
    EXPECT_FALSE(estimates.is_short(Estimates::none));
    EXPECT_TRUE(estimates.is_short(1));
    EXPECT_FALSE(estimates.is_short(2));
    for (int frame = 0; frame < 256; ++frame) {
        estimates.next_frame();
    }
    EXPECT_FALSE(estimates.is_short(1));
}

TEST(Estimates, DivideATimeInProportionUntilAPassGrows) {
    Estimates estimates;
    time_alone(estimates, 1, 0.03);
    time_alone(estimates, 2, 0.09);
    std::array<Estimates::Part, 2> parts{{{1, 0}, {2, 0}}};
    estimates.divide(0.1, parts);
    EXPECT_NEAR(parts[0].ms, 0.025, 1e-6);
    EXPECT_NEAR(parts[1].ms, 0.075, 1e-6);
    EXPECT_TRUE(estimates.is_short(1) && estimates.is_short(2));
    estimates.divide(3, parts);
    EXPECT_NEAR(parts[0].ms + parts[1].ms, 3, 1e-6);
    EXPECT_FALSE(estimates.is_short(1) || estimates.is_short(2));
}

} // namespace
} // namespace ghost::gpu
