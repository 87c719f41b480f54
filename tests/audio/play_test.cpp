#include "audio/listening.hpp"
#include "base/files.hpp"
#include "cli/bench/clock_signals.hpp"
#include "io/audio/capture.hpp"
#include "support/eventually.hpp"
#include "support/jack.hpp"
#include "support/mcp_client.hpp"
#include "support/program.hpp"
#include "support/sound_server.hpp"

#include <fmt/format.h>

#include <numbers>

namespace ghost::test {
namespace {

using testing::HasSubstr;

/// The shipped program between two null sinks: it plays to "stage", and listens to the monitor of "room".
class Hall : public testing::Test {
protected:
    void play(std::string_view nodes, std::string_view option = "", const std::string& settings = "") {
        folder.write("show.json", sound_show(nodes, settings + "'audio': {'output': 'STAGE', 'latency_ms': 100},"));
        std::vector<std::string> arguments{"show.json", "--offscreen"};
        if (!option.empty()) {
            arguments.emplace_back(option);
        }
        host = std::make_unique<McpClient>(folder, arguments);
    }

    /// Two minutes of `level` on the left, and on the right a two-hundredth of the position.
    void write_ruler(float level) const {
        Samples positions(120UZ * 4000);
        for (double at = 0; float& position : positions) {
            position = static_cast<float>(at++ / 4000 / 200);
        }
        write_sound(folder / "ruler.wav", interleave(Samples(positions.size(), level), positions), 4000, 2);
    }

    double pin(std::string_view name) { return host->call("pin_get", {{"pin", name}})["value"][0]; }
    Json status() { return host->call("status"); }
    void set(std::string_view path, const Json& value) {
        host->call("show_patch", {{"patch", {{{"op", "add"}, {"path", path}, {"value", value}}}}});
    }
    bool reports(std::string_view text) {
        return eventually(
            [&] { return text.empty() ? status()["errors"].empty() : status()["errors"].dump().contains(text); });
    }

    float heard(int channel) const { return stage.ring()->sample(stage.ring()->count() - 1, channel); }
    /// Whether the left stays at a level for a quarter of a second.
    bool plays(double level) const {
        const std::int64_t since = stage.ring()->count();
        return eventually([&] {
            const std::int64_t end = stage.ring()->count();
            bool steady = end - since > 12000;
            for (std::int64_t index = end - 12000; steady && index < end; ++index) {
                steady = std::abs(stage.ring()->sample(index, 0) - level) < 1e-3;
            }
            return steady;
        });
    }
    /// Whether the ruler, at gain 1 on the right, is within 50 ms of the show's clock and `ahead` of it.
    bool is_in_time(double ahead = 0) {
        return eventually([&] {
            const double seconds = status()["clock"]["seconds"];
            return seconds > 0.2 && std::abs((200 * heard(1)) - ahead - seconds) < 0.05;
        });
    }

    std::unique_ptr<SoundServer> server = std::make_unique<SoundServer>(std::vector<std::string>{"room", "stage"});
    audio::Capture stage{"of stage"};
    Scratch folder;
    std::unique_ptr<McpClient> host;
};

constexpr std::string_view ruler = R"(
    'song': {'type': 'audio.file', 'inputs': {'file': 'ruler.wav'}},
    'bus': {'type': 'audio.bus', 'inputs': {'sounds': @song}},
    'speakers': {'type': 'audio.output', 'inputs': {'sounds': @bus}})";

constexpr std::string_view listener = R"(
    'mic': {'type': 'audio.input', 'inputs': {'device': 'of room'}},
    'level': {'type': 'audio.level', 'inputs': {'sound': @mic}},
    'bins': {'type': 'audio.spectrum', 'inputs': {'sound': @mic}},
    'hit': {'type': 'audio.onset', 'inputs': {'sound': @mic}},
    'speakers': {'type': 'audio.output', 'inputs': {}})";

