#include "base/files.hpp"
#include "scripting.hpp"
#include "support/eventually.hpp"

#include <fstream>

namespace ghost::test {
namespace {

namespace fs = std::filesystem;

class Plugins : public Scripting {
protected:
    void install(std::string_view built, std::string_view name, std::string_view how = "") {
        folder.write(fmt::format("plugins/{}.so.how", name), how);
        fs::copy_file(program_file().parent_path() / fmt::format("scripts/plugins/{}.so", built),
                      folder / fmt::format("plugins/{}.so", name));
    }
    void play_with_plugins(std::string_view nodes) { play(nodes, {"--paused", "--plugins", "plugins"}); }

    static constexpr std::string_view unruly = R"("p": {"type": "test.unruly", "inputs": {"words": ["a", "bc"]}},
        "time": {"type": "time.clock"})";
};

TEST_F(Plugins, TheExampleWorksInEveryToolAndOnlyWhenItsFolderIsNamed) {
    install("automaton", "automaton");
    fs::copy_file(source_folder() / "examples/plugin/automaton.json", folder / "show.json");
    folder.write("p.json", R"([{"op": "add", "path": "/nodes/more", "value": {"type": "example.tally"}}])");
    folder.write("t.scenario.json", R"({"show": "show.json", "size": [16, 9],
        "steps": [{"frame": 31, "pin": "rules", "equals": 2}]})");
    for (std::vector<std::string> words :
         std::vector<std::vector<std::string>>{{"validate", "show.json"},
                                               {"nodes", "example"},
                                               {"patch", "show.json", "p.json", "--dry-run"},
                                               {"pack", "show.json", "packed"},
                                               {"test", "t.scenario.json"},
                                               {"render", "show.json", "--frames", "2", "--size", "16x9"}}) {
        EXPECT_EQ(run(words).exit.code, 1) << words[0];
        words.insert(words.end(), {"--plugins", "plugins"});
        const Finished finished = run(words);
        EXPECT_EQ(finished.exit.code, 0) << words[0] << finished.errors << finished.output;
    }
    EXPECT_THAT(run({"nodes", "--plugins", "nowhere"}).errors, HasSubstr("cannot read the folder of plug-ins nowhere"));
}

TEST_F(Plugins, PixelsBecomeAnImageOnEveryFrame) {
    install("automaton", "automaton");
    const auto frames = render(folder, R"({"ghostlight": 1, "size": [160, 90], "output": "out", "nodes": {
        "time": {"type": "time.clock"}, "out": {"type": "example.automaton",
        "inputs": {"rule": 16, "skip": {"from": "time.frame"}, "color": [1, 0.4, 0, 0.6]}}}})",
                               5, {"--plugins", "plugins", "--alpha"});
    for (std::uint32_t frame = 0; frame < frames.size(); ++frame) { // This rule moves the one cell to the right.
        EXPECT_EQ(pixel(frames[frame], 80 + frame, 0), (Rgba{255, 102, 0, 153})) << frame;
        EXPECT_EQ(pixel(frames[frame], 90 + frame, 10), (Rgba{255, 102, 0, 153})) << frame;
        EXPECT_EQ(pixel(frames[frame], 79 + frame, 0), Rgba{}) << frame;
    }
}

TEST_F(Plugins, AFailingCallFailsLikeAnyNodeAndTheKeeperNeverLoadsIt) {
    install("unruly", "unruly");
    play_with_plugins(unruly);
    step(31);
    EXPECT_EQ(first("p.last"), "bc");
    EXPECT_EQ(first("p.beat"), 1);
    const auto has_loaded = [](int process) {
        std::ifstream maps(fmt::format("/proc/{}/maps", process));
        return std::string(std::istreambuf_iterator<char>(maps), {}).contains("unruly.so");
    };
    EXPECT_TRUE(has_loaded(status()["engine_pid"]));
    EXPECT_FALSE(has_loaded(host->process_id()));
    for (const auto& [mode, message] : {std::pair("refuse", "it was told to refuse"),
                                        {"stray", "asked for output 9"},
                                        {"silent", "gave 0 elements on"},
                                        {"huge", "limit"}}) {
        set("p", "mode", mode);
        step();
        EXPECT_THAT(errors(), HasSubstr(message));
    }
    for (int restarts = 0; const char* mode : {"crash", "stall"}) {
        set("p", "mode", mode);
        host->send("clock_step");
        await_restarts(++restarts);
        EXPECT_EQ(status()["quarantined"], Json::array({"p"}));
        step();
        EXPECT_EQ(first("p.count"), 31);
    }
    set("p", "mode", "none");
    step();
    EXPECT_EQ(first("p.count"), 32);
    host->patch(R"([{"op": "remove", "path": "/nodes/p"}])");
    step();
    EXPECT_TRUE(eventually([&] { return host->log().contains("released"); }));
}

TEST_F(Plugins, OneThatGoesWrongOnlyAsTheEngineLoadsItCostsOnlyItsNode) {
    install("unruly", "unruly");
    play_with_plugins(unruly);
    step();
    folder.write("plugins/unruly.so.how", "crash");
    kill(status()["engine_pid"], SIGKILL);
    await_restarts(2);
    EXPECT_EQ(status()["quarantined"], Json::array({"p"}));
    step();
    EXPECT_EQ(first("time.frame"), 1);
}

TEST_F(Plugins, ThoseThatCannotLoadAreLeftOutWithTheirReasons) {
    const std::map<std::string, std::string> reasons{{"crash", "SIGSEGV"},
                                                     {"exit", "exited with code 0"},
                                                     {"hang", "did not load within 5 s"},
                                                     {"version", "for version 2 of the interface"},
                                                     {"null", "returned NULL"},
                                                     {"clash", "\"math.add\" is left out: Ghostlight has a node"},
                                                     {"nameless", "its name must be"},
                                                     {"idle", "no run function"},
                                                     {"unlisted", "counts 2 inputs, but lists none"},
                                                     {"wild", "SIGSEGV"},
                                                     {"choiceless", "an enum with no choices"},
                                                     {"twice", "\"mode\" is declared twice"},
                                                     {"type", "of type 99"},
                                                     {"image", "an input cannot be an image"},
                                                     {"second", "a.so has a node of that name"}};
    for (const auto& [how, reason] : reasons) {
        install("unruly", how, how);
    }
    install("unruly", "a");
    folder.write("plugins/text.so", "This is no library, though it is long enough to have the header of one.");
    play_with_plugins(std::string(unruly) + R"(, "lost": {"type": "gone.node"})");
    step();
    EXPECT_EQ(first("p.count"), 1);
    for (const auto& [how, reason] : reasons) {
        EXPECT_THAT(host->log(), testing::ContainsRegex(fmt::format("/{}\\.so[^\n]*{}", how, reason)));
    }
    EXPECT_THAT(host->log(), testing::ContainsRegex("text\\.so is left out[^\n]*ELF"));
}

} // namespace
} // namespace ghost::test
