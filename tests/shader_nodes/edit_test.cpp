#include "base/files.hpp"
#include "shows.hpp"

#include <random>

namespace ghost::test {
namespace {

struct ShaderEdit : testing::Test {
    /// By a rename, as most editors do.
    void save(std::string_view name, std::string_view text) const {
        write_file(folder / name, text, Durability::crash);
    }

    Scratch folder;
};

TEST_F(ShaderEdit, ABrokenSaveOnlySetsTheError) {
    folder.write("shaders/a.frag", glsl("level, 1, 0", "uniform float level;"));
    folder.write("show.json", look_show("shaders/a.frag", R"("level": 10)"));
    McpClient client(folder);
    EXPECT_EQ(look(client), (Rgb{10, 1, 0}));

    save("shaders/a.frag", "\n\nvoid main() { gl_FragColor = nonsense; }");
    ASSERT_TRUE(reports(client, R"("message":"shaders/a.frag:3:)"));
    set(client, "level", "20");
    EXPECT_EQ(look(client), (Rgb{20, 1, 0}));

    folder.write("shaders/a.frag", glsl("level, 2, 0", "uniform float level;"));
    EXPECT_TRUE(shows(client, {20, 2, 0}));
    EXPECT_TRUE(reports(client, "[]"));
}

TEST_F(ShaderEdit, AUniformKeepsItsWireWhileItIsAway) {
    const std::string both = "uniform float other; uniform float level;";
    save("a.frag", glsl("level, other, 1", both));
    save("show.json", look_show("a.frag", R"("level": {"from": "knob"}, "other": 5)",
                                R"("knob": {"type": "math.add", "inputs": {"a": 40}})"));
    McpClient client(folder, playing());
    EXPECT_TRUE(shows(client, {40, 5, 1}));
    save("a.frag", glsl("0, other, 2", "uniform float other;"));
    EXPECT_TRUE(shows(client, {0, 5, 2}));
    EXPECT_EQ(errors(client), "[]");

    save("a.frag", glsl("level, other, 3", both));
    Rgb seen{};
    ASSERT_TRUE(eventually([&] { return (seen = look(client)) != Rgb{0, 5, 2}; }));
    EXPECT_EQ(seen, (Rgb{40, 5, 3}));
}

TEST_F(ShaderEdit, FollowsEveryFileThatItReadsOrMisses) {
    const auto grey = [](int level) { return io::encode_png(std::vector(4, std::byte(level)), {1, 1}, false); };
    save("show.json", look_show("a.fs"));
    McpClient client(folder);
    EXPECT_TRUE(reports(client, "a.fs"));
    save("grey.png", grey(1));
    save("a.vs", "varying float passed;\nvoid main() { isf_vertShaderInit(); passed = 1.; }");
    save("a.fs", R"(/*{"IMPORTED": {"grey": {"PATH": "grey.png"}}}*/
        #include "lib/level.glsl"
        varying float passed;
        void main() { gl_FragColor = vec4(IMG_THIS_NORM_PIXEL(grey).r, level / 255., passed / 255., 1); })");
    EXPECT_TRUE(reports(client, "level.glsl"));
    folder.write("lib/level.glsl", "const float level = 1.;");
    EXPECT_TRUE(shows(client, {1, 1, 1}));
    save("lib/level.glsl", "const float level = 2.;");
    EXPECT_TRUE(shows(client, {1, 2, 1}));
    save("a.vs", "varying float passed;\nvoid main() { isf_vertShaderInit(); passed = 2.; }");
    EXPECT_TRUE(shows(client, {1, 2, 2}));
    save("grey.png", "torn");
    EXPECT_TRUE(reports(client, "grey.png"));
    EXPECT_EQ(look(client), (Rgb{1, 2, 2}));
    save("grey.png", grey(2));
    EXPECT_TRUE(shows(client, {2, 2, 2}));
    EXPECT_TRUE(reports(client, "[]"));
}

TEST_F(ShaderEdit, AHundredSavesNeverBlankItAndTheLastGoodOneWins) {
    save("a.frag", glsl("0, 0, 255"));
    save("show.json", look_show("a.frag"));
    McpClient client(folder, playing());
    std::mt19937 random(5); // NOLINT(bugprone-random-generator-seed): the same on every run
    int shown = 0;
    for (int version = 1; version <= 100; ++version) {
        const bool broken = version == 100 || (version != 99 && random() % 3 == 0);
        save("a.frag", broken ? fmt::format("broken{}", version) : glsl(fmt::format("{}, 0, 255", version)));
        for (int looks = version == 99 ? 3 : 1; looks > 0; --looks) { // By then the engine has read it.
            const Rgb color = look(client);
            ASSERT_EQ(color[2], 255);
            EXPECT_GE(color[0], std::exchange(shown, color[0]));
        }
    }
    EXPECT_TRUE(shows(client, {99, 0, 255}));
    EXPECT_TRUE(reports(client, "a.frag:"));
}

TEST_F(ShaderEdit, ACompileThatNeverEndsHoldsUpNothingElse) {
    std::string endless = "#define m0 x +\n";
    for (int level = 1; level <= 40; ++level) {
        endless += fmt::format("#define m{} m{} m{}\n", level, level - 1, level - 1);
    }
    save("a.frag", glsl("1, 0, 0"));
    save("b.frag", glsl("0, 0, 1"));
    save("show.json", look_show("a.frag", "", R"("other": {"type": "shader.pixel", "inputs": {"file": "b.frag"}})"));
    McpClient client(folder, playing());
    EXPECT_TRUE(shows(client, {1, 0, 0}));
    save("a.frag", glsl("m40 x", endless + "float x;"));
    save("b.frag", glsl("0, 0, 2"));
    EXPECT_TRUE(eventually([&] { return look(client, {{"node", "other"}}) == Rgb{0, 0, 2}; }));
    EXPECT_EQ(look(client), (Rgb{1, 0, 0}));
    save("a.frag", glsl("2, 0, 0"));
    EXPECT_TRUE(shows(client, {2, 0, 0}));
}

TEST_F(ShaderEdit, TheLastGoodVersionOutlivesTheEngine) {
    save("a.frag", glsl("level, 1, 0", "uniform float level;"));
    save("show.json", look_show("a.frag", R"("level": 10)"));
    McpClient client(folder);
    save("a.frag", glsl("level, 2, 0", "uniform float level;"));
    EXPECT_TRUE(shows(client, {10, 2, 0}));
    save("a.frag", "broken");
    EXPECT_TRUE(reports(client, "a.frag:"));
    kill(client.call("status")["engine_pid"], SIGKILL);
    ASSERT_TRUE(eventually([&] { return client.call("status")["restarts"] == 1; }));
    EXPECT_EQ(look(client), (Rgb{10, 2, 0}));
    EXPECT_THAT(errors(client), HasSubstr("a.frag:"));
}

TEST_F(ShaderEdit, AnotherFileTakesOverOnlyOnceItWorks) {
    save("a.frag", glsl("1, 0, 0"));
    save("b.frag", glsl("level, 2, 0", "uniform float level;"));
    save("show.json", look_show("a.frag"));
    McpClient client(folder);
    EXPECT_EQ(look(client), (Rgb{1, 0, 0}));
    set(client, "file", R"("missing.frag")");
    EXPECT_EQ(look(client), (Rgb{1, 0, 0}));
    EXPECT_THAT(errors(client), HasSubstr("missing.frag"));
    set(client, "file", R"("b.frag")");
    set(client, "level", "9");
    EXPECT_EQ(look(client), (Rgb{9, 2, 0}));
    EXPECT_EQ(errors(client), "[]");
}

TEST_F(ShaderEdit, ARunawayIsReportedAndClears) {
    save("a.frag", R"(uniform float rounds; uniform float u_time;
        void main() {
            float sum = u_time;
            for (float i = 0.; i < rounds; ++i) for (float j = 0.; j < rounds; ++j) sum = sin(sum + j);
            gl_FragColor = vec4(sum > 1e9 ? 0. : 1., 0, 0, 1);
        })");
    save("show.json", look_show("a.frag", R"("rounds": 1)"));
    McpClient client(folder, playing());
    EXPECT_TRUE(shows(client, {255, 0, 0}));
    set(client, "rounds", "60000");
    EXPECT_TRUE(reports(client, "too slow"));
    EXPECT_EQ(look(client), (Rgb{255, 0, 0}));
    EXPECT_THAT(client.call("events").dump(), HasSubstr("too slow"));
    set(client, "rounds", "1");
    EXPECT_TRUE(reports(client, "[]"));
}

} // namespace
} // namespace ghost::test
