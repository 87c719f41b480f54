#include "tools/tools.hpp"

#include <fmt/format.h>

#include <random>

namespace ghost::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Reading : public Tools {
protected:
    Reading() {
        folder.write("logo.png", "12345");
        folder.write("looks/warm.cube", "");
        show("looks/grade.json", R"("in": {"type": "subpatch.input", "inputs": {"type": "image"}},
            "lut": {"type": "image.lut", "inputs": {"image": {"from": "in"}, "file": "warm.cube"}})",
             R"("output": "lut",)");
        show("show.json", R"("time": {"type": "time.clock"},
            "fäde": {"type": "math.sin", "inputs": {"x": {"from": "time.seconds"}}},
            "path": {"type": "string.value", "inputs": {"text": "logo.png"}},
            "a": {"type": "image.file", "inputs": {"file": {"from": "path"}}},
            "b[1]": {"type": "image.file", "inputs": {"file": {"from": "path"}}},
            "look": {"type": "subpatch", "inputs": {"file": "looks/grade.json", "in": {"from": "a"}}},
            "mix": {"type": "image.blend",
                    "inputs": {"a": {"from": "look"}, "b": {"from": "b[1]"}, "opacity": {"from": "fäde"}}})",
             R"("fps": 25, "output": "mix",)");
    }

    Strings query(Strings options) const {
        options.insert(options.begin(), {"query", "show.json"});
        return each(reply(options)["nodes"], "name");
    }
};

TEST_F(Reading, InspectSumsUpTheShow) {
    std::filesystem::remove(folder / "looks/warm.cube");
    const Tree summary = reply({"inspect", "show.json"});
    const Tree expected = Tree::parse(R"({"fps": 25, "output": "mix", "nodes": 7, "expanded_nodes": 9, "wires": 7,
        "moving": {"nodes": 3, "output": true, "sources": {"time.clock": 1}},
        "subpatches": [{"path": "looks/grade.json", "nodes": 2, "uses": 1}], "error_count": 1})");
    for (const auto& [key, value] : expected.items()) {
        EXPECT_EQ(summary[key], value) << key;
    }
    EXPECT_EQ(summary["types"]["image.file"], 2);
    EXPECT_EQ(summary["files"][0], Tree::parse(R"({"path": "logo.png", "exists": true, "bytes": 5, "uses": 1})"));
    EXPECT_THAT(ghostlight(folder, {"inspect", "show.json"}).output, HasSubstr("looks/warm.cube: missing"));
}

TEST_F(Reading, QuerySelects) {
    EXPECT_THAT(query({}), ElementsAre("time", "fäde", "path", "a", "b[1]", "look", "mix"));
    EXPECT_THAT(query({"--type", "image.*"}), ElementsAre("a", "b[1]", "mix"));
    EXPECT_THAT(query({"--name", "f?de"}), ElementsAre("fäde"));
    EXPECT_THAT(query({"--name", "b[1]"}), ElementsAre("b[1]"));
    EXPECT_THAT(query({"--feeds", "look"}), ElementsAre("path", "a"));
    EXPECT_THAT(query({"--fed-by", "path", "--type", "image.*"}), ElementsAre("a", "b[1]", "mix"));
    EXPECT_THAT(query({"--file", "./logo.png"}), ElementsAre("path", "a", "b[1]"));
    EXPECT_THAT(query({"--file", "*.cube"}), ElementsAre("look"));
    EXPECT_THAT(query({"--type", "none"}), IsEmpty());
    EXPECT_EQ(ghostlight(folder, {"query", "show.json", "--name", "t*"}).output, "time\ttime.clock\n");
    EXPECT_THAT(refusal({"query", "show.json", "--feeds", "lok"}), HasSubstr(R"(did you mean "look")"));
}

TEST_F(Reading, QueryPrintsAValue) {
    EXPECT_EQ(reply({"query", "show.json", "--pointer", "/nodes/path/inputs/text"})["value"], "logo.png");
    EXPECT_EQ(reply({"query", "show.json", "--pointer", ""})["value"], Tree::parse(read("show.json")));
    EXPECT_EQ(ghostlight(folder, {"query", "show.json", "--pointer", "/fps"}).output, "25\n");
    EXPECT_THAT(refusal({"query", "show.json", "--pointer", "/nodes/none"}), HasSubstr("/nodes/none"));
    refusal({"query", "show.json", "--pointer", "/fps", "--type", "x"}, 2);
}

