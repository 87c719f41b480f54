#include "base/files.hpp"
#include "booth.hpp"

namespace ghost::test {
namespace {

using testing::HasSubstr;

class Recording : public Booth {
protected:
    /// Its state depends on when each input came, and on the length of each frame.
    void start() {
        settings["guard"] = {{"enabled", false}};
        open(R"('fader': {'type': 'osc.in', 'inputs': {'address': '/fader'}}, 'key': {'type': 'input.key'},
                'cc': {'type': 'midi.cc', 'inputs': {'port': 'no such desk'}}, 'mouse': {'type': 'input.mouse'},
                'slow': {'type': 'debug.fault', 'inputs': {'ms': 40}},
                'sum': {'type': 'motion.integrate', 'inputs': {'rate': [{'from': 'fader'}, {'from': 'key'}, {'from': 'cc'}, {'from': 'mouse.x'}]}},
                'out': {'type': 'image.solid', 'inputs': {'color': {'from': 'sum'}}})",
             {"--offscreen", "--record", "take.rec"});
    }
    void let_play(int frames = 3) {
        const int end = status()["frame"].get<int>() + frames;
        await_status([end](const Json& status) { return status["frame"] >= end; });
    }
    Json finish() {
        call("clock_pause");
        const Json hashed = call("state_hash");
        call("quit", {{"discard", true}});
        host->wait_for_exit();
        return hashed;
    }
    Finished replay(std::vector<std::string> options = {}) {
        options.insert(options.begin(), {"render", "show.json", "--replay", "take.rec", "--json"});
        return ghostlight(folder, options);
    }
    Json report(const std::vector<std::string>& options = {}) {
        const Finished finished = replay(options);
        EXPECT_EQ(finished.exit.code, 0) << finished.errors;
        return Json::parse(finished.output);
    }
};

TEST_F(Recording, ReplaysInputsLateFramesEditsAndARestartToTheSameHash) {
    start();
    oscsend({"/fader", "f", "0.3"});
    call("control_input", {{"key", "space"}, {"down", true}, {"mouse", {0.1, 0.2}}});
    let_play();
    set("slow", "mode", "slow");
    call("control_input", {{"midi", {0xb0, 1, 99}}, {"port", "No such desk"}});
    let_play();
    host->patch(
        R"([{"op": "remove", "path": "/nodes/slow"}, {"op": "add", "path": "/nodes/fader/inputs/high", "value": 2}])");
    let_play();
    restart_engine();
    oscsend({"/fader", "f", "0.7"});
    let_play();
    set("cc", "high", 0.5);
    step(2);
    EXPECT_EQ(now("key"), "[true]");
    const Json played = finish();

    const Json replayed = report();
    EXPECT_EQ(replayed["frames"], played["frame"]);
    EXPECT_EQ(replayed["state_hash"], played["state_hash"]);
    EXPECT_NE(report({"--inputs-only"})["state_hash"], played["state_hash"]);
}

TEST_F(Recording, IsWholeUpToACrashAndIsNeverOverwritten) {
    start();
    oscsend({"/fader", "f", "0.3"});
    let_play();
    call("clock_pause");
    const Json played = call("state_hash");
    const std::string frames = played["frame"].dump();
    ASSERT_TRUE(eventually([&] { return replay({"--frames", frames}).exit.code == 0; }));
    step(2);
    host.reset(); // By SIGKILL.
    EXPECT_EQ(report({"--frames", frames})["state_hash"], played["state_hash"]);
    EXPECT_THAT(replay({"--frames", "1000000"}).errors, HasSubstr("has only"));
    EXPECT_THAT(ghostlight(folder, {"play", "show.json", "--offscreen", "--record", "take.rec"}).errors,
                HasSubstr("exists"));

    std::string bytes = read_file(folder / "take.rec", 1 << 20);
    const int whole = report()["frames"];
    folder.write("take.rec", bytes.substr(0, bytes.size() - 5));
    EXPECT_EQ(report()["frames"], whole - 1);
    bytes[bytes.size() / 2] ^= 1;
    folder.write("take.rec", bytes);
    EXPECT_THAT(replay().errors, HasSubstr("take.rec is damaged at byte"));
    folder.write("take.rec", "ghostlight recording 2\n");
    EXPECT_THAT(replay().errors, HasSubstr("needs a newer Ghostlight"));
}

} // namespace
} // namespace ghost::test
