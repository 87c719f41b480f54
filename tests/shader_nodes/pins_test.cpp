#include "shows.hpp"

namespace ghost::test {
namespace {

constexpr std::string_view every_input = R"(/*{"INPUTS": [
    {"NAME": "level", "TYPE": "float", "DEFAULT": 10, "MIN": 5, "MAX": 50, "LABEL": "How bright"},
    {"NAME": "mode", "TYPE": "long", "VALUES": [30, 0, 1], "LABELS": ["far", "near", "mid"], "DEFAULT": 1},
    {"NAME": "tint", "TYPE": "color", "DEFAULT": [0, 0, 0.2, 1]},
    {"NAME": "kick", "TYPE": "event"}]}*/
void main() { gl_FragColor = vec4((level + (kick ? 100. : 0.)) / 255., float(mode) / 255., tint.b, 1); })";

Rgb first_frame(const Scratch& folder, const std::string& show) { return middle(render(folder, show)[0]); }

TEST(ShaderPins, HaveTheirDefaultsAndTakeValuesAsUsersWriteThem) {
    const Scratch folder;
    folder.write("a.fs", every_input);
    EXPECT_EQ(first_frame(folder, look_show("a.fs")), (Rgb{10, 1, 51}));
    EXPECT_EQ(first_frame(folder, look_show("a.fs", R"("mode": 30, "tint": "#000080")")), (Rgb{10, 30, 128}));
    const auto frames = render(folder, look_show("a.fs", R"("mode": "near", "level": 60, "kick": true)"), 2);
    EXPECT_EQ(middle(frames[0]), (Rgb{160, 0, 51}));
    EXPECT_EQ(middle(frames[1]), (Rgb{60, 0, 51}));

    folder.write("show.json", look_show("a.fs", R"("mode": 2)"));
    EXPECT_THAT(ghostlight(folder, {"validate", "show.json"}).errors, HasSubstr("or by number 30 0 1"));
    const std::string listed = ghostlight(folder, {"nodes", "shader.pixel", "--file", "a.fs"}).output;
    EXPECT_THAT(listed, testing::AllOf(HasSubstr("How bright"), HasSubstr("50"), HasSubstr("near")));
}

TEST(ShaderPins, AnArrayTakesASpread) {
    const Scratch folder;
    folder.write("a.frag", glsl("levels[0], levels[1], levels[2]", "uniform float levels[3];"));
    EXPECT_EQ(first_frame(folder, look_show("a.frag", R"("levels": [7, 9])")), (Rgb{7, 9, 7}));
}

TEST(ShaderPins, WgslIsFilledUnlessSetAndStartsTopLeft) {
    const Scratch folder;
    folder.write("shaders/a.wgsl", R"(struct U { time: f32, beat: f32, resolution: vec2f, speed: f32 }
        @group(0) @binding(0) var<uniform> u: U;
        @fragment fn main(@location(0) uv: vec2f) -> @location(0) vec4f {
            return select(vec4f(u.time * u.speed, u.beat, u.resolution.x, 255) / 255, vec4f(1), uv.y < 0.2);
        })");
    const auto frame = [&](std::string_view inputs) {
        return std::move(
            render(folder, look_show("shaders/a.wgsl", inputs), 1, {"--start", "10", "--size", "32x16"})[0]);
    };
    const io::Picture filled = frame(R"("speed": 3)");
    EXPECT_EQ(middle(filled), (Rgb{30, 20, 32}));
    EXPECT_EQ(pixel(filled, 0, 0), (Rgba{255, 255, 255, 255}));
    EXPECT_EQ(middle(frame(R"("speed": 3, "time": 0, "beat": 5, "resolution": [6, 6])")), (Rgb{0, 5, 6}));
}

TEST(ShaderPins, AFilterHasItsFirstImagesSizeAndSeesEncodedValues) {
    const Scratch folder;
    folder.write("grey.png", io::encode_png(std::vector(std::size_t{5} * 3 * 4, std::byte{100}), {5, 3}, false));
    folder.write("a.fs", R"(/*{"INPUTS": [{"NAME": "inputImage", "TYPE": "image"}]}*/
        void main() { gl_FragColor = vec4(RENDERSIZE / 255., IMG_THIS_PIXEL(inputImage).r + 0.2, 1); })");
    constexpr std::string_view file = R"("file": {"type": "image.file", "inputs": {"file": "grey.png"}})";
    EXPECT_EQ(first_frame(folder, look_show("a.fs", R"("inputImage": {"from": "file"})", file)), (Rgb{5, 3, 151}));
    EXPECT_EQ(first_frame(folder, look_show("a.fs")), (Rgb{16, 8, 51}));
    EXPECT_EQ(first_frame(folder, look_show("a.fs", R"("out_size": [40, 0])")), (Rgb{40, 8, 51}));
}

TEST(ShaderPins, DataReachesAnotherShaderUnconverted) {
    const Scratch folder;
    folder.write("numbers.frag", "void main() { gl_FragColor = vec4(100007., -9., gl_FragCoord.y, 0.); }");
    folder.write("a.frag", glsl("got.r - 100000., -got.g, got.b * 2.",
                                "uniform sampler2D numbers;\n#define got texture2D(numbers, vec2(0.5, 1.5 / 8.))"));
    EXPECT_EQ(first_frame(folder, look_show("a.frag", R"("numbers": {"from": "numbers"})",
                                            R"("numbers": {"type": "shader.pixel",
                                                "inputs": {"file": "numbers.frag", "out_data": true}})")),
              (Rgb{7, 9, 3}));
}

TEST(ShaderPins, WorkInASubpatch) {
    const Scratch folder;
    folder.write("parts/a.frag", glsl("level, 2, 3", "uniform float level;"));
    folder.write("parts/part.json",
                 look_show("a.frag", R"("level": {"from": "level"})", R"("level": {"type": "subpatch.input"})"));
    EXPECT_EQ(first_frame(folder, R"({"ghostlight": 1, "size": [8, 8], "output": "part", "nodes": {
        "part": {"type": "subpatch", "inputs": {"file": "parts/part.json", "level": 77}}}})"),
              (Rgb{77, 2, 3}));
}

TEST(ShaderNodes, OneThatReadsNoTimeIsDrawnOnce) {
    const Scratch folder;
    folder.write("still.frag", glsl("1, 2, 3"));
    folder.write("timed.frag", glsl("u_time, 2, 3", "uniform float u_time;"));
    const auto dispatches = [&](const std::string& show) {
        folder.write("show.json", show);
        return Json::parse(ghostlight(folder, {"render", "show.json", "--frames", "4", "--json"}).output)
            .at("dispatches_per_frame");
    };
    EXPECT_EQ(dispatches(look_show("still.frag")), 0);
    EXPECT_EQ(dispatches(look_show("timed.frag", R"("u_time": 4)")), 0);
    EXPECT_GT(dispatches(look_show("timed.frag")), 0);
}

TEST(ShaderNodes, AreScaledAndTimedLikeAnyOther) {
    const Scratch folder;
    folder.write("a.frag", glsl("u_resolution, min(u_time, 0.)", "uniform float u_time; uniform vec2 u_resolution;"));
    folder.write("show.json", look_show("a.frag"));
    EXPECT_THAT(ghostlight(folder, {"render", "show.json", "--frames", "3", "--json"}).output,
                HasSubstr("shader.pixel"));
    McpClient client(folder, playing());
    client.patch(R"([{"op": "add", "path": "/guard", "value": {"preset": "eco", "budget_ms": 1000}}])");
    EXPECT_TRUE(shows(client, {12, 6, 0}));
    client.call("clock_pause");
    EXPECT_EQ(look(client), (Rgb{16, 8, 0}));
}

TEST(ShaderNodes, RenderAndValidateNameTheNodeAndThePlace) {
    const Scratch folder;
    folder.write("shaders/a.frag", "void main() {\n\n    gl_FragColor = nonsense;\n}\n");
    folder.write("show.json", look_show("shaders/a.frag"));
    for (const Finished& finished : {ghostlight(folder, {"render", "show.json", "--frames", "1"}),
                                     ghostlight(folder, {"validate", "show.json"})}) {
        EXPECT_EQ(finished.exit.code, 1);
        EXPECT_THAT(finished.errors, testing::AllOf(HasSubstr("look"), HasSubstr(" shaders/a.frag:3:")));
    }
}

TEST(ShaderNodes, PackTakesAllThatAShaderReads) {
    const Scratch folder;
    folder.write("far/grey.png", io::encode_png(std::vector(4, std::byte{100}), {1, 1}, false));
    folder.write("far/lib/level.glsl", "const float level = 20.;");
    folder.write("far/a.vs", "varying float passed;\nvoid main() { isf_vertShaderInit(); passed = 30.; }");
    folder.write("far/a.fs", R"(/*{"IMPORTED": {"grey": {"PATH": "grey.png"}}}*/
        #include "lib/level.glsl"
        varying float passed;
        void main() { gl_FragColor = vec4(IMG_THIS_NORM_PIXEL(grey).r, level / 255., passed / 255., 1); })");
    folder.write("mine/show.json", look_show("../far/a.fs"));
    ASSERT_EQ(ghostlight(folder, {"pack", "mine/show.json", "packed"}).exit.code, 0);
    std::filesystem::remove_all(folder / "far");
    const Finished finished = ghostlight(folder, {"render", "packed/show.json", "--frames", "1", "--out", "%d.png"});
    ASSERT_EQ(finished.exit.code, 0) << finished.errors;
    EXPECT_EQ(middle(io::read_png(folder / "0.png")), (Rgb{100, 20, 30}));
}

TEST(ShaderNodes, TheirBenchmarksCheckTheirWork) {
    const Scratch folder;
    for (const char* name : {"edit", "shaders"}) {
        const Finished finished =
            ghostlight(folder, {"bench", name, "--count", "4", "--frames", "3", "--size", "16x8"});
        EXPECT_EQ(finished.exit.code, 0) << finished.output << finished.errors;
    }
}

} // namespace
} // namespace ghost::test
