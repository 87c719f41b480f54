#include "stage.hpp"

#include <filesystem>

namespace ghost::test {
namespace {

using shader::Input;
using testing::ElementsAre;

std::string checks(const std::string& globals, const std::string& condition) {
    return globals + "\nvoid main() { gl_FragColor = (" + condition + ") ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1); }\n";
}

TEST_F(Dialects, PlainShadersGetTheirHostsUniforms) {
    expect_green(
        {
            {"viewer.frag",
             checks("uniform float u_time, u_delta; uniform int u_frame; uniform vec2 u_resolution, u_mouse, "
                    "u_tex0Resolution;"
                    "uniform sampler2D u_tex0; varying vec2 v_texcoord;",
                    "abs(u_time - 0.2) + abs(u_delta - 0.1) < 1e-5 && u_frame == 2 && u_tex0Resolution == vec2(8) &&"
                    "distance(v_texcoord * u_resolution, gl_FragCoord.xy) < 1e-3 && u_mouse == vec2(3, 4)"),
             R"("u_tex0": {"from": "quad"}, "u_mouse": [3, 4])"},
            {"sandbox.frag",
             checks("uniform float time; uniform vec2 resolution, surfaceSize; varying vec2 surfacePosition;",
                    "abs(time - 0.2) < 1e-5 && surfaceSize == vec2(1) &&"
                    "distance(surfacePosition, gl_FragCoord.xy / resolution - 0.5) < 1e-3")},
            {"set.frag", checks("uniform float time, beat;", "time == 9. && abs(beat - 0.4) < 1e-4"), R"("time": 9)"},
            {"back.frag", "uniform sampler2D backbuffer; void main() {"
                          "gl_FragColor = vec4(0, texture2D(backbuffer, vec2(0.5)).g + 0.34, 0, 0); }"},
            {"bonzo.glsl",
             "#version 410 core\nuniform float fGlobalTime; uniform vec2 v2Resolution; uniform sampler1D texFFT;"
             "layout(location = 0) out vec4 out_color; void main() {"
             "out_color = vec4(texture(texFFT, 0.1).r, fGlobalTime * 80. / v2Resolution.x, 0, 0); }"},
            {"buffers.frag", R"(uniform sampler2D u_buffer0; // 0.5
            uniform sampler2D u_doubleBuffer0, u_scene; uniform vec2 u_resolution;
            void main() {
            #if defined(BUFFER_0)
                gl_FragColor = vec4(u_resolution.x);
            #elif defined(DOUBLE_BUFFER_0)
                gl_FragColor = texture2D(u_doubleBuffer0, vec2(0)) + texture2D(u_buffer0, vec2(0));
            #elif defined(POSTPROCESSING)
                gl_FragColor = texture2D(u_scene, vec2(0)).grba;
            #else
                gl_FragColor = vec4(texture2D(u_doubleBuffer0, vec2(0)).r == 24., 0, 0, 1);
            #endif
            })"},
        },
        2);
}

TEST_F(Dialects, OnlyGlslSandboxsShadersLoseTheirAlpha) {
    const std::string body = "; void main() { gl_FragColor = vec4(1, 0, 0, 0.5); }";
    EXPECT_THAT(pixel(picture({"a.frag", "uniform vec2 u_resolution" + body}), 0, 0), is_near({255, 0, 0, 128}));
    EXPECT_THAT(pixel(picture({"b.frag", "uniform vec2 resolution" + body}), 0, 0), is_near({255, 0, 0, 255}));
}

constexpr auto uniforms = R"(
    const float two = 2.;
    uniform float speed = two * 0.05; // [0, 4]
    uniform vec2 a, b; // = vec2(1, 2); // both
    uniform bool on /* = true */, off;
    uniform int count; // =3.0 of them
    uniform float prose; // = the speed of light
    uniform float weights[] = float[](1., 2., 3.);
    uniform mat2 turn = mat2(1, 2, 3, 4);
    struct Light { vec3 color; float power; };
    uniform Light lamp = Light(vec3(1), 5.);
    uniform Light more[2];
    layout(std140, binding = 7) uniform Block { float depth; } block;
    uniform sampler2D file; // nearest repeat
    uniform vec3 tint; // color 1, 0.5, 0
)";

TEST_F(Dialects, UniformsBecomePinsEvenIfUnused) {
    const shader::Effect effect = load("a.frag", checks(uniforms, "true"));
    std::map<std::string, Input> pins;
    for (const Input& input : effect.inputs) {
        pins[input.name] = input;
    }
    EXPECT_EQ(std::tuple(pins.at("speed").value[0], pins["speed"].low, pins["speed"].high), std::tuple(0.1, 0, 4));
    EXPECT_EQ(pins.at("on").kind, Input::Kind::boolean);
    EXPECT_EQ(std::tuple(pins.at("tint").kind, pins["tint"].value),
              std::tuple(Input::Kind::color, std::array{1., .5, 0., 1.}));
    EXPECT_EQ(effect.passes.at(0).textures.at(0).sampling.wrap, shader::Sampling::Wrap::repeat);
    EXPECT_EQ(pins.at("count").kind, Input::Kind::integer);
    EXPECT_EQ(pins.at("file_").kind, Input::Kind::image);
    EXPECT_THAT(pins.at("weights").values, ElementsAre(1, 2, 3));
    EXPECT_TRUE(pins.contains("more[1].color") && pins.contains("depth") && pins.contains("power"));
}

TEST_F(Dialects, UniformsHaveTheirDefaultsUntilSet) {
    expect_green({
        {"defaults.frag", checks(uniforms, "speed == 0.1 && a == vec2(1, 2) && b == a && on && !off && count == 3 &&"
                                           "prose == 0. && weights[2] == 3. && turn[1].x == 3. && lamp.power == 5.")},
        {"set.frag",
         checks(uniforms, "!on && weights[1] == 8. && lamp.power == 1. && more[1].power == 2. && block.depth == 3."),
         R"("on": false, "weights": [7, 8, 9], "power": 1, "more[1].power": 2, "depth": 3)"},
    });
}

TEST_F(Dialects, IncludesAreRelativeAndReadOnce) {
    folder.write("lib/a.glsl", "#include \"deep/b.glsl\"\nint a() { return b() + 1; }\n");
    folder.write("lib/deep/b.glsl", "#include \"../a.glsl\"\n#include <top.glsl>\nint b() { return TOP; }");
    folder.write("top.glsl", "#define TOP 1");
    std::filesystem::create_directory_symlink(folder / "lib/deep", folder / "link");
    expect_green({
        {"cycle.frag",
         checks("#include \"lib/a.glsl\"\n#include \"lib/deep/b.glsl\"\n#if 0\n#include \"none\"\n#endif", "a() == 2")},
        {"link/linked.frag", checks("#include \"../../top.glsl\"", "TOP == 1")},
    });
}

TEST_F(Dialects, ATransitionGoesFromOneInputToTheOther) {
    const std::string text = R"(uniform float edge; // = 1.0 ; // of the wipe
        uniform sampler2D luma;
        vec4 mainImage(vec2 uv) { vec4 from = getFromColor(uv); return from + texture2D(luma, uv); }
        vec4 transition(vec2 uv) { return uv.y * ratio < progress * edge ? getToColor(uv).bgra : mainImage(uv); })";
    const std::string wires = R"("from": {"from": "quad"}, "to": {"from": "quad"})";
    EXPECT_THAT(pixel(picture({"a.glsl", text, wires}), 0, 7), is_near({0, 0, 255, 255}));
    const io::Picture half = picture({"a.glsl", text, wires + R"(, "progress": 0.5)"});
    EXPECT_THAT(pixel(half, 0, 0), is_near({255, 0, 0, 255}));
    EXPECT_THAT(pixel(half, 0, 7), is_near({255, 0, 0, 255}));
}

