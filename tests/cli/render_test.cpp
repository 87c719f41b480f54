#include "base/files.hpp"
#include "support/program.hpp"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace ghost::test {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;

constexpr std::string_view fading = R"({"ghostlight": 1, "size": [32, 18], "fps": 4, "output": "mix", "nodes": {
    "time": {"type": "time.clock"},
    "white": {"type": "image.solid"},
    "mix": {"type": "image.blend", "inputs": {"b": {"from": "white"}, "opacity": {"from": "time.seconds"}}}}})";

std::string contents(const std::filesystem::path& file) { return read_file(file, SIZE_MAX); }

TEST(Render, FrameKIsAtStartPlusKOverFps) {
    const Scratch folder;
    const auto frames = render(folder, fading, 3, {"--start", "0.5", "--size", "20x10"});
    EXPECT_EQ(frames[0].size, (Size{20, 10}));
    EXPECT_EQ(pixel(frames[0], 3, 3), (Rgba{188, 188, 188, 255}));
    EXPECT_EQ(pixel(frames[2], 3, 3), (Rgba{255, 255, 255, 255}));
    EXPECT_EQ(pixel(render(folder, fading, 2, {"--alpha"})[1], 0, 0), (Rgba{255, 255, 255, 64}));
}

TEST(Render, AColourComesOutAsAPickerShowsIt) {
    const auto frames = render(Scratch(), R"({"ghostlight": 1, "size": [2, 2], "output": "grey",
        "nodes": {"grey": {"type": "image.solid", "inputs": {"color": [0.5, 0.3, 0.1]}}}})");
    EXPECT_EQ(pixel(frames[0], 0, 0), (Rgba{128, 77, 26, 255}));
}

/// Builds a locale whose decimal point is a comma, since a bare machine has none, and returns what selects it.
std::vector<std::string> comma_locale(const Scratch& folder) {
    const auto characters =
        folder.write("characters", "<code_set_name> TINY\nCHARMAP\n<U002C> \\x2c\n<U002E> \\x2e\nEND CHARMAP\n");
    const auto numbers = folder.write(
        "numbers", "LC_NUMERIC\ndecimal_point \"<U002C>\"\nthousands_sep \"<U002E>\"\ngrouping 3\nEND LC_NUMERIC\n");
    run_process({{"localedef", "-c", "-f", characters, "-i", numbers, folder / "comma"}}, std::chrono::minutes(1));
    std::vector<std::string> environment{"LC_ALL", "LANG=C", "LC_NUMERIC=comma", "LOCPATH=" + folder.path().string()};
    EXPECT_EQ(run_process({{"locale", "decimal_point"}, environment}, std::chrono::minutes(1)).output, ",\n");
    return environment;
}

TEST(Render, ABomLineEndsThePathAndTheLocaleChangeNothing) {
    const Scratch folder;
    std::string show(fading);
    show.insert(show.find(R"("type": "image.solid")"), R"("inputs": {"color": [0.75, 0.5, 0.25]}, )");
    render(folder, show, 2);
    std::string windows = "\xEF\xBB\xBF";
    for (const char letter : show) {
        windows += letter == '\n' ? "\r\n" : std::string(1, letter);
    }
    folder.write("Bühne 舞台/50%.json", windows);
    const Finished finished = ghostlight(
        folder, {"render", "Bühne 舞台/50%.json", "--frames", "1", "--start", "0.25", "--out", "é/100%%_%03d.png"},
        comma_locale(folder));
    ASSERT_EQ(finished.exit.code, 0) << finished.errors;
    EXPECT_EQ(finished.output, "");
    EXPECT_THAT(finished.errors, HasSubstr("#] 1/1 frames"));
    EXPECT_EQ(contents(folder / "é/100%_000.png"), contents(folder / "frame_1.png"));
}

TEST(Render, TheReportAddsUpAndAStillBranchIsDrawnOnce) {
    const Scratch folder;
    folder.write("show.json", R"({"ghostlight": 1, "size": [64, 36], "output": "turn", "nodes": {
        "time": {"type": "time.clock"},
        "noise": {"type": "image.noise"},
        "soft": {"type": "image.blur", "inputs": {"image": {"from": "noise"}, "sigma": 3}},
        "turn": {"type": "image.transform", "inputs": {"image": {"from": "soft"}, "rotate": {"from": "time"}}}}})");
    const auto run = [&](const char* frames) {
        EXPECT_EQ(ghostlight(folder, {"render", "show.json", "--frames", frames, "--report", "report.json"}).exit.code,
                  0);
        return json::parse(contents(folder / "report.json"));
    };
    const json report = run("12");
    double phases = 0;
    for (const char* phase : {"graph", "record", "wait", "untimed"}) {
        EXPECT_GE(report["cpu_ms"].at(phase), 0) << phase;
        phases += report["cpu_ms"][phase].get<double>();
    }
    EXPECT_NEAR(phases, report["frame_ms"]["mean"], 1e-9);
    EXPECT_LE(report["frame_ms"]["p50"], report["frame_ms"]["max"]);
    EXPECT_EQ(report["frames"], 12);
    EXPECT_EQ(report["dispatches_per_frame"], 1);
    EXPECT_EQ(report["gpu_ms"].size(), 1);
    EXPECT_GT(report["gpu_memory_mb"], 0);
    EXPECT_EQ(run("12")["state_hash"], report["state_hash"]);
    EXPECT_NE(run("11")["state_hash"], report["state_hash"]);
}

