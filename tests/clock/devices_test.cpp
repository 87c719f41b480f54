#include "clocked.hpp"
#include "support/eventually.hpp"
#include "support/jack.hpp"
#include "support/sound_server.hpp"

namespace ghost::test {
namespace {

using Message = MidiPeer::Message;

/// Sends `message(0)`, `message(1)` and so on at a steady rate, until it is destroyed.
std::jthread keep_sending(MidiPeer& peer, double interval, std::function<Message(std::int64_t)> message) {
    return std::jthread([&peer, interval, message = std::move(message)](const std::stop_token& stop) {
        const Clock::time_point start = Clock::now();
        for (std::int64_t index = 0; !stop.stop_requested(); ++index) {
            std::this_thread::sleep_until(start + from_seconds(static_cast<double>(index) * interval));
            peer.send({message(index)});
        }
    });
}

TEST_F(Clocked, LtcComesInOnOneChannelOfADeviceThatIsPluggedInLater) {
    SoundServer server({"other"});
    start(R"({"ltc": {"device": "Monitor of stage", "channel": 2, "offset": "10:00:00:00"}})");
    EXPECT_EQ(clock()["source"], "system");
    server.plug("stage");
    const std::vector<float> right = LtcSignal(fps_29_97, {10, 5}).play(30 * 70).samples;
    std::vector<float> stereo(2 * right.size());
    for (std::size_t index = 0; index < right.size(); ++index) {
        stereo[(2 * index) + 1] = right[index] / 20;
    }
    const Clock::time_point began = Clock::now();
    auto playing = server.play("stage", stereo, 2);
    const Json found = await_source("ltc");
    EXPECT_EQ(found["timecode_rate"], "29.97");
    EXPECT_THAT(found["timecode"], testing::StartsWith("10:05:"));
    EXPECT_GT(found["seconds"], 300.3);
    EXPECT_LT(found["seconds"], 300.4 + (milliseconds(Clock::now() - began) / 1000));
    await_clock(
        [](const Json& now) { return now["source"] == "ltc" && std::abs(now["speed"].get<double>() - 1) < 0.002; });

    playing.reset();
    const Json lost = await_source("system");
    await_clock([&](const Json& now) { return now["seconds"] > lost["seconds"]; });
}

TEST_F(Clocked, MtcComesInFromJack) {
    const JackServer server;
    start(R"({"mtc": {"port": "deck"}})");
    auto peer = std::make_unique<MidiPeer>("deck");
    ASSERT_TRUE(eventually([&] { return peer->listeners() == 1; }));
    peer->deliver({cli::bench::full_frame({0, 59, 59, 10}, fps_25)});
    EXPECT_EQ(await_source("mtc")["timecode"], "00:59:59:10");
    EXPECT_THAT(host->refusal("clock_locate", {{"seconds", 0}}), testing::HasSubstr("follows MTC"));
    crash();
    EXPECT_EQ(clock()["timecode"], "00:59:59:10");
    {
        const std::int64_t first = 4 * frame_number({0, 59, 59, 10}, fps_25);
        const Clock::time_point began = Clock::now();
        const std::jthread sender = keep_sending(*peer, 0.01, [first](std::int64_t index) {
            const auto bytes = cli::bench::quarter_frame(first + index, fps_25, first);
            return Message(bytes.begin(), bytes.end());
        });
        await_clock([&](const Json& now) { // Nearer than the two frames that a label takes.
            const double expected = 3599.4 + (milliseconds(Clock::now() - began) / 1000);
            return now["source"] == "mtc" && now["seconds"] > 3600.2 &&
                   std::abs(now["seconds"].get<double>() - expected) < 0.03;
        });
    }
    peer->deliver({cli::bench::full_frame({3}, fps_30)});
    await_clock([](const Json& now) { return now["timecode"] == "03:00:00:00"; });
    peer.reset();
    await_source("system");
}

TEST_F(Clocked, TheBeatIsPinnedToMidiClockWhileMtcGivesThePosition) {
    const JackServer server;
    MidiPeer peer("deck");
    start(R"({"mtc": {"port": "deck"}, "midi": {"port": "deck"}, "beat": "midi"})");
    ASSERT_TRUE(eventually([&] { return peer.listeners() == 2; }));
    peer.deliver({cli::bench::full_frame({1}, fps_25), {0xfc}, {0xf2, 64, 0}});
    await_clock([](const Json& now) { return now["beat"] == 16 && now["seconds"] == 3600; });
    peer.deliver({{0xfb}});
    const std::jthread sender = keep_sending(peer, 2.5 / 150, [](std::int64_t) { return Message{0xf8}; });
    const Json running =
        await_clock([](const Json& now) { return now["beat"] > 18 && std::abs(now["tempo"].get<double>() - 150) < 1; });
    EXPECT_EQ(running["source"], "mtc");
    EXPECT_EQ(running["seconds"], 3600);
}

} // namespace
} // namespace ghost::test
