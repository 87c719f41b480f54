#include "shader/run/pace.hpp"
#include "studio.hpp"
#include "support/eventually.hpp"

#include <fmt/format.h>

#include <thread>

namespace ghost::test {
namespace {

using namespace std::chrono_literals;
using shader::Job;
using testing::Each;
using testing::HasSubstr;

constexpr Job live{};
constexpr Job step{.exact = true};
constexpr double endless = 1e6;
constexpr Size size{64, 64};

constexpr std::string_view rounds_input = R"("INPUTS": [{"NAME": "rounds", "TYPE": "float"}])";

/// The parameter is what is turned off.
class Runaway : public testing::TestWithParam<const char*> {
protected:
    /// Plays until the shader is frozen, and expects that it never shows anything but `last`.
    void expect_to_freeze(shader::Runner& runner, const Shot& last) {
        for (int frame = 0; frame < 12; ++frame) {
            ASSERT_EQ(studio.paint(runner, endless, live, size), last) << frame;
        }
        EXPECT_EQ(runner.scale(), 0);
        EXPECT_THAT(runner.trouble(), HasSubstr("frozen"));
    }

    void expect_to_recover(shader::Runner& runner) {
        EXPECT_TRUE(eventually([&] {
            studio.paint(runner, 0, {.advance = false}, size);
            return runner.trouble().empty();
        }));
        EXPECT_EQ(runner.scale(), 1);
    }

    Studio studio{GetParam()};
};

/// With derivatives, so that it is on the rasteriser if compute has none.
using RunawayPixels = Runaway;

std::string name_of(const testing::TestParamInfo<const char*>& each) {
    return *each.param != '\0' ? each.param : "nothing";
}

INSTANTIATE_TEST_SUITE_P(Without, Runaway, testing::Values("", "shader_clock"), name_of);
INSTANTIATE_TEST_SUITE_P(Without, RunawayPixels, testing::Values("", "shader_clock", "compute_derivatives"), name_of);

TEST_P(RunawayPixels, KeepsThePictureAndTheBuffersWhole) {
    // Only half of the second pass is slow, so without the undoing the rest would move on.
    const auto runner = studio.load("a.fs", isf(std::string(rounds_input) + R"(, "PASSES": [
        {"TARGET": "first", "PERSISTENT": true, "FLOAT": true}, {"TARGET": "second", "PERSISTENT": true}, {}])",
                                                spin() + R"(
        void main() {
            float fine = mod(floor(gl_FragCoord.x), 2.0) / 4.0 + dFdx(rounds);
            if (PASSINDEX == 0) gl_FragColor = IMG_THIS_PIXEL(first) + fine;
            if (PASSINDEX == 1) gl_FragColor = IMG_THIS_PIXEL(second) + 0.2 + spin(isf_FragNormCoord.y > 0.5 ? rounds : 0.0);
            if (PASSINDEX == 2) gl_FragColor = vec4(IMG_THIS_PIXEL(first).r, IMG_THIS_PIXEL(second).r, 0, 1);
        })"));
    expect_to_freeze(*runner, studio.paint(*runner, 0, step, size));