TEST(Render, ANodeInErrorEndsItAndIsNamed) {
    const Scratch folder;
    folder.write("late.json", R"({"ghostlight": 1, "size": [8, 8], "nodes": {"time": {"type": "time.clock"},
        "mode": {"type": "math.multiply", "inputs": {"a": {"from": "time.frame"}, "b": 0.5}},
        "culprit": {"type": "debug.fault", "inputs": {"mode": {"from": "mode"}}}}})");
    Finished finished = ghostlight(folder, {"render", "late.json", "--frames", "4", "--out", "%d.png"});
    EXPECT_EQ(finished.exit.code, 1);
    EXPECT_THAT(finished.errors, HasSubstr("frame 2: node \"culprit\""));
    EXPECT_TRUE(std::filesystem::exists(folder / "1.png"));
    EXPECT_FALSE(std::filesystem::exists(folder / "2.png"));

    folder.write(
        "typo.json",
        "{\"ghostlight\": 1, \"nodes\": {\n\"soft\": {\"type\": \"image.blur\", \"inputs\": {\"sigam\": 2}}}}");
    finished = ghostlight(folder, {"render", "typo.json", "--frames", "1"});
    EXPECT_EQ(finished.exit.code, 1);
    EXPECT_THAT(finished.errors, AllOf(HasSubstr("typo.json:2"), HasSubstr("\"soft\""), HasSubstr("mean \"sigma\"")));
}

TEST(Render, BadInputIsOneAndWrongUsageIsTwo) {
    const Scratch folder;
    folder.write("show.json", fading);
    using Words = std::vector<std::string>;
    for (const auto& [words, code, message] : std::vector<std::tuple<Words, int, std::string>>{
             {{}, 2, "subcommand"},
             {{"rendr", "show.json"}, 2, "mean \"render\""},
             {{"render", "show.json"}, 2, "--frames"},
             {{"render", "show.json", "--frames", "0"}, 2, "--frames"},
             {{"render", "show.json", "--frames", "2", "--out", "one.png"}, 2, "%04d"},
             {{"render", "show.json", "--frames", "1", "--out", "%s%n.gif"}, 2, ".png"},
             {{"render", "show.json", "--frames", "1", "--size", "12"}, 2, "WIDTHxHEIGHT"},
             {{"render", "show.json", "--frames", "1", "--size", "99999x1"}, 2, "limit"},
             {{"render", "absent.json", "--frames", "1"}, 1, "absent.json"},
             {{"render", "show.json", "--frames", "1", "--gpu", "abacus"}, 1, "abacus"},
             {{"play", "show.json", "--offscreen", "--gpu", "abacus"}, 1, "abacus"},
             {{"render", "show.json", "--frames", "1", "--out", "show.json/a.png"}, 1, "cannot write"},
             {{"nodes", "image.blurr"}, 1, "mean \"image.blur\""},
             {{"bench", "chian"}, 2, "mean \"chain\""}}) {
        const Finished finished = ghostlight(folder, words);
        EXPECT_EQ(finished.exit.code, code) << testing::PrintToString(words);
        EXPECT_THAT(finished.errors, HasSubstr(message));
    }
}

TEST(New, WritesAShowThatRendersAndNeverOverwritesOne) {
    const Scratch folder;
    ASSERT_EQ(ghostlight(folder, {"new", "a/b"}).exit.code, 0);
    EXPECT_EQ(ghostlight(folder, {"render", "a/b/show.json", "--frames", "1", "--size", "32x18"}).exit.code, 0);
    folder.write("a/b/show.json", "mine");
    EXPECT_EQ(ghostlight(folder, {"new", "a/b"}).exit.code, 1);
    EXPECT_EQ(contents(folder / "a/b/show.json"), "mine");
}

TEST(Bench, EachWorkloadChecksItsWorkAndIsAnOrdinaryShow) {
    const Scratch folder;
    for (const auto& [name, count] : {std::pair("graph", "300"),
                                      {"static", "300"},
                                      {"spread", "9000"},
                                      {"script", "9000"},
                                      {"chain", "16"},
                                      {"layers", "3"},
                                      {"blur", "2"}}) {
        const std::vector<std::string> words{"bench", name,     "--count", count,   "--frames",
                                             "3",     "--size", "96x54",   "--json"};
        const Finished finished = ghostlight(folder, words);
        ASSERT_EQ(finished.exit.code, 0) << finished.output << finished.errors;
        const json result = json::parse(finished.output);
        EXPECT_FALSE(result["quality"].empty()) << name;
        EXPECT_FALSE(result.contains("peer"));
        if (name == std::string_view("chain")) {
            EXPECT_EQ(result["dispatches_per_frame"], 1);
            ASSERT_EQ(ghostlight(folder, {"bench", name, "--size", "96x54", "--emit", "emitted.json"}).exit.code, 0);
            EXPECT_EQ(
                json::parse(
                    ghostlight(folder, {"render", "emitted.json", "--frames", "3", "--json"}).output)["state_hash"],
                result["state_hash"]);
        }
    }
}

} // namespace
} // namespace ghost::test
