#include "nodes/shaders/time_wrap.hpp"
#include "shows.hpp"

#include <random>

namespace ghost::test {
namespace {

constexpr double day_30 = 30 * 86400;

/// Its red climbs by 4 levels a frame.
std::string ramp() { return glsl("fract(u_time) * 240., 0, 0", "uniform float u_time;"); }
/// White for the first 50 seconds of its time.
std::string young() { return glsl("u_time < 50. ? 255. : 0.", "uniform float u_time;"); }

std::vector<int> reds(const Scratch& folder, const std::string& show, double start, int frames) {
    std::vector<int> levels;
    for (const io::Picture& picture : render(folder, show, frames, {"--start", fmt::to_string(start)})) {
        levels.push_back(middle(picture)[0]);
    }
    return levels;
}

TEST(ShaderTime, MovesEvenlyOnDay30UnlessTurnedOff) {
    const Scratch folder;
    folder.write("a.frag", ramp());
    const std::vector even{0, 4, 8, 12, 16, 20};
    EXPECT_EQ(reds(folder, look_show("a.frag"), day_30 + 1000, 6), even);
    EXPECT_EQ(reds(folder, look_show("a.frag", R"("u_time": {"from": "t"})", R"("t": {"type": "time.clock"})"),
                   day_30 + 1000, 6),
              even);
    EXPECT_EQ(reds(folder, look_show("a.frag", R"("time_wrap": 0)"), day_30 + 1000, 6), std::vector(6, 0));
}

TEST(ShaderTime, ASetTimeIsLeftAlone) {
    const Scratch folder;
    folder.write("a.frag", young());
    EXPECT_EQ(reds(folder, look_show("a.frag", R"("u_time": 14420)"), day_30 + 10, 1)[0], 0);
}

TEST(ShaderTime, WrapsUnderACrossfade) {
    const Scratch folder;
    folder.write("a.frag", young());
    const std::string show = look_show("a.frag", R"("time_fade": 0.5)");
    const std::vector<int> levels = reds(folder, show, day_30 - 0.1, 40);
    EXPECT_EQ(levels[6], 0);
    EXPECT_EQ(levels[21], 188);
    EXPECT_EQ(levels[36], 255);
    for (std::size_t frame = 1; frame < levels.size(); ++frame) {
        EXPECT_THAT(levels[frame] - levels[frame - 1], testing::AllOf(testing::Ge(0), testing::Le(20))) << frame;
    }
    EXPECT_EQ(reds(folder, show, day_30 + 0.25, 1)[0], 188);
}

TEST(ShaderTime, EachSideOfTheFadeHasItsOwnCopyOfTheState) {
    const Scratch folder;
    folder.write("a.fs", R"(/*{"PASSES": [{"TARGET": "sum", "PERSISTENT": true, "FLOAT": true}]}*/
        void main() { gl_FragColor = vec4(IMG_THIS_PIXEL(sum).rg + vec2(5, TIME < 50. ? 0 : 5) / 255., 0, 1); })");
    const auto frames =
        render(folder, look_show("a.fs", R"("time_wrap": 100, "time_fade": 0.2)"), 24, {"--start", "99.9"});
    for (int frame = 0; frame < 24; ++frame) {
        EXPECT_NEAR(middle(frames[frame])[0], 5 * (frame + 1), 1) << frame;
    }
    EXPECT_GT(middle(frames[9])[1], middle(frames[23])[1] + 8); // The old side counts on, and the new has stopped.
    EXPECT_NEAR(middle(frames[23])[1], 35, 5);
}

TEST(ShaderTime, TheDateIsFixedInARender) {
    const Scratch folder;
    folder.write("a.fs", "/*{}*/ void main() { gl_FragColor = vec4(DATE.x - 1900., DATE.zw, 255) / 255.; }");
    EXPECT_EQ(middle(render(folder, look_show("a.fs"), 1, {"--start", "86407"})[0]), (Rgb{100, 2, 7}));
}

TEST(TimeWrap, NothingThatIsSeenJumpsOrGrows) {
    std::mt19937 random(30); // NOLINT(bugprone-random-generator-seed): the same on every run
    std::uniform_real_distribution<double> unit;
    for (int run = 0; run < 50; ++run) {
        const double period = 10 + (100 * unit(random));
        const double step = 0.25;
        double position = 1e6 * unit(random);
        double beat = 1e6 * unit(random);
        nodes::TimeWrap wrap{};
        std::optional<nodes::TimeWrap::Wrapped> last;
        for (int frame = 0; frame < 2000; ++frame) {
            const double rate = 1 + (2 * unit(random));
            position += step;
            beat += rate * step;
            const auto next = wrap.wrap({{{position, 1, period}, {beat, rate, 16}, {}}}, position, period, 2);
            ASSERT_LT(next.now[0], period + 1e-6);
            ASSERT_NEAR(std::remainder(next.now[1] - beat, 16), 0, 1e-6);
            ASSERT_LT(next.now[1], 16 + (6 * period));
            if (last) {
                const bool begins = next.progress < last->progress;
                const auto& seen = begins ? next.before : next.now;
                ASSERT_NEAR(seen[0], last->now[0] + step, 1e-6);
                ASSERT_NEAR(seen[1], last->now[1] + (rate * step), 1e-6);
                ASSERT_LT(next.progress - (begins ? 0 : last->progress), 0.2);
            }
            last = next;
        }
    }
}

} // namespace
} // namespace ghost::test
