#include "stage.hpp"

#include <fmt/format.h>

namespace ghost::test {
namespace {

using shader::Input;
using testing::ElementsAre;
using testing::HasSubstr;

std::string isf(std::string_view header, std::string_view condition) {
    return fmt::format("/*{{{}}}*/\nvoid main() {{ gl_FragColor = ({}) ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1); }}",
                       header, condition);
}

constexpr std::string_view every_type = R"("INPUTS": [
    {"NAME": "f", "TYPE": "float", "DEFAULT": 0.25, "MIN": -1, "MAX": 2, "LABEL": "Force"},
    {"NAME": "b", "TYPE": "bool", "DEFAULT": 1}, {"NAME": "e", "TYPE": "event"},
    {"NAME": "menu", "TYPE": "long", "VALUES": [2, 5, 9], "LABELS": ["two", "five", "nine"], "DEFAULT": 5},
    {"NAME": "n", "TYPE": "long", "MIN": 0, "MAX": 8, "DEFAULT": 3},
    {"NAME": "p", "TYPE": "point2D", "DEFAULT": [100, 0.5]},
    {"NAME": "c", "TYPE": "color", "DEFAULT": [0.5, 0.25, 1, 0.5]},
    {"NAME": "file", "TYPE": "float", "MIN": 2, "MAX": 4},
    {"NAME": "time", "TYPE": "float", "DEFAULT": 7}, {"NAME": "unused", "TYPE": "image"}])";

TEST_F(Dialects, IsfInputsBecomePinsInOrder) {
    const shader::Effect effect = load("all.fs", isf(every_type, "true"));
    using enum Input::Kind;
    std::vector<std::pair<std::string, Input::Kind>> pins;
    pins.reserve(effect.inputs.size());
    for (const Input& input : effect.inputs) {
        pins.emplace_back(input.name, input.kind);
    }
    EXPECT_EQ(pins, (decltype(pins){{"f", number},
                                    {"b", boolean},
                                    {"e", trigger},
                                    {"menu", choice},
                                    {"n", integer},
                                    {"p", vec2},
                                    {"c", color},
                                    {"file_", number},
                                    {"time", number},
                                    {"unused", image}}));
    const Input& force = effect.inputs.at(0);
    EXPECT_EQ(std::tuple(force.label, force.low, force.high), std::tuple("Force", -1, 2));
    EXPECT_THAT(effect.inputs.at(3).choices, ElementsAre("two", "five", "nine"));
}

TEST_F(Dialects, IsfInputsAndBuiltInsReachTheShader) {
    expect_green(
        {
            {"defaults.fs", isf(every_type, "f == 0.25 && b && !e && menu == 5 && n == 3 && p == vec2(100, 0.5) &&"
                                            "distance(c, vec4(0.5, 0.25, 1, 0.5)) < 1e-3 && file == 3. && time == 7.")},
            {"set.fs", isf(every_type, "f == 1. && !b && menu == 9 && p == vec2(3, 4) && file == 2.5 && c.g == 1."),
             R"("f": 1, "b": false, "menu": "nine", "p": [3, 4], "file_": 2.5, "c": [0, 1, 0, 1])"},
            {"clock.fs", isf("", "abs(TIME - 0.2) < 1e-5 && abs(TIMEDELTA - 0.1) < 1e-5 && FRAMEINDEX == 2 &&"
                                 "PASSINDEX == 0 && RENDERSIZE == vec2(16) && DATE.y >= 1.")},
            {"old.fs", isf("", "distance(vv_FragNormCoord * 16., gl_FragCoord.xy) < 1e-3")},
            {"helpers.fs",
             isf(R"("INPUTS": [{"NAME": "i", "TYPE": "image"}])",
                 "IMG_SIZE(i) == vec2(8) && _i_imgSize == vec2(8) && _i_imgRect == vec4(0, 0, 8, 8) && !_i_flip &&"
                 "IMG_PIXEL(i, vec2(1.5)).r < 0.01 && IMG_NORM_PIXEL(i, vec2(0.1, 0.9), 0.).r > 0.99"),
             R"("i": {"from": "quad"})"},
            {"audio.fs",
             isf(R"("INPUTS": [{"NAME": "w", "TYPE": "audio"}, {"NAME": "s", "TYPE": "audioFFT", "MAX": 4}])",
                 "IMG_THIS_PIXEL(s).r == 0. && abs(IMG_THIS_PIXEL(w).r - 0.5) < 0.01")},
            {"loose.fs",
             "// Licence\r\n/* Credit */ /*\r\n{ // all of it\r\n INPUTS: [{'NAME': 'a', \"type\": \"Float\","
             "\"DEFAULT\": \"1.5\", \"LABEL\": \"caf\xe9\nau lait\",} {NAME: \"b\", TYPE: \"float\", DEFAULT: +.5},"
             "{NAME: \"no good\", TYPE: \"curve\"},],}*/ void main() { gl_FragColor = vec4(0, a - b, 0, 1); }"},
            {"redeclares.fs", "/*{}*/ uniform vec2 RENDERSIZE; void main() {"
                              "gl_FragColor = vec4(0, isf_FragCoord.x * 2. / RENDERSIZE.x, 0, 1); }"},
            {"bare.fs", "void mainImage(out vec4 c, vec2 p) { c = vec4(0, 1, 0, 0); }"},
        },
        2);
}

