#include "tools/tools.hpp"

#include <fmt/format.h>

#include <future>
#include <random>

namespace ghost::test {
namespace {

using testing::HasSubstr;

class Patching : public Tools {
protected:
    Patching() {
        show("show.json", R"("time": {"type": "time.clock"},
            "fade": {"type": "math.add", "inputs": {"a": {"from": "time"}, "b": 1}, "position": [1.50, 2]})");
        folder.write("good.json", R"([{"op": "replace", "path": "/nodes/fade/inputs/b", "value": 7}])");
    }

    Tree b() const { return Tree::parse(read("show.json"))["nodes"]["fade"]["inputs"]["b"]; }
};

TEST_F(Patching, ADryRunSaysWhatWouldChangeAndWritesNothing) {
    const std::string before = read("show.json");
    EXPECT_THAT(ghostlight(folder, {"patch", "show.json", "good.json", "--dry-run"}).output,
                HasSubstr("replace /nodes/fade/inputs/b 7"));
    EXPECT_EQ(reply({"patch", "show.json", "good.json", "--dry-run"}),
              Tree({{"saved", false}, {"changes", Tree::parse(read("good.json"))}}));
    folder.write("test.json", R"([{"op": "test", "path": "/nodes/fade/inputs/b", "value": 1}])");
    EXPECT_EQ(reply({"patch", "show.json", "test.json"})["saved"], false);
    EXPECT_EQ(read("show.json"), before);
}

TEST_F(Patching, ItReadsStandardInput) {
    Pipe pipe = make_pipe();
    const std::string patch = read("good.json");
    ASSERT_EQ(write(pipe.write.get(), patch.data(), patch.size()), std::ssize(patch));
    pipe.write = Descriptor();
    const Launch launch{{ghostlight_program(), "patch", "show.json", "-"}, {}, folder.path(), pipe.read.get()};
    EXPECT_EQ(run_process(launch, std::chrono::minutes(1)).exit.code, 0);
    EXPECT_EQ(b(), 7);
    EXPECT_THAT(read("show.json"), HasSubstr("[1.50, 2]"));
}

TEST_F(Patching, ARefusedPatchChangesNothing) {
    const std::string before = read("show.json");
    for (const auto& [operation, cause] : std::vector<std::pair<std::string, std::string>>{
             {R"({"op": "remove", "path": "/nodes/time"})", R"(no node "time")"},
             {R"({"op": "add", "path": "/nodes/fade/inputs/b", "value": "x"})", "expected a number"},
             {R"({"op": "add", "path": "/nodes/fade/inputs/b", "value": {"from": "fade"}})", "cycle"},
             {R"({"op": "test", "path": "/fps", "value": 1})", "operation 2"},
             {"", "bad.json:1:"}}) {
        folder.write("bad.json", R"([{"op": "add", "path": "/fps", "value": 30}, )" + operation + "]");
        EXPECT_THAT(refusal({"patch", "show.json", "bad.json"}), HasSubstr(cause));
        EXPECT_THAT(refusal({"patch", "show.json", "bad.json", "--dry-run"}), HasSubstr(cause));
    }
    EXPECT_THAT(refusal({"patch", "show.json", "none.json"}), HasSubstr("cannot read none.json"));
    EXPECT_EQ(read("show.json"), before);
}

TEST_F(Patching, OldErrorsAndMissingFilesAreNoRefusal) {
    show("show.json", R"("typo": {"type": "math.sine"})");
    folder.write("patch.json", R"([{"op": "add", "path": "/nodes/sub",
                                    "value": {"type": "subpatch", "inputs": {"file": "later.json"}}}])");
    EXPECT_EQ(reply({"patch", "show.json", "patch.json"})["saved"], true);
}

TEST_F(Patching, PatchesSideBySideAllArrive) {
    std::vector<std::future<Tree>> runs;
    for (int index = 0; index < 12; ++index) {
        const std::string name = fmt::format("p{}", index);
        folder.write(name, fmt::format(R"([{{"op": "copy", "from": "/nodes/time", "path": "/nodes/{}"}}])", name));
        runs.push_back(std::async(std::launch::async, [this, name] { return reply({"patch", "show.json", name}); }));
    }
    runs.clear();
    EXPECT_EQ(reply({"query", "show.json"})["count"], 14);
}

Tree random_show(std::mt19937& random) {
    Tree show{{"ghostlight", 1}, {"nodes", Tree::object()}};
    const std::array<Tree, 4> values{1, 2.5, {1, 2, 3}, {1, 5, 2, 3}};
    std::string last;
    for (const char* name : {"a", "b/c", "d~e", "ü", "f.g", "\"h\""}) {
        if (random() % 4 != 0) {
            Tree& node = show["nodes"][name] = {{"type", random() % 2 == 0 ? "math.add" : "math.max"}};
            node["inputs"][random() % 2 == 0 ? "a" : "b"] =
                last.empty() || random() % 2 == 0 ? values[random() % 4] : Tree{{"from", last}};
            (random() % 2 == 0 ? node : show)["x-own"][last] = values[random() % 4];
            last = name;
        }
    }
    return show;
}

TEST_F(Tools, PatchingWithADiffGivesTheOtherShow) {
    for (unsigned seed = 0; seed < 30; ++seed) {
        std::mt19937 random(seed);
        const Tree a = random_show(random);
        const Tree b = random_show(random);
        folder.write("a.json", a.dump(2));
        folder.write("b.json", b.dump());
        const Finished diff = ghostlight(folder, {"diff", "a.json", "b.json"});
        ASSERT_EQ(diff.exit.code, 0);
        EXPECT_EQ(a.patch(Tree::parse(diff.output)), b) << seed;
        folder.write("patch.json", diff.output);
        reply({"patch", "a.json", "patch.json"});
        EXPECT_EQ(Tree::parse(read("a.json")), b) << seed;
        EXPECT_EQ(reply({"diff", "a.json", "b.json"}), Tree::array()) << seed;
    }
}

} // namespace
} // namespace ghost::test
