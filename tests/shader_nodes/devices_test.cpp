#include "shows.hpp"

namespace ghost::test {
namespace {

/// A Shadertoy export with one channel of this type.
std::string toy(std::string_view channel, std::string_view levels) {
    return fmt::format(R"({{"renderpass": [{{"type": "image", "inputs": [{{"channel": 0, "type": "{}"}}],
        "code": "void mainImage(out vec4 color, vec2 at) {{ color = vec4({}, 0) / 255.; }}"}}]}})",
                       channel, levels);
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
