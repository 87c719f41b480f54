#include "audio/signals.hpp"
#include "io/audio/capture.hpp"
#include "support/eventually.hpp"
#include "support/sound_server.hpp"

#include <gmock/gmock.h>

#include <optional>
#include <random>

namespace ghost::test {
namespace {

using audio::Capture;
using State = audio::Port::State;

/// Whether a tenth of a second comes in at that level.
bool hears(Capture& capture, int channel, double level) {
    return eventually([&] {
        Samples samples(4800);
        std::this_thread::sleep_for(std::chrono::milliseconds(110));
        return capture.read(channel, samples).count == samples.size() && std::abs(rms(samples) - level) < 1e-3;
    });
}

bool reaches(const Capture& capture, State state) {
    return eventually([&] { return capture.ring()->state() == state; });
}

TEST(Capture, SeveralListenToOneDeviceByPartOfItsNameOrAsTheDefault) {
    SoundServer server({"stage", "other"});
    Capture named("OF STA");
    Capture usual("");
    Capture other("other.monitor");
    const auto playing = server.play("stage", interleave(Samples(3'000'000, 0.5), Samples(3'000'000, 0.25)), 2);
    EXPECT_TRUE(hears(named, 0, 0.5));
    EXPECT_TRUE(hears(usual, 1, 0.25));
    EXPECT_TRUE(hears(usual, 2, 0));
    EXPECT_TRUE(hears(other, 0, 0));
    EXPECT_EQ(audio::list_devices().size(), 4);
}

TEST(Capture, OutlastsItsDeviceAndItsServer) {
    const Samples steady(3'000'000, 0.5);
    Capture capture("late");
    Capture bystander("stage");
    ASSERT_TRUE(reaches(capture, State::no_server));
    std::optional<SoundServer> server;
    for (int life = 0; life < 2; ++life) {
        server.emplace();
        ASSERT_TRUE(reaches(bystander, State::open));
        for (int plugging = 0; plugging < 2; ++plugging) {
            ASSERT_TRUE(reaches(capture, State::absent));
            EXPECT_THAT(capture.ring()->problem(), testing::HasSubstr("audio input \"late\" is absent"));
            server->plug("late");
            const auto playing = server->play("late", steady);
            ASSERT_TRUE(hears(capture, 0, 0.5));
            server->unplug("late");
        }
        server.reset();
        ASSERT_TRUE(reaches(bystander, State::no_server));
    }
}

TEST(Capture, IsUndisturbedWhenAnotherDeviceGoes) {
    SoundServer server({"first", "second", "third"});
    const Capture second("second");
    const Capture third("third");
    ASSERT_TRUE(reaches(second, State::open) && reaches(third, State::open));
    server.unplug("second");
    EXPECT_TRUE(reaches(second, State::absent));
    EXPECT_EQ(audio::list_devices().size(), 4);
    EXPECT_EQ(third.ring()->state(), State::open);
    EXPECT_EQ(third.ring()->opened_at(), 0);
}

TEST(SampleClock, FollowsDriftAndLeavesOutJitter) {
    std::mt19937 dice(1); // NOLINT(bugprone-random-generator-seed)
    std::exponential_distribution lateness(1 / 0.002);
    audio::SampleClock clock;
    for (std::int64_t count = 256; count < 48000L * 60; count += 256) {
        const Clock::time_point truth(from_seconds(1000 + (static_cast<double>(count) / 48000 * 1.0002)));
        const Clock::time_point origin = clock.observe(count, truth + from_seconds(lateness(dice)));
        if (count > 48000) {
            ASSERT_NEAR(milliseconds(origin + audio::duration_of(count) - truth), 0, 0.5);
        }
    }
}

} // namespace
} // namespace ghost::test
