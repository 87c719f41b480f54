#include "base/files.hpp"
#include "clocked.hpp"

#include <fstream>

namespace ghost::test {
namespace {

using testing::HasSubstr;

/// 16-bit, at 48 kHz, with the samples on the last channel. `silence` samples come first, as a hole in the file.
void write_wav(const std::filesystem::path& file, const std::vector<float>& samples, std::uint32_t channels = 1,
               std::uint32_t silence = 0) {
    std::vector<std::int16_t> data(samples.size() * channels);
    for (std::size_t index = 0; index < samples.size(); ++index) {
        data[((index + 1) * channels) - 1] = static_cast<std::int16_t>(samples[index] * 32000);
    }
    const auto bytes = static_cast<std::uint32_t>(2 * (data.size() + (std::size_t{silence} * channels)));
    const auto tag = [](std::string_view text) {
        return std::bit_cast<std::uint32_t>(std::array{text[0], text[1], text[2], text[3]});
    };
    const std::array<std::uint32_t, 11> header{tag("RIFF"),
                                               bytes + 36,
                                               tag("WAVE"),
                                               tag("fmt "),
                                               16,
                                               1 | (channels << 16),
                                               48000,
                                               96000 * channels,
                                               (2 * channels) | (16 << 16),
                                               tag("data"),
                                               bytes};
    const std::filesystem::path draft = file.string() + ".draft";
    std::filesystem::create_directories(file.parent_path());
    std::ofstream(draft, std::ios::binary)
        .write(reinterpret_cast<const char*>(header.data()), sizeof header)
        .seekp(std::streamoff{2} * silence * channels, std::ios::cur)
        .write(reinterpret_cast<const char*>(data.data()), 2 * std::ssize(data));
    std::filesystem::rename(draft, file);
}

constexpr std::string_view from_file = R"({"ltc": {"file": "ltc.wav"}})";
/// Grey from black to white over the two seconds from 01:00:00:00.
constexpr std::string_view fade = R"("out": {"type": "image.solid", "inputs": {"color": {"from": "keys"}}},
    "keys": {"type": "time.keyframes", "inputs": {"times": [3600, 3602], "values": [0, 1]}},
    "code": {"type": "time.timecode"})";

TEST_F(Clocked, SteppedFramesFollowAnLtcFileFromTheFirstAndAcrossARestart) {
    write_wav(folder / "ltc.wav", LtcSignal(fps_29_97_drop, {0, 59, 59}).play(360).samples);
    start(from_file, {"--paused"}, fade);
    EXPECT_EQ(clock()["timecode"], "00:59:59;00");
    EXPECT_EQ(pin("code"), Json::array({"00:59:59;00"}));
    step(62);
    EXPECT_EQ(clock()["source"], "ltc");
    EXPECT_EQ(clock()["timecode"], "01:00:00;00");
    EXPECT_EQ(clock()["timecode_rate"], "29.97df");
    crash();
    step(600); // Into the next passage.
    EXPECT_NEAR(clock()["seconds"], (107'862 * 1.001 / 30) + (661.0 / 60), 1e-4);
    EXPECT_NEAR(clock()["beat"], 2 * clock()["seconds"].get<double>(), 1e-9);
    EXPECT_EQ(clock()["locates"], 0);

    call("clock_locate", {{"seconds", 3601.01}});
    step();
    EXPECT_EQ(clock()["timecode"], "01:00:01;00");
    step(720);
    EXPECT_EQ(clock()["source"], "system") << "the file has ended";
    EXPECT_EQ(clock()["timecode"], nullptr);
    EXPECT_EQ(pin("code"), Json::array({"01:00:13;00"}));
    EXPECT_EQ(await("clock_located")["frame"], 662);
    EXPECT_EQ(await("clock_source")["from"], "ltc");
}

TEST_F(Clocked, RenderReadsAFileOfHoursAtTheFramesTime) {
    constexpr std::uint32_t hours = 5;
    write_wav(folder / "ltc.wav", LtcSignal(fps_25, {0, 59, 59}).play(100).samples, 1, hours * 3600 * 48000);
    const std::vector<std::string> options{"--start", "18001.5", "--report", "report.json"};
    const std::vector<io::Picture> frames = render(folder, clocked_show(from_file, fade), 31, options);
    EXPECT_NEAR(pixel(frames[0], 0, 0)[0], 64, 1);
    EXPECT_NEAR(pixel(frames[30], 0, 0)[0], 128, 1);
    const Json report = Json::parse(read_file(folder / "report.json", SIZE_MAX));
    EXPECT_LT(report["peak_rss_mb"], 800) << "the file is 1650 MB";
    render(folder, clocked_show(from_file, fade), 31, options);
    EXPECT_EQ(Json::parse(read_file(folder / "report.json", SIZE_MAX))["state_hash"], report["state_hash"]);
}

TEST_F(Clocked, APlayingShowFollowsItsFileAsThatIsMendedAndItsSettingsAreEdited) {
    start(R"({"ltc": {"file": "ltc.wav", "channel": 2}, "dropout": "hold"})");
    EXPECT_THAT(await("node_failed")["message"], HasSubstr("ltc.wav"));
    EXPECT_EQ(clock()["seconds"], 0);
    write_wav(folder / "ltc.wav", LtcSignal(fps_24, {2}).play(24 * 90).samples, 2);
    EXPECT_THAT(await_source("ltc")["timecode"], testing::StartsWith("02:0"));
    await_status([](const Json& now) { return now["errors"].empty(); });
    host->patch(R"([{"op": "add", "path": "/clock/ltc/offset", "value": "02:00:00:00"}])");
    await_clock([](const Json& now) { return now["seconds"] < 100 && now["source"] == "ltc"; });
    call("undo");
    await_clock([](const Json& now) { return now["seconds"] > 7200; });
    host->patch(R"([{"op": "remove", "path": "/clock/ltc"}])");
    const Json freed = await_source("system");
    await_clock([&](const Json& now) { return now["seconds"] > freed["seconds"]; });
}

TEST_F(Clocked, TheToolsKnowOfTheFile) {
    folder.write("show/show.json", clocked_show(R"({"ltc": {"file": "../sound/ltc.wav", "channel": 2}})"));
    for (const Finished& missing : {ghostlight(folder, {"validate", "show/show.json"}),
                                    ghostlight(folder, {"render", "show/show.json", "--frames", "1"})}) {
        EXPECT_EQ(missing.exit.code, 1);
        EXPECT_THAT(missing.errors, HasSubstr("sound/ltc.wav"));
    }
    write_wav(folder / "sound/ltc.wav", LtcSignal(fps_25, {1}).play(25).samples);
    EXPECT_THAT(ghostlight(folder, {"render", "show/show.json", "--frames", "1"}).errors, HasSubstr("no channel 2"));
    write_wav(folder / "sound/ltc.wav", LtcSignal(fps_25, {1}).play(25).samples, 2);
    ASSERT_EQ(ghostlight(folder, {"pack", "show/show.json", "packed"}).exit.code, 0);
    std::filesystem::remove_all(folder / "sound");
    EXPECT_EQ(ghostlight(folder, {"render", "packed/show.json", "--frames", "1"}).exit.code, 0);
}

TEST_F(Clocked, TapsSetTheTempoOutliveTheEngineAndGiveWayToAnEdit) {
    start("{}");
    status();
    // A tap is timed between its request and its reply, however slow the machine is.
    std::array<Clock::time_point, 4> times;
    Json reply;
    do {
        call("clock_tap", {{"clear", true}});
        times[0] = Clock::now();
        EXPECT_EQ(call("clock_tap")["tempo"], nullptr);
        times[1] = Clock::now();
        std::this_thread::sleep_for(std::chrono::milliseconds(300));
        times[2] = Clock::now();
        reply = call("clock_tap");
        times[3] = Clock::now();
    } while (times[3] - times[0] > std::chrono::seconds(2));
    EXPECT_EQ(reply["leads"], true);
    EXPECT_GE(reply["tempo"], 60'000 / milliseconds(times[3] - times[0]));
    EXPECT_LE(reply["tempo"], 60'000 / milliseconds(times[2] - times[1]));
    EXPECT_EQ(await("clock_source")["source"], "tap");
    crash();
    EXPECT_EQ(clock()["source"], "tap");
    EXPECT_EQ(clock()["tempo"], reply["tempo"]);
    host->patch(R"([{"op": "add", "path": "/clock/tempo", "value": 77}])");
    EXPECT_EQ(await_source("system")["tempo"], 77);
    EXPECT_EQ(clock()["locates"], 0);
}

TEST_F(Clocked, ALocatePutsTheNextFrameThere) {
    start(R"({"tempo_map": [{"seconds": 10, "tempo": 60}]})", {"--paused"});
    step(3);
    EXPECT_EQ(call("clock_locate", {{"beat", 25}})["seconds"], 15);
    step();
    EXPECT_EQ(clock()["seconds"], 15);
    EXPECT_EQ(clock()["beat"], 25);
    EXPECT_EQ(clock()["tempo"], 60);
    call("clock_locate", {{"seconds", -0.5}});
    step(31);
    EXPECT_EQ(clock()["beat"], 0);
    EXPECT_THAT(host->refusal("clock_locate"), HasSubstr(R"(one of "seconds" and "beat")"));
    EXPECT_THAT(host->refusal("clock_locate", {{"seconds", "1"}}), HasSubstr("must be a number"));
}

} // namespace
} // namespace ghost::test
