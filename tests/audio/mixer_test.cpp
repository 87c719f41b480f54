#include "audio/signals.hpp"
#include "io/audio/mixer.hpp"
#include "support/allocations.hpp"
#include "support/scratch.hpp"

#include <dlfcn.h>
#include <gmock/gmock.h>

#include <numbers>
#include <random>

namespace {
thread_local int locks = 0;
}

/// Stands in front of the C library's, to count.
extern "C" int pthread_mutex_lock(pthread_mutex_t* mutex) {
    static const auto real = reinterpret_cast<int (*)(pthread_mutex_t*)>(dlsym(RTLD_NEXT, "pthread_mutex_lock"));
    ++locks;
    return real(mutex);
}

namespace ghost::test {
namespace {

using namespace audio;

constexpr double hertz = 200;
/// The most that a sine of amplitude 0.5 moves from sample to sample.
constexpr double steepest = 0.5 * 2 * std::numbers::pi * hertz / 48000;

/// A mixer on a simulated card. Its file has a sine on the left, and on the right a hundredth of its own position.
class Card : public testing::Test {
protected:
    static constexpr int buffer = 1920;
    static constexpr int period = 480;

    Card() {
        Samples positions(30UZ * 48000);
        for (double at = 0; float& position : positions) {
            position = static_cast<float>(at++ / 48000 / 100);
        }
        write_sound(folder / "a.wav", interleave(sine(hertz, 0.5, 30), positions), 48000, 2);
        part.voice =
            std::make_shared<Voice>(std::make_shared<Stream>(probe(folder / "a.wav"), std::make_shared<Bell>()));
        mixer.start(2);
    }

    static Clock::time_point at(double seconds) { return Clock::time_point(from_seconds(1000 + seconds)); }

    /// A frame: from now on the show goes from `position` at `speed`.
    void frame(double position, double speed = 1) {
        transport = {position, at(now), speed};
        if (std::string fault; part.voice->stream) {
            part.voice->stream->see(part.placement, samples_in(position), false, fault);
        }
        mixer.send(transport, {&part, 1});
    }
    double position_at(double time) const {
        return transport.seconds + (milliseconds(at(time) - transport.time) / 1000 * transport.speed);
    }
    void frame() { frame(position_at(now), transport.speed); }

    /// Runs callbacks, with no frame between them.
    void run(double seconds, const std::function<void()>& each = [] {}) {
        for (const double end = now + seconds; now < end;) {
            while (decoding && part.voice->stream && part.voice->stream->decode()) {
            }
            each();
            now += period / (48000 * drift);
            std::array<float, 2UZ * period> samples{};
            const Clock::time_point called = at(now + lateness(dice));
            const auto before = std::pair(allocations(), locks);
            mixer.process(samples, called);
            ASSERT_EQ(std::pair(allocations(), locks), before);
            for (std::size_t index = 0; index < samples.size(); index += 2) {
                worst_step = std::max<double>(worst_step, std::abs(samples[index] - last.left));
                last = {samples[index], samples[index + 1]};
                left.push_back(last.left);
            }
        }
    }

    /// How far the last sample is ahead of the show when it is heard.
    double error_ms() const { return 1000 * ((100.0 * last.right) - position_at(now + ((buffer - 1) / 48000.0))); }
    double level() const { return rms(std::span(left).last(2400)) * std::numbers::sqrt2; }

    Scratch folder;
    Mixer mixer{"", buffer};
    Part part{.gain = {1, 1}};
    Transport transport;
    double drift = 1;
    bool decoding = true;
    double now = 0;
    std::mt19937 dice{1}; // NOLINT(bugprone-random-generator-seed)
    std::exponential_distribution<> lateness{1 / 0.002};
    Stereo last;
    Samples left;
    double worst_step = 0;
};

TEST_F(Card, TheCountOfLocksCounts) {
    const int before = locks;
    std::mutex mutex;
    const std::scoped_lock lock(mutex);
    EXPECT_EQ(locks, before + 1);
}

TEST_F(Card, DriftIsTakenOutWithoutAJumpAndWithoutAnyFrame) {
    frame(0);
    for (const double rate : {1.0003, 0.9997}) {
        drift = rate;
        run(4);
        worst_step = 0;
        run(10, [&] { ASSERT_NEAR(error_ms(), 0, 1); });
        EXPECT_LT(worst_step, steepest * 1.005);
        EXPECT_NEAR(level(), 0.5, 1e-3);
    }
}

TEST_F(Card, FollowsLocatesVarispeedAndPausesWithoutAClick) {
    for (const auto& [position, speed] : {std::pair(3.0, 1.0), {20.001, 1}, {1.3, 1.08}, {9, 0.9}, {9, 0}, {9.5, 1}}) {
        frame(position, speed);
        run(3);
        if (speed == 0) {
            EXPECT_EQ(level(), 0);
        } else {
            EXPECT_NEAR(error_ms(), 0, 1) << position;
        }
    }
    EXPECT_LT(worst_step, steepest * 1.4);
}

TEST_F(Card, GainsAndMutesAreSmoothed) {
    frame(0);
    for (const float gain : {1.0F, 0.0F, 1.0F, 0.25F}) {
        part.gain = {gain, gain};
        frame();
        run(0.3013);
        EXPECT_NEAR(level(), gain / 2, 2e-3);
    }
    EXPECT_LT(worst_step, steepest * 1.4);
}

TEST_F(Card, ADiskThatFallsBehindFadesOutAndComesBackInTime) {
    frame(0);
    run(1);
    decoding = false;
    run(2);
    EXPECT_EQ(level(), 0);
    decoding = true;
    run(1);
    EXPECT_NEAR(error_ms(), 0, 1);
    EXPECT_LT(worst_step, steepest * 1.4);
}

TEST_F(Card, ARestartKeepsItsAttack) {
    part.placement.begin = INT32_MAX;
    frame(0);
    run(1);
    part.placement.begin = samples_in(now);
    part.cued = true;
    frame();
    run(0.1);
    const auto first = std::ranges::find_if(left, [](float sample) { return std::abs(sample) > 0.01; });
    EXPECT_NEAR(first[59], 0.5, 2e-3); // The first crest.
    EXPECT_GT(error_ms() + (1000 * seconds_of(part.placement.begin)), -60);
}

TEST_F(Card, AnInputOnAnotherClockPassesThroughWithoutAClick) {
    const auto ring = std::make_shared<CaptureRing>("");
    ring->start(1);
    part = {std::make_shared<Voice>(nullptr, ring), {0.5, 0.5}};
    Samples tone = sine(hertz, 1, 21);
    frame(0, 0);
    run(20, [&] {
        while (seconds_of(ring->count() + 512) * 1.0004 < now) {
            const auto before = std::pair(allocations(), locks);
            ring->process(std::span(tone).subspan(ring->count(), 512),
                          at((seconds_of(ring->count() + 512) * 1.0004) + lateness(dice)));
            ASSERT_EQ(std::pair(allocations(), locks), before);
        }
    });
    EXPECT_NEAR(level(), 0.5, 1e-3);
    EXPECT_LT(worst_step, steepest * 1.4);
}

} // namespace
} // namespace ghost::test
