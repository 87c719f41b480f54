#include "studio.hpp"
#include "support/eventually.hpp"
#include "support/mcp_client.hpp"
#include "support/program.hpp"

#include <nlohmann/json.hpp>

namespace ghost::test {
namespace {

constexpr std::string_view show = R"({"ghostlight": 1, "size": [64, 36], "output": "look", "nodes": {
    "look": {"type": "shader.pixel", "inputs": {"file": "look.fs", "rounds": 200}}}})";

std::string look() {
    return isf(R"("INPUTS": [{"NAME": "rounds", "TYPE": "float"}])",
               spin() + "void main() { gl_FragColor = vec4(spin(rounds), isf_FragNormCoord.y, 1, 1); }");
}

TEST(RunawayProgram, RenderLetsASlowShaderFinish) {
    const Scratch folder;
    folder.write("look.fs", look());
    const std::vector<io::Picture> frames = render(folder, show, 2);
    for (std::uint32_t y = 0; y < 36; ++y) {
        EXPECT_NEAR(pixel(frames[0], 9, y)[1], 255 * (35.5 - y) / 36, 1);
        EXPECT_EQ(pixel(frames[1], 9, y), pixel(frames[0], 9, y));
    }
}

TEST(RunawayProgram, PlayGoesOnWithoutARestart) {
    const Scratch folder;
    folder.write("look.fs", look());
    folder.write("show.json", show);
    McpClient client(folder, {"show.json", "--offscreen"});
    const auto errors = [&] { return client.call("status")["errors"].dump(); };
    client.patch(R"([{"op": "replace", "path": "/nodes/look/inputs/rounds", "value": 1000000}])");
    ASSERT_TRUE(eventually([&] { return errors().contains("frozen"); })) << errors();
    const int frame = client.call("status")["frame"];
    EXPECT_TRUE(eventually([&] { return client.call("status")["frame"] > frame + 30; }));

    client.patch(R"([{"op": "replace", "path": "/nodes/look/inputs/rounds", "value": 1}])");
    EXPECT_TRUE(eventually([&] { return errors() == "[]"; })) << errors();
    EXPECT_EQ(pixel(client.screenshot(), 9, 0), (Rgba{0, 251, 255, 255}));
    EXPECT_EQ(client.call("status")["restarts"], 0);
}

TEST(RunawayProgram, TheBenchmarksCheckTheirWork) {
    const Scratch folder;
    for (const auto& [name, frames] : {std::pair{"guards", "5"}, {"runaway", "20"}}) {
        const Finished run = ghostlight(folder, {"bench", name, "--size", "64x36", "--frames", frames, "--json"});
        ASSERT_EQ(run.exit.code, 0) << run.output << run.errors;
        EXPECT_GE(Json::parse(run.output)["quality"].size(), 3);
    }
}

} // namespace
} // namespace ghost::test
