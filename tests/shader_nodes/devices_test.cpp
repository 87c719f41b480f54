#include "shows.hpp"

namespace ghost::test {
namespace {

/// A Shadertoy export with one channel of this type.
std::string toy(std::string_view channel, std::string_view levels) {
    return fmt::format(R"({{"renderpass": [{{"type": "image", "inputs": [{{"channel": 0, "type": "{}"}}],
        "code": "void mainImage(out vec4 color, vec2 at) {{ color = vec4({}, 0) / 255.; }}"}}]}})",
                       channel, levels);
}

TEST(ShaderDevices, SoundIsDataAndUnwiredIsSilence) {
    const Scratch folder;
    folder.write("a.fs", R"(/*{"INPUTS": [{"NAME": "wave", "TYPE": "audio"}, {"NAME": "bins", "TYPE": "audioFFT"}]}*/
        void main() {
            gl_FragColor = vec4(IMG_THIS_NORM_PIXEL(wave).r * 0.8, IMG_THIS_NORM_PIXEL(bins).r, RENDERSIZE.y / 255., 1);
        })");
    folder.write("a.json", toy("music", "texture(iChannel0, vec2(0.5, 0.75)).r * 204., "
                                        "texture(iChannel0, vec2(0.5, 0.25)).r * 255., iResolution.y"));
    constexpr std::string_view textures = R"("wave": {"type": "audio.texture", "inputs": {"layout": "waveform"}},
                                             "rows": {"type": "audio.texture", "inputs": {"layout": "shadertoy"}})";
    for (const std::string& show :
         {look_show("a.fs"), look_show("a.fs", R"("wave": {"from": "wave"})", textures), look_show("a.json"),
          look_show("a.json", R"("iChannel0": {"from": "rows"})", textures)}) {
        EXPECT_EQ(middle(render(folder, show)[0]), (Rgb{102, 0, 8})) << show;
    }
}

TEST(ShaderDevices, TheKeyboardIsATexture) {
    const Scratch folder;
    folder.write("a.json", toy("keyboard", "255. * vec3(texelFetch(iChannel0, ivec2(65, 0), 0).r, "
                                           "texelFetch(iChannel0, ivec2(65, 1), 0).r, "
                                           "texelFetch(iChannel0, ivec2(65, 2), 0).r)"));
    folder.write("show.json", look_show("a.json"));
    McpClient client(folder);
    EXPECT_EQ(look(client), (Rgb{0, 0, 0}));
    client.call("control_input", {{"key", "a"}, {"down", true}});
    step(client);
    EXPECT_EQ(look(client), (Rgb{255, 255, 255}));
    step(client);
    EXPECT_EQ(look(client), (Rgb{255, 0, 255}));
    client.call("control_input", {{"key", "a"}, {"down", false}});
    step(client);
    EXPECT_EQ(look(client), (Rgb{0, 0, 255}));
}

TEST(ShaderDevices, TheMouseCountsFromTheBottomLeft) {
    const Scratch folder;
    folder.write("a.json", toy("keyboard", "iMouse.xy, 100. + iMouse.z"));
    folder.write("show.json", look_show("a.json"));
    McpClient client(folder);
    client.call("control_input", {{"mouse", {0.25, 0.25}}, {"button", "left"}, {"down", true}});
    step(client);
    EXPECT_EQ(look(client), (Rgb{4, 6, 104}));
    client.call("control_input", {{"button", "left"}, {"down", false}});
    client.call("control_input", {{"mouse", {1, 1}}});
    step(client);
    EXPECT_EQ(look(client), (Rgb{4, 6, 96}));
}

} // namespace
} // namespace ghost::test