TEST_F(Reading, ValidateNamesEachUnreadableFileOnce) {
    EXPECT_EQ(reply({"validate", "show.json"})["warning_count"], 0);
    std::filesystem::rename(folder / "logo.png", folder / "Logo.PNG");
    std::filesystem::rename(folder / "looks/grade.json", folder / "looks/grades.json");
    const Tree errors = reply({"validate", "show.json"}, 1)["errors"];
    EXPECT_THAT(each(errors, "message"),
                ElementsAre(HasSubstr(R"(did you mean "Logo.PNG")"), HasSubstr("grades.json")));
    std::filesystem::create_directory(folder / "logo.png");
    EXPECT_THAT(refusal({"validate", "show.json"}),
                HasSubstr(R"(show.json:4: node "path", pin "text": cannot read logo.png: it is a folder)"));
}

TEST_F(Tools, ValidateWarnsOfImagesThatNothingShows) {
    show("image.json", R"("red": {"type": "image.solid"})");
    EXPECT_THAT(each(reply({"validate", "image.json"})["warnings"], "message"),
                ElementsAre(HasSubstr(R"(no "output")")));
    show("numbers.json", R"("time": {"type": "time.clock"})");
    EXPECT_EQ(reply({"validate", "numbers.json"})["warning_count"], 0);
}

TEST_F(Tools, ValidateCountsWhatItDoesNotList) {
    std::string nodes = R"("out": {"type": "image.solid"})";
    for (int index = 0; index < 300; ++index) {
        nodes += fmt::format(R"(,"n{0}": {{"type": "image.file", "inputs": {{"file": "{0}.png"}}}})", index);
    }
    show("show.json", nodes, R"("output": "out",)");
    const Tree found = reply({"validate", "show.json"}, 1);
    EXPECT_EQ(found["errors"].size(), 50U);
    EXPECT_EQ(found["error_count"], 300);
    EXPECT_THAT(refusal({"validate", "show.json"}), HasSubstr("and 250 more warnings"));
}

/// Delays may be wired in any way, cycles included. Node 0 feeds the output.
TEST_F(Tools, EachDeadBranchIsReportedOnceAtItsEnd) {
    constexpr int count = 12;
    for (unsigned seed = 0; seed < 30; ++seed) {
        std::mt19937 random(seed);
        std::array<std::array<bool, count>, count> feeds{};
        std::string nodes = R"("out": {"type": "subpatch.output", "inputs": {"value": {"from": "0"}}})";
        for (int node = 0; node < count; ++node) {
            std::string wires;
            feeds[node][node] = true;
            for (auto left = random() % 3; left > 0; --left) {
                const auto from = random() % count;
                feeds[from][node] = true;
                wires += fmt::format(R"({{"from": "{}"}}{})", from, left > 1 ? "," : "");
            }
            nodes += fmt::format(R"(,"{}": {{"type": "flow.delay", "inputs": {{"x": [{}]}}}})", node, wires);
        }
        for (int step = 0; step < count * count * count; ++step) { // Warshall's closure.
            const int via = step / count / count;
            feeds[step / count % count][step % count] |= feeds[step / count % count][via] && feeds[via][step % count];
        }
        show("show.json", nodes);
        const Strings ends = each(reply({"validate", "show.json"})["warnings"], "node");
        for (int node = 0; node < count; ++node) {
            const auto fed = std::ranges::count_if(ends, [&](const auto& end) { return feeds[node][std::stoi(end)]; });
            EXPECT_TRUE(feeds[node][0] || fed > 0) << seed;
            if (std::ranges::contains(ends, std::to_string(node))) {
                EXPECT_TRUE(!feeds[node][0] && fed == 1) << seed;
            }
        }
    }
}

TEST_F(Tools, EveryToolRefusesAnUnreadableShow) {
    folder.write("bad.json", "{\"ghostlight\": 1,\n\"nodes\": {},}");
    folder.write("patch.json", "[]");
    for (const Strings& command : std::vector<Strings>{{"validate", "bad.json"},
                                                       {"inspect", "bad.json"},
                                                       {"query", "bad.json"},
                                                       {"patch", "bad.json", "patch.json"},
                                                       {"diff", "bad.json", "bad.json"},
                                                       {"pack", "bad.json", "out"}}) {
        EXPECT_THAT(refusal(command), HasSubstr("bad.json:2:"));
        refusal({command[0]}, 2);
    }
}

TEST_F(Tools, TheFileBenchmarksCheckTheirWork) {
    EXPECT_EQ(reply({"bench", "tools", "--count", "205", "--frames", "1", "--peers"})["quality"]["diff_error"], 0);
    EXPECT_EQ(reply({"bench", "load", "--count", "1", "--size", "8x8"})["quality"]["wrong_pictures"], 0);
    reply({"bench", "load", "--count", "1", "--emit", "load.json"});
    EXPECT_EQ(reply({"inspect", "load.json"})["subpatches"][0]["uses"], 4);
}

} // namespace
} // namespace ghost::test