TEST_F(Hall, AFileComesOutInTimeAndAtItsGainThroughPausesStepsAndRestarts) {
    write_ruler(0.5);
    play(ruler);
    EXPECT_TRUE(plays(0.5));
    EXPECT_TRUE(is_in_time());
    set("/nodes/bus/inputs/gain", 0.25);
    EXPECT_TRUE(plays(0.125));
    set("/nodes/bus/inputs/gain", 1);
    host->call("clock_step", {{"frames", 120}});
    EXPECT_TRUE(plays(0));
    host->call("clock_resume");
    EXPECT_TRUE(is_in_time());
    kill(status()["engine_pid"], SIGKILL);
    ASSERT_TRUE(eventually([&] { return status()["restarts"] == 1; }));
    EXPECT_TRUE(plays(0.5));
    EXPECT_TRUE(is_in_time());
    host->call("clock_locate", {{"seconds", 50}});
    EXPECT_TRUE(eventually([&] { return 200 * heard(1) > 50; }));
    EXPECT_TRUE(is_in_time());
    set("/audio/delay_ms", 500);
    EXPECT_TRUE(is_in_time(-0.5));
    host->patch(R"([{"op": "remove", "path": "/nodes/speakers"}])");
    EXPECT_TRUE(eventually([] { return SoundServer::streams() == 1; }));
}

TEST_F(Hall, AFileFollowsTheSpeedOfTimecode) {
    write_ruler(0.5);
    write_sound(folder / "ltc.wav", cli::bench::LtcSignal(TimecodeRate::fps_25, {0, 0, 10, 0}).play(2000, 1.1).samples);
    play(ruler, "", "'clock': {'ltc': {'file': 'ltc.wav'}},");
    EXPECT_TRUE(is_in_time());
    EXPECT_TRUE(eventually([&] {
        const audio::CaptureRing& ring = *stage.ring();
        const std::int64_t last = ring.count() - 1;
        const auto speed_before = [&](std::int64_t end) {
            return 200 * 100 * (ring.sample(end, 1) - ring.sample(end - 480, 1));
        };
        return heard(1) > 10.0 / 200 && std::abs(speed_before(last) - 1.1) < 0.01 &&
               std::abs(speed_before(last - 4800) - 1.1) < 0.01;
    }));
}

TEST(Devices, AreListed) {
    const JackServer jack;
    const MidiPeer peer("pads");
    const SoundServer server({"room", "stage"});
    const Scratch folder;
    const Json listed = Json::parse(ghostlight(folder, {"devices", "--json"}).output);
    EXPECT_EQ(listed["audio_outputs"][0],
              (Json{{"name", "room"}, {"id", "room"}, {"channels", 2}, {"rate", 48000}, {"default", true}}));
    EXPECT_EQ(listed["audio_inputs"][1]["name"], "Monitor of stage");
    EXPECT_THAT(listed["midi_inputs"].dump(), HasSubstr("pads"));
    EXPECT_THAT(ghostlight(folder, {"devices"}).output,
                HasSubstr("Audio outputs:\n  room  (2 ch, 48000 Hz, default)\n"));
    folder.write("show.json", sound_show(""));
    EXPECT_EQ(McpClient(folder).call("devices")["audio_outputs"], listed["audio_outputs"]);
}

TEST_F(Hall, TheSoundGoesOnWhileFramesStall) {
    write_ruler(0.5);
    play(std::string(ruler) + ", 'stall': {'type': 'debug.fault', 'inputs': {'mode': 'slow', 'ms': 200}}");
    EXPECT_TRUE(plays(0.5));
}

TEST_F(Hall, AFileIsReloadedOnSaveAndABrokenSaveLeavesTheOldOnePlaying) {
    play(ruler);
    EXPECT_TRUE(reports("ruler.wav: No such file"));
    write_ruler(0.5);
    EXPECT_TRUE(plays(0.5));
    write_file(folder / "ruler.wav", "not a sound", Durability::crash);
    EXPECT_TRUE(reports("ruler.wav is damaged"));
    EXPECT_EQ(status()["errors"].size(), 1);
    EXPECT_TRUE(plays(0.5));
    write_ruler(0.25);
    EXPECT_TRUE(plays(0.25));
    EXPECT_TRUE(reports(""));
}

TEST_F(Hall, AnInputIsAnalysedAndReachesTheSpeakersOnlyByWire) {
    auto playing = server->play("room", sine(1500, 0.5, 60));
    play(listener);
    EXPECT_TRUE(eventually([&] { return std::abs(pin("level") - (0.5 / std::numbers::sqrt2)) < 1e-3; }));
    EXPECT_TRUE(eventually(
        [&] { return std::abs(host->call("pin_get", {{"pin", "bins"}})["value"][64].get<double>() - 0.5) < 1e-3; }));
    EXPECT_TRUE(plays(0));
    playing = server->play("room", Samples(3'000'000, 0.25));
    set("/nodes/speakers/inputs/sounds", {{"from", "mic"}});
    EXPECT_TRUE(plays(0.25));

    host->call("clock_pause");
    const double held = pin("level");
    EXPECT_TRUE(plays(0.25));
    set("/nodes/speakers/inputs/mute", true);
    EXPECT_TRUE(plays(0));
    playing.reset();
    host->screenshot();
    EXPECT_EQ(pin("level"), held);
    host->call("clock_resume");
    set("/nodes/mic/inputs/left", 5);
    EXPECT_TRUE(reports("there is no channel 5: the input has 2"));
}