    const Shot next = studio.paint(*runner, 0, step, size);
    for (std::uint32_t index = 0; index < size.area(); ++index) {
        ASSERT_THAT(next.pixels[index], looks({(index % 2) * 0.5, 0.4, 0, 1})) << index;
    }
    expect_to_recover(*runner);
}

TEST_P(Runaway, AnEditThatNeverEndsLeavesTheOldPicture) {
    const auto old = studio.toy("o = vec4(p / iResolution.xy, 0, 1);");
    const Shot last = studio.paint(*old, step, size);
    const auto runner = studio.toy("while (true) { o += spin(1e3 + iTime); }", spin());
    runner->take_over(*old);
    expect_to_freeze(*runner, last);
}

TEST(Runaways, AreCutAcrossTheWrapOfANarrowClock) {
    Studio studio;
    const auto runner = studio.toy("while (iTime > 0.0) { o += spin(1e3 + iTime); }", spin());
    const Shot last = studio.paint(*runner, step, size);
    // lavapipe's clock is the low 32 bits of this one's nanoseconds. The deadline comes after they start again.
    const auto to_wrap = std::chrono::nanoseconds(~static_cast<std::uint32_t>(Clock::now().time_since_epoch() / 1ns));
    std::this_thread::sleep_for(to_wrap - 5ms);
    EXPECT_EQ(studio.paint(*runner, {.moment = {.time = 1}}, size), last);
}

TEST_P(Runaway, InAVertexShader) {
    studio.folder.write("a.vs",
                        spin() + "varying float waste; void main() { isf_vertShaderInit(); waste = spin(rounds); }");
    const auto runner = studio.load(
        "a.fs", isf(rounds_input, "varying float waste; void main() { gl_FragColor = vec4(waste, rounds, 1, 1); }"));
    const Shot last = studio.paint(*runner, 0, step, size);
    EXPECT_THAT(last.pixels, Each(looks({0, 0, 1, 1})));
    expect_to_freeze(*runner, last);
}

TEST_P(Runaway, InAKernelWithBarriers) {
    shader::Effect effect = studio.kernel(spin() + R"(
        shared float passed[64];
        void main() {
            const uint me = gl_LocalInvocationIndex;
            const uint count = ++words[gl_GlobalInvocationID.y * 64 + gl_GlobalInvocationID.x];
            float x = spin(amount > 0.0 ? 3.0 : 0.0);
            for (float i = 0.0; i <= amount; i++) for (float j = 0.0; j <= amount; j++) {
                passed[me] = x + 0.5;
                barrier();
                x = passed[63 - me];
                barrier();
            }
            imageStore(canvas, ivec2(gl_GlobalInvocationID), vec4(count / 4.0, x, 0, 1));
        })");
    const auto runner = studio.start(std::move(effect));
    expect_to_freeze(*runner, studio.paint(*runner, 0, step, size));
    EXPECT_THAT(studio.paint(*runner, 0, step, size).pixels, Each(looks({0.5, 0.5, 0, 1})));
}

TEST_P(RunawayPixels, ASlowShaderSoftensButFinishesAnExactFrame) {
    // It is slow at full size only, so that the test does not depend on how slow.
    const auto runner = studio.load("a.fs", isf(rounds_input, spin() + R"(void main() {
        float waste = spin(RENDERSIZE.x > 20.0 ? rounds : 0.0) + dFdx(rounds);
        gl_FragColor = vec4(RENDERSIZE.x / 64.0, isf_FragNormCoord.y, waste, 1);
    })"));
    Shot shot;
    ASSERT_TRUE(eventually([&] { return (shot = studio.paint(*runner, endless, live, size)).at(0, 0)[3] > 0; }));
    EXPECT_THAT(shot.at(32, 16), looks({runner->scale(), 0.74, 0, 1}, 0.02));
    EXPECT_LE(runner->scale(), 0.25);
    EXPECT_THAT(runner->trouble(), HasSubstr("% of its resolution"));

    shot = studio.paint(*runner, 100, step, size);
    EXPECT_THAT(shot.at(32, 16), looks({1, 0.742, 0, 1}));
    EXPECT_EQ(runner->trouble(), "");
    EXPECT_EQ(studio.paint(*runner, 100, step, size), shot);
}

TEST(Runaways, LeaveOtherShadersAlone) {
    Studio studio;
    const std::string code =
        isf(rounds_input, spin() + "void main() { gl_FragColor = vec4(spin(rounds), TIME, 0, 1); }");
    const auto guilty = studio.load("a.fs", code);
    const auto innocent = studio.load("a.fs", code);
    const shader::Value rounds{{&endless, 1}};
    studio.paint(*innocent, 2, step);
    // A busy machine may hold any frame up, so one frame must do.
    EXPECT_TRUE(eventually([&] {
        const auto fresh = studio.start(guilty->effect());
        fresh->paint({.inputs = {&rounds, 1}}, studio.gpu.transient_image({size}));
        const auto other = studio.start(innocent->effect());
        return studio.paint(*other, 2, {.moment = {.time = 1}}).at(0, 0)[1] > 0.99;
    }));
}

TEST(Runaways, AreNotRefusedByTheTrialButBrokenSizesAre) {
    Studio studio;
    studio.device.trial = true;
    EXPECT_NO_THROW(studio.toy("while (true) { o += spin(1e3 + iTime); }", spin()));
    EXPECT_THAT(
        [&] { studio.compile("a.fs", isf(R"("PASSES": [{"TARGET": "t", "WIDTH": "$nil"}])", "void main() {}")); },
        testing::ThrowsMessage<Error>(HasSubstr(R"(a.fs: the size "$nil" names "nil")")));
}

TEST(Pace, FindsTheHighestResolutionThatFitsAndRarelyOvershoots) {
    for (const double full_load : {0.1, 1.1, 7.0, 150.0, 1000.0}) {
        shader::Pace pace(false);
        int cuts = 0;
        Clock::time_point now;
        const auto play = [&](double load, Clock::duration length) {
            for (const auto end = now + length; now < end; now += 16ms) {
                if (pace.frozen() && !pace.retry_due(now)) {
                    continue;
                }
                pace.retried(now);
                const double share = load * pace.scale() * pace.scale();
                cuts += share > 1 ? 1 : 0;
                share > 1 ? pace.cut(now) : pace.whole(share, now);
                pace.rise(now);
            }
        };
        play(full_load, 20s);
        const double load = full_load * pace.scale() * pace.scale();
        EXPECT_EQ(pace.frozen(), full_load > 256);
        EXPECT_TRUE(pace.frozen() || (load <= 1 && (pace.step() == 0 || load > 0.3))) << full_load;
        EXPECT_LE(cuts, pace.frozen() ? 17 : 4) << full_load;
        play(0.1, 3s);
        EXPECT_EQ(pace.scale(), 1) << full_load;
    }
}

} // namespace
} // namespace ghost::test