TEST_F(Dialects, IsfKeepsPicturesUprightAndAlphaStraight) {
    const io::Picture result = picture({"a.fs", R"(/*{"INPUTS": [{"NAME": "inputImage", "TYPE": "image"}]}*/
        void main() { gl_FragColor = vec4(IMG_THIS_PIXEL(inputImage).rgb * 0.5, isf_FragNormCoord.y < 0.5 ? 0.5 : 1.); })",
                                        R"("inputImage": {"from": "quad"})"});
    EXPECT_THAT(pixel(result, 0, 0), is_near({128, 0, 0, 255}));
    EXPECT_THAT(pixel(result, 0, 7), is_near({0, 0, 128, 128}));
}

TEST_F(Dialects, IsfPassesHaveTheirSizesFormatsAndMemory) {
    const auto passes = [](std::string_view header, std::string_view first, std::string_view condition) {
        return fmt::format("/*{{{}}}*/ void main() {{ gl_FragColor = PASSINDEX == 0 ? vec4({}) :"
                           "({}) ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1); }}",
                           header, first, condition);
    };
    expect_green(
        {
            {"sized.fs",
             passes(R"j("INPUTS": [{"NAME": "k", "TYPE": "float", "DEFAULT": 4}], "PASSES": [
                               {"TARGET": "t", "WIDTH": "floor($WIDTH / $k)", "HEIGHT": 2, "FLOAT": true}, {}])j",
                    "RENDERSIZE, -3, 0", "IMG_SIZE(t) == vec2(4, 2) && IMG_THIS_PIXEL(t) == vec4(4, 2, -3, 0)")},
            {"clamped.fs",
             passes(R"("PASSES": [{"TARGET": "t"}, {}])", "2, -1, 0, 1", "IMG_THIS_PIXEL(t).rg == vec2(1, 0)")},
            {"kept.fs", passes(R"("PASSES": [{"TARGET": "t", "PERSISTENT": "true", "FLOAT": 1}, {}])",
                               "IMG_THIS_PIXEL(t) + 1.", "IMG_THIS_PIXEL(t).r == 3.")},
            {"listed.fs", passes(R"("PERSISTENT_BUFFERS": ["t"], "PASSES": [{"TARGET": "t"}, {}])",
                                 "IMG_THIS_PIXEL(t) + 0.2", "abs(IMG_THIS_PIXEL(t).r - 0.6) < 0.01")},
            {"described.fs",
             passes(R"("PERSISTENT_BUFFERS": {"t": {"WIDTH": "1", "FLOAT": true}}, "PASSES": [{"TARGET": "t"}, {}])",
                    "IMG_THIS_PIXEL(t) + 1.", "IMG_THIS_PIXEL(t).r == 3. && IMG_SIZE(t).x == 1.")},
            {"shown.fs", passes(R"("PASSES": [{"TARGET": "t", "PERSISTENT": true}])",
                                "0, IMG_THIS_PIXEL(t).g + 0.34, 0, 1", "false")},
        },
        2);
}

TEST_F(Dialects, IsfImportsPicturesAndCubes) {
    const std::string top_left_is_red = "distance(IMG_NORM_PIXEL(pic, vec2(0.1, 0.9)), vec4(1, 0, 0, 1)) < 0.01";
    expect_green({
        {"object.fs", isf(R"("IMPORTED": {"pic": {"PATH": "quad.png"}})", top_left_is_red)},
        {"deep/list.fs", isf(R"("IMPORTED": [{"NAME": "pic", "PATH": "../quad.png"}])", top_left_is_red)},
        {"cube.fs", isf(R"("IMPORTED": {"sky": {"TYPE": "cube", "PATH": ["quad.png", "quad.png", "quad.png",
                           "quad.png", "quad.png", "quad.png"]}})",
                        "distance(textureCube(sky, vec3(-0.5, 0.5, 1)), vec4(1, 0, 0, 1)) < 0.01")},
        {"converted.fs", isf(R"("IMPORTED": {"iChannel0": {"PATH": "tex10.png"}})",
                             "IMG_SIZE(iChannel0) == vec2(64) && IMG_THIS_PIXEL(iChannel0).a >= 0.")},
    });
    EXPECT_THAT(refusal({"gone.fs", isf("\n\"IMPORTED\": {\"pic\": {\"PATH\": \"gone.png\"}}", "true")}),
                HasSubstr("gone.fs:2:30: there is no file gone.png"));
}

TEST_F(Dialects, IsfVertexShadersMoveCornersAndWriteVaryings) {
    folder.write("moved.vs", R"(varying vec2 pair[2]; varying float unread; varying vec3 tint;
        void main() {
            vv_vertShaderInit();
            tint = vec3(0, level, 0);
            pair[1] = isf_FragNormCoord;
            gl_Position.yz = vec2(gl_Position.y * 0.5 + 0.5, -0.5);
        })");
    const io::Picture result =
        picture({"moved.fs", R"(/*{"INPUTS": [{"NAME": "level", "TYPE": "float", "DEFAULT": 1}]}*/
        varying vec3 tint; varying vec2 pair[2];
        void main() { gl_FragColor = vec4(tint * level, 1) + vec4(pair[1].y, 0, isf_FragNormCoord.y, 0); })"});
    EXPECT_THAT(pixel(result, 3, 0), is_near({223, 255, 223, 255}));
    EXPECT_THAT(pixel(result, 3, 3), is_near({32, 255, 32, 255}));
    EXPECT_EQ(pixel(result, 3, 6)[3], 0);

    folder.write("idle.vert", "void main(void) { isf_vertShaderInit(); }");
    EXPECT_TRUE(load("idle.fs", isf("", "true")).passes.at(0).vertex.empty());
    folder.write("bad.vs", "void main() {\n  tyop();\n}");
    EXPECT_THAT(refusal({"bad.fs", isf("", "true")}), HasSubstr("bad.vs:2:3: 'tyop'"));
}

} // namespace
} // namespace ghost::test