TEST_F(Hall, ARecordingOfAnInputReplaysToTheSameHash) {
    const auto playing = server->play("room", noise(0.2, 60));
    play(std::string(listener) + ", 'tempo': {'type': 'audio.tempo', 'inputs': {'sound': @mic}}", "--record=take.rec");
    ASSERT_TRUE(eventually([&] { return pin("level") > 0.15; }));
    host->call("clock_pause");
    const Json played = host->call("state_hash");
    host->call("quit");
    host->wait_for_exit();
    const auto hash_of = [&](const std::string& option) {
        const Finished finished = ghostlight(folder, {"render", "show.json", option, "--json"});
        EXPECT_EQ(finished.exit.code, 0) << finished.errors;
        return Json::parse(finished.output)["state_hash"];
    };
    EXPECT_EQ(hash_of("--replay=take.rec"), played["state_hash"]);
    EXPECT_NE(hash_of("--frames=" + played["frame"].dump()), played["state_hash"]);
}

TEST_F(Hall, DevicesAndTheServerMayComeAndGo) {
    write_ruler(0.5);
    server->unplug("stage");
    play(std::string(ruler) + R"(, 'mic': {'type': 'audio.input', 'inputs': {'device': 'of stage'}},
                                   'level': {'type': 'audio.level', 'inputs': {'sound': @mic}})");
    const auto is_back = [&] {
        return plays(0.5) && is_in_time() && reports("") && eventually([&] { return pin("level.peak") > 0.49; });
    };
    EXPECT_TRUE(reports(R"(audio output \"STAGE\" is absent)"));
    server->plug("stage");
    EXPECT_TRUE(is_back());
    server->unplug("stage");
    EXPECT_TRUE(reports(R"(audio input \"of stage\" is absent)"));
    EXPECT_TRUE(eventually([&] { return pin("level") < 0.01; }));
    EXPECT_TRUE(eventually([] { return SoundServer::streams() == 0; })) << "nothing moves to another device";
    server->unplug("room"); // Which leaves the server with no device at all.
    server->plug("stage");
    EXPECT_TRUE(is_back());
    server.reset();
    EXPECT_TRUE(reports("no PulseAudio or PipeWire server answers"));
    server = std::make_unique<SoundServer>();
    EXPECT_TRUE(is_back());
    EXPECT_EQ(status()["restarts"], 0);
}

TEST_F(Hall, AServerThatHangsHoldsUpNeitherFramesNorTheEnd) {
    play(listener);
    ASSERT_TRUE(eventually([] { return SoundServer::streams() == 3; }));
    server->process().kill(SIGSTOP);
    set("/nodes/mic/inputs/device", "stage");
    set("/audio/output", "room");
    const int frame = status()["frame"];
    EXPECT_TRUE(eventually([&] { return status()["frame"] > frame + 30; }));
    EXPECT_EQ(status()["restarts"], 0);
    host->call("quit");
    EXPECT_EQ(host->wait_for_exit().code, 0);
}

TEST_F(Hall, SteppedFramesOpenNoDeviceAndLoadWhatTheyNeedOnly) {
    write_ruler(0.5);
    play(std::string(listener) + R"(, 'song': {'type': 'audio.file', 'inputs': {'file': 'ruler.wav'}},
        'wave': {'type': 'audio.waveform', 'inputs': {'sound': @song, 'count': 1}})",
         "--paused");
    host->call("clock_step", {{"frames", 31}});
    EXPECT_NEAR(200 * pin("wave.right"), 0.5, 1e-3);
    const auto libraries = [&] {
        return run_process({{"cat", fmt::format("/proc/{}/maps", status()["engine_pid"].get<int>())}},
                           std::chrono::minutes(1))
            .output;
    };
    EXPECT_THAT(libraries(), testing::AllOf(HasSubstr("libsndfile"), testing::Not(HasSubstr("libpulse"))));
    play("", "");
    ASSERT_TRUE(eventually([&] { return status()["frame"] > 2; }));
    EXPECT_THAT(libraries(), testing::Not(testing::AnyOf(HasSubstr("libsndfile"), HasSubstr("libpulse"))));
}

} // namespace
} // namespace ghost::test
