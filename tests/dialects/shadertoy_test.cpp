#include "base/json.hpp"
#include "stage.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace ghost::test {
namespace {

using testing::HasSubstr;

std::string image(std::string_view condition) {
    return fmt::format("void mainImage(out vec4 o, in vec2 p) {{ o = ({}) ? vec4(0, 1, 0, 0) : vec4(1, 0, 0, 0); }}",
                       condition);
}

Json pass(std::string_view type, std::string_view name, std::string_view code, std::string_view inputs = "",
          Json id = 37) {
    return {{"type", type},
            {"name", name},
            {"code", code},
            {"inputs", Json::parse(fmt::format("[{}]", inputs))},
            {"outputs", Json::array({{{"id", id}}})}};
}

std::string exported(const std::vector<Json>& passes) { return to_text({{"renderpass", passes}}); }

std::string with_channel(std::string_view condition, std::string_view input) {
    return exported({pass("image", "Image", image(condition), fmt::format(R"({{"channel": 0, {}}})", input))});
}

TEST_F(Dialects, MainImageIsOpaqueAndCountsFromTheBottom) {
    const io::Picture result =
        picture({"a.glsl", "void mainImage(out vec4 o, vec2 p) { o = vec4(p / iResolution.xy, 0, 0); }"});
    EXPECT_THAT(pixel(result, 0, 0), is_near({16, 239, 0, 255}));
    EXPECT_THAT(pixel(result, 7, 7), is_near({239, 16, 0, 255}));
}

TEST_F(Dialects, MainImageHasShadertoysUniformsAndHabits) {
    expect_green(
        {
            {"uniforms.glsl",
             image("abs(iTime - 0.1) + abs(iTimeDelta - 0.1) < 1e-5 && iFrame == 1 && iFrameRate == 10. &&"
                   "iGlobalTime == iChannelTime[2] && iResolution == vec3(16, 16, 1) && iDate.y < 12. &&"
                   "iSampleRate > 4e4 && iMouse == vec4(0) && HW_PERFORMANCE == 1")},
            {"set.glsl", image("iTime == 5. && iMouse.y == 2."), R"("iTime": 5, "iMouse": [1, 2, 3, 4])"},
            {"wired.glsl",
             "uniform sampler2D iChannel1;" +
                 image("texture(iChannel1, vec2(1.1, 0.9)).r > 0.99 &&"
                       "iChannelResolution[1].x == 8. && texture(iChannel0, p) == vec4(0)"),
             R"("iChannel1": {"from": "quad"})"},
            {"shapes.glsl", image("texture(iChannel0, vec3(1)) + texelFetch(iChannel1, ivec3(0), 0) == vec4(0)")},
            {"macro.glsl", "#define mainImage(o, p) o.g = 1."},
            {"wrapped.glsl", "#define mainImage inner(out vec4 o, vec2 p);"
                             "void mainImage(out vec4 o, vec2 p) { inner(o, p); o *= 2.; } void inner\n"
                             "void mainImage(out vec4 o, vec2 p) { o.g = 0.5; }"},
            {"named.glsl", "float transition(float x) { return x; }" + image("transition(1.) == 1.")},
        },
        1);
}

TEST_F(Dialects, ExportsDrawTheirBuffersInOrder) {
    const auto buffer = [](int channel, std::string_view id) {
        return fmt::format(R"({{"channel": {}, "type": "buffer", "id": "{}"}})", channel, id);
    };
    const Json common = pass("common", "Common", "#define AT(c) texelFetch(c, ivec2(p), 0)");
    const std::string whole = exported({
        pass("image", "Image", image("AT(iChannel0).xy == vec2(-3, 2) && AT(iChannel3).x == 3."),
             buffer(0, "b") + "," + buffer(3, "a")),
        pass("buffer", "Buffer B", "void mainImage(out vec4 o, vec2 p) { o = vec4(-AT(iChannel0).x, iFrame, 0, 0); }",
             buffer(0, "a"), "b"),
        pass("sound", "Sound", "not even GLSL"),
        common,
        common,
        pass("buffer", "Buffer A", "void mainImage(out vec4 o, vec2 p) { o = AT(iChannel1) + 1.; }", buffer(1, "a"),
             "a"),
    });
    const std::string by_picture = exported({
        pass("image", "", image("texture(iChannel0, p).x == 9."),
             R"({"channel": 0, "ctype": "buffer", "src": "/media/previz/buffer01.png"})"),
        pass("buffer", "Buf B", "void mainImage(out vec4 o, vec2 p) { o = vec4(9); }", "", 258),
    });
    const std::string cube = exported({
        pass("image", "Image",
             image("distance(texture(iChannel0, D(1, .3, -.5)).xyz, D(1, .3, -.5)) + distance(texture(iChannel0, D(-1, "
                   ".3, .5)).xyz, D(-1, .3, .5)) +"
                   "distance(texture(iChannel0, D(.2, 1, .5)).xyz, D(.2, 1, .5)) + distance(texture(iChannel0, D(.2, "
                   "-1, .5)).xyz, D(.2, -1, .5)) +"
                   "distance(texture(iChannel0, D(.2, .5, 1)).xyz, D(.2, .5, 1)) + distance(texture(iChannel0, D(.2, "
                   ".5, -1)).xyz, D(.2, .5, -1)) < 0.02"),
             R"({"channel": 0, "ctype": "cubemap", "id": 41, "sampler": {"filter": "linear"}})"),
        pass("common", "Common", "#define D(x, y, z) normalize(vec3(x, y, z))"),
        pass("cubemap", "Cube A",
             "void mainCubemap(out vec4 o, vec2 p, vec3 from, vec3 ray) { o = vec4(from + ray, 1); }", "", 41),
    });
    expect_green({{"export.json", whole},
                  {"reply.json", "{\"Shader\": " + whole + "}"},
                  {"list.json", "[" + whole + "]"},
                  {"all.json", R"({"userName": "me", "shaders": [)" + whole + "]}"},
                  {"old.json", by_picture}},
                 2);
    expect_green({{"cube.json", cube}});
}

TEST_F(Dialects, ExportsChannelsFollowTheirSamplers) {
    const std::string wired = R"("iChannel0": {"from": "quad"})";
    const auto texture = [](std::string_view sampler) {
        return fmt::format(R"("ctype": "texture", "src": "/media/a/none.jpg", "sampler": {{{}}})", sampler);
    };
    const auto reads = [](std::string_view place, std::string_view color) {
        return fmt::format("distance(texture(iChannel0, vec2({})).rgb, vec3({})) < 0.01", place, color);
    };
    expect_green({
        {"upright.json", with_channel(reads("1.2, 0.8", "1, 0, 0"), texture(R"("vflip": "true", "wrap": "repeat")")),
         wired},
        {"flipped.json", with_channel(reads("1.2, 0.2", "0, 1, 0"), texture(R"("vflip": "false", "wrap": "clamp")")),
         wired},
        {"nearest.json", with_channel(reads("0.49, 0.8", "1, 0, 0"), texture(R"("filter": "nearest")")), wired},
        {"mips.json",
         with_channel("distance(textureLod(iChannel0, p, 9.).rgb, vec3(0.5)) < 0.01", texture(R"("filter": "mipmap")")),
         wired},
        {"beside.json",
         with_channel(reads("0.2, 0.8", "1, 0, 0"), R"("type": "texture", "filepath": "/media/a/quad.png")")},
        {"noise.json",
         with_channel(
             "iChannelResolution[0].x == 256. && texture(iChannel0, vec2(0.1)) != texture(iChannel0, vec2(0.7))",
             R"("ctype": "texture", "src": "/presets/tex16.png")")},
        {"volume.json", with_channel("iChannelResolution[0] == vec3(32) && texture(iChannel0, vec3(0.3)).r > 0.",
                                     R"("ctype": "volume")")},
        {"sky.json", with_channel("texture(iChannel0, vec3(1)).r > 0.", R"("ctype": "cubemap", "id": 22)")},
        {"keys.json", with_channel("iChannelResolution[0].xy == vec2(256, 3)", R"("ctype": "keyboard")")},
        {"music.json", with_channel("iChannelResolution[0].xy == vec2(512, 2)", R"("ctype": "musicstream")")},
        {"webcam.json", with_channel(reads("0.2, 0.8", "1, 0, 0"), R"("ctype": "webcam")"), wired},
    });
}

TEST_F(Dialects, PassesShareAChannelsPinOnlyForTheSameMedia) {
    const auto video = [](std::string_view name) {
        return fmt::format(R"({{"channel": 0, "ctype": "video", "src": "{}"}})", name);
    };
    const std::string code = image("texture(iChannel0, p).r > 0.");
    const shader::Effect effect = load(
        "a.json", exported({pass("buffer", "Buffer A", code, video("b")), pass("buffer", "Buffer B", code, video("a")),
                            pass("image", "Image", code, video("a"))}));
    ASSERT_EQ(effect.inputs.size(), 2);
    EXPECT_EQ(effect.inputs[0].name, "iChannel0");
    EXPECT_EQ(effect.inputs[1].name, "bufferA_iChannel0");
}

TEST_F(Dialects, AnExportsErrorsNameThePassAndItsLine) {
    const Json good = pass("image", "Image", image("true"));
    EXPECT_THAT(refusal({"a.json", exported({good, pass("common", "Common", "\nfloat x = tyop;")})}),
                HasSubstr("a.json (Common):2:11: 'tyop'"));
    EXPECT_THAT(refusal({"b.json", R"({"Error": "Shader not found"})"}), HasSubstr("Shader not found"));
}

} // namespace
} // namespace ghost::test