TEST_F(Dialects, ComputeShadersKeepTheirImagesAndBuffers) {
    const auto results = frames({"a.comp", R"(#version 450
        layout(local_size_x = 8, local_size_y = 8) in;
        layout(binding = 3, r32f) uniform image2D count;
        layout(binding = 0, rgba8) readonly uniform image2D source;
        writeonly uniform image2D result;
        layout(std430, binding = 1) buffer State { float sums[]; };
        layout(push_constant) uniform Params { float gain; vec2 resolution; };
        void main() {
            ivec2 p = ivec2(gl_GlobalInvocationID.xy);
            imageStore(count, p, imageLoad(count, p) + gain);
            float sum = sums[p.y * int(resolution.x) + p.x] += 0.125;
            imageStore(result, p, vec4(imageLoad(source, p).r, imageLoad(count, p).r, sum, 1));
        })",
                                 R"("gain": 0.25, "source": {"from": "quad"})"},
                                2, "shader.compute");
    EXPECT_THAT(pixel(results.back(), 0, 0), is_near({255, 128, 64, 255}));
    EXPECT_THAT(pixel(results.back(), 0, 7), is_near({0, 128, 64, 255}));
}

TEST_F(Dialects, ComputeShadersTakeTheirCountsFromComments) {
    const auto results = frames({"a.glsl", R"(layout(local_size_x = 2) in;
        layout(rgba8) uniform image2D result; // size 4x1
        uniform sampler2D last; // reads result
        buffer Dots { float dots[]; }; // length 2
        void main() {
            int x = int(gl_GlobalInvocationID.x);
            imageStore(result, ivec2(x, 0), vec4(texelFetch(last, ivec2(x, 0), 0).r + 0.2, 0.2 * dots.length(), dots[0], 1));
        })"},
                                2, "shader.compute");
    EXPECT_THAT(pixel(results.back(), 0, 4), is_near({102, 102, 0, 255}));
    EXPECT_EQ(pixel(results.back(), 7, 4)[3], 0);
    const std::string stated = "layout(local_size_x = 2) in; // threads 6x2\nuniform image2D result; void main() {}";
    EXPECT_THAT(load("b.comp", stated).passes.at(0).threads, ElementsAre(6, 2, 1));
}

} // namespace
} // namespace ghost::test
