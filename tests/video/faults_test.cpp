#include "base/files.hpp"
#include "cinema.hpp"
#include "cli/bench/subject.hpp"
#include "support/eventually.hpp"

#include <fmt/format.h>

#include <random>

namespace ghost::test {
namespace {

using testing::HasSubstr;

class Faults : public Cinema {
protected:
    void SetUp() override { ffmpeg(counter() + "-qp 8 -g 8 -pix_fmt yuv420p -movflags +faststart a.mp4"); }
    std::string read(std::string_view name) const { return read_file(folder / name, 1 << 24); }
    int restarts() { return host->call("status")["restarts"]; }
};

TEST_F(Faults, ABadFileFailsOnlyItsNodeUntilItIsMended) {
    ffmpeg(counter() + "-c:v ffv1 whole.mkv -c:v hap -movflags +faststart whole.mov late.mp4");
    start(show_of(R"("file": "a.mp4")", R"("other": {"type": "video.file", "inputs": {"file": "none.mp4"}})"));
    EXPECT_EQ(watch(2), (Numbers{0, 1}));
    EXPECT_THAT(errors(), testing::MatchesRegex("other: cannot read .*none.mp4: No such file or directory\n"));
    for (const std::string name : {"a.mp4", "whole.mkv", "whole.mov", "late.mp4"}) {
        const std::string whole = read(name);
        folder.write("cut-" + name, whole.substr(0, whole.size() - 200));
        set("file", "cut-" + name, "other");
        step();
        EXPECT_THAT(errors(), testing::MatchesRegex("other: .*cut short.*\n")) << name;
    }
    EXPECT_EQ(watch(1), Numbers{6});
    folder.write("cut-late.mp4", read("a.mp4"));
    EXPECT_TRUE(eventually([&] { return step(), errors().empty(); })) << errors();

    folder.write("broken.json", show_of(R"("file": "cut-whole.mov")"));
    const Finished finished = ghostlight(folder, {"render", "broken.json", "--frames", "1"});
    EXPECT_EQ(finished.exit.code, 1);
    EXPECT_THAT(finished.errors, HasSubstr("node \"clip\""));
}

TEST_F(Faults, DamageAnywhereCostsNoEngine) {
    ffmpeg(counter() + "-c:v hap -chunks 2 b.mov c.webm d.gif -c:v prores e.mov");
    std::mt19937 random(3); // NOLINT(bugprone-random-generator-seed): it must repeat
    int failed = 0;
    for (int trial = 0; trial < 30; ++trial) {
        const std::string name = std::array{"a.mp4", "b.mov", "c.webm", "d.gif", "e.mov"}[trial % 5];
        std::string bytes = read(name);
        for (int hit = 0; hit < 4 + trial; ++hit) {
            bytes[random() % bytes.size()] = static_cast<char>(random());
        }
        load(
            fmt::format(R"("file": "{}", "speed": 4)", folder.write(fmt::format("{}{}", trial, name), bytes).string()));
        step(9);
        failed += errors().empty() ? 0 : 1;
    }
    EXPECT_GT(failed, 10);
    EXPECT_EQ(restarts(), 0);
}

TEST_F(Faults, OutlivesItsDecoderTheDeviceAndTheEngine) {
    const std::filesystem::path layer = program_file().parent_path() / "loss/layer";
    start(show_of(R"("file": "a.mp4", "sync": "free")"),
          {fmt::format("VK_ADD_LAYER_PATH={}:{}", layer.string(),
                       std::getenv("VK_ADD_LAYER_PATH")), // NOLINT(concurrency-mt-unsafe)
           "VK_INSTANCE_LAYERS=VK_LAYER_GHOSTLIGHT_faults", "FAULT_FILE=" + folder.write("faults", "").string()});
    EXPECT_EQ(watch(2), (Numbers{0, 1}));
    for (const char* name : {"ghostlight-vide", "video-clip"}) {
        ASSERT_EQ(processes(name).size(), 1) << name;
    }
    const int forker = processes("ghostlight-vide")[0];
    kill(processes("video-clip")[0], SIGSEGV);
    kill(forker, SIGKILL);
    EXPECT_EQ(watch(20), counting(2, 20));

    write_file(folder / "faults", "submit 1 lost sticky", Durability::crash);
    EXPECT_EQ(watch(20), counting(22, 20));
    EXPECT_EQ(host->call("status")["gpu"]["recoveries"], 1);
    folder.write("faults", "");

    kill(host->call("status")["engine_pid"], SIGKILL);
    ASSERT_TRUE(eventually([&] { return restarts() == 1; }));
    EXPECT_EQ(watch(3), counting(12, 3));
    EXPECT_EQ(errors(), "");
}

TEST_F(Faults, AStalledDecoderRepeatsThePicture) {
    load_file("a.mp4");
    step();
    const int decoder = processes("video-clip").at(0);
    kill(decoder, SIGSTOP);
    host->call("clock_resume");
    EXPECT_TRUE(eventually([&] { return pin("clip.late") > 3; }));
    EXPECT_GT(color()[0], 8);
    EXPECT_EQ(errors(), "");
    kill(decoder, SIGCONT);
    EXPECT_TRUE(eventually([&] { return number_of(color()) > 20; }));
}

TEST_F(Faults, AHiddenClipDecodesNothingAndIsReadyToStart) {
    start(show_of("", R"("next": {"type": "video.file", "inputs": {"file": "a.mp4"}})", "image.tint"));
    step(3);
    const int decoder = processes("video-clip").at(0);
    // It has let its decoding threads go.
    ASSERT_TRUE(eventually([&] { return cli::bench::usage_of(decoder).threads == 2; }));
    kill(decoder, SIGSTOP); // An exact frame would now wait for ever for anything that it did not have.
    step(40);
    set("restart", true, "next");
    set("image", {{"from", "next"}});
    EXPECT_EQ(watch(5), counting(0, 5));
    kill(decoder, SIGCONT);
    EXPECT_EQ(watch(5), counting(5, 5));
}

TEST_F(Faults, ACutToARunningClipNeverFlashesItsFirstFrame) {
    start(show_of("", R"("next": {"type": "video.file", "inputs": {"file": "a.mp4", "speed": 0.001}})", "image.tint"));
    step();
    kill(processes("video-clip").at(0), SIGSTOP);
    locate(500);
    host->call("clock_resume");
    ASSERT_TRUE(eventually([&] { return pin("next.position") >= 0.5; }));
    set("image", {{"from", "next"}});
    ASSERT_TRUE(eventually([&] { return pin("next.late") > 1; }));
    EXPECT_EQ(color(), (Rgba{0, 0, 0, 255}));
    kill(processes("video-clip").at(0), SIGCONT);
    EXPECT_TRUE(eventually([&] { return number_of(color()) >= 15; }));
}

TEST_F(Faults, ADeckLaunchesEachClipFromItsFirstFrame) {
    start(show_of(R"("clips": [{"from": "one"}, {"from": "two"}], "clip": 0, "quantize": "now", "transition": "cut")",
                  R"("one": {"type": "video.file", "inputs": {"file": "a.mp4"}},
                     "two": {"type": "video.file", "inputs": {"file": "a.mp4", "start": 0.5}})",
                  "deck.play"));
    for (int round = 0; round < 2; ++round) {
        set("clip", 0);
        EXPECT_EQ(watch(9), counting(0, 9));
        set("clip", 1);
        EXPECT_EQ(watch(4), counting(15, 4));
    }
}

TEST_F(Faults, SwapsLeaveNothingBehind) {
    // The validation layer holds on to memory of its own.
    const Finished finished = ghostlight(folder, {"bench", "swaps", "--count", "150"}, {"GHOSTLIGHT_VALIDATE=0"});
    EXPECT_EQ(finished.exit.code, 0) << finished.output << finished.errors;
}

TEST_F(Faults, SequencesGrowAndArePacked) {
    std::filesystem::create_directory(folder / "frames");
    ffmpeg(counter() + "-frames:v 3 -start_number 9 frames/f%d.png");
    folder.write("show/show.json", show_of(R"("file": "../frames/f%d.png", "fps": 15)",
                                           R"("other": {"type": "video.file", "inputs": {"file": "../a.mp4"}})"));
    const Finished packed = ghostlight(folder, {"pack", "show/show.json", "packed"});
    ASSERT_EQ(packed.exit.code, 0) << packed.errors;
    std::filesystem::remove_all(folder / "frames");
    std::filesystem::remove(folder / "a.mp4");
    host = std::make_unique<McpClient>(folder, std::vector<std::string>{"packed/show.json", "--offscreen", "--paused"});
    EXPECT_EQ(watch(7), (Numbers{0, 0, 1, 1, 2, 2, 0}));
    EXPECT_EQ(errors(), "");
    folder.write("packed/external/frames/f12.png", read("packed/external/frames/f9.png"));
    EXPECT_TRUE(eventually([&] { return step(), pin("clip.length") > 0.25; }));
}

} // namespace
} // namespace ghost::test
