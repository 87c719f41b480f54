#include "studio.hpp"
#include "support/eventually.hpp"
#include "support/mcp_client.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace ghost::test {
namespace {

using testing::ElementsAre;

std::string shaded_card(SceneStudio& studio, const std::string& name, std::string_view text,
                        std::string_view material = R"("unlit": true)", std::string_view placing = R"("scale": 1)") {
    studio.folder.write(name + ".glsl", text);
    return studio.add(
        "scene.object",
        fmt::format(R"("mesh": @card, {}, "material": {})", placing,
                    studio.add("material.shader", fmt::format(R"("file": "{}.glsl", {})", name, material), name)));
}

TEST(Surfaces, UsersShadersDescribeSurfacesAndCannotRunAway) {
    SceneStudio studio;
    studio.add_props();
    studio.folder.write("quarters.png", quarters_png());
    const auto view = [&](const std::string& name, std::string_view text,
                          std::string_view material = R"("unlit": true)", std::string_view placing = R"("scale": 1)",
                          std::string_view output = "out") {
        studio.flat(name, shaded_card(studio, name, text, material, placing), output);
    };
    // Its names are also the kernel's, and the next shader's.
    view("pins", R"(
        uniform vec3 tint; uniform float levels[3]; uniform bool flipped = true;
        const float pi = 3.0; float shade(float x) { return step(0.0, x); }
        void surface(inout Surface s) { s.color.rgb = tint * (shade(s.position.x) > 0.5 == flipped ? levels[2] : 0.0); })",
         R"("unlit": true, "tint": [0, 0.5, 1], "levels": [0, 0, 1])");
    view("mapped", R"(
        uniform sampler2D unwired, picture; float shade(float x) { return 1.0 - x; }
        vec4 look(sampler2D image, vec2 uv) { return texture(image, vec2(shade(uv.x), uv.y)); }
        void surface(inout Surface s) { s.color = look(picture, s.uv) + textureLod(unwired, s.uv, 2.0); })",
         R"("unlit": true, "picture": )" + studio.add("image.file", R"("file": "quarters.png")"));
    view("each",
         "void surface(inout Surface s) { s.color = vec4(s.instance == 0, s.instance == 1, 0, s.local.y > 0.0); }",
         R"("unlit": true, "alpha": "blend")", R"("scale": 0.5, "position": [[-0.4, 0, 0], [0.4, 0, 0]])");
    view("bent", "void surface(inout Surface s) { s.normal = vec3(2, 0, 0); }", R"("unlit": false)", R"("scale": 1)",
         "normals");
    view("glowing",
         "void surface(inout Surface s) { s.color.rgb = vec3(0); s.metallic = 1.0; s.occlusion = 0.0;"
         "  s.emissive = vec3(1, 0, 0); s.emission = 0.5; }",
         R"("unlit": false)");
    view(
        "timed",
        "uniform float time; void surface(inout Surface s) { s.color.rgb = vec3(mod(time * 60.0 + 0.5, 2.0) > 1.0); }");
    view("endless", R"(
        uniform int far = 1000000000;
        void surface(inout Surface s) {
            float table[4];
            while (true) { while (s.uv.x < 9.0) { table[far] += 1.0 / float(far / (far - far)); } }
            s.color = vec4(0, 1, 0, 1);
        })");
    studio.render(2);

    EXPECT_THAT(studio.at("pins", 0.2), ElementsAre(0, testing::AnyOf(127, 128), 255, 255));
    EXPECT_THAT(studio.at("pins", -0.2), ElementsAre(0, 0, 0, 255));
    EXPECT_THAT((std::array{studio.at("mapped", -0.25, 0.25), studio.at("mapped", 0.25, 0.25),
                            studio.at("mapped", 0.25, -0.25)}),
                ElementsAre(green, red, blue));
    EXPECT_THAT((std::array{studio.at("each", -0.4, 0.1), studio.at("each", 0.4, 0.1), studio.at("each", 0.4, -0.1)}),
                ElementsAre(red, green, nothing));
    EXPECT_EQ(studio.at("bent")[0], 255);
    EXPECT_NEAR(studio.at("glowing")[0], level(0.5), 2);
    EXPECT_THAT((std::array{studio.at("timed", 0, 0, 0)[0], studio.at("timed", 0, 0, 1)[0]}), ElementsAre(0, 255));
    EXPECT_EQ(studio.at("endless")[3], 255);
}

TEST(Surfaces, ASaveShowsAndABrokenOneLeavesTheLastPlaying) {
    SceneStudio studio;
    studio.add_props();
    const auto painting = [](std::string_view color) {
        return fmt::format("uniform float gain = 1.0;\nvoid surface(inout Surface s) {{ s.color.rgb = {} * gain; }}",
                           color);
    };
    studio.add("scene.render",
               R"("camera": @flat, "curve": "none", "preset": "eco", "scene": )" +
                   shaded_card(studio, "paint", painting("vec3(1, 0, 0)")),
               "out");
    studio.folder.write("show.json", studio.show("out"));
    McpClient host(studio.folder, {"show.json", "--offscreen"});
    const auto await = [&](std::string_view error, Rgba color) {
        Json errors;
        EXPECT_TRUE(eventually([&] {
            errors = host.call("status")["errors"];
            return pixel(host.screenshot(), 48, 32) == color &&
                   (error.empty() ? errors.empty() : errors.dump().contains(error));
        })) << error
            << errors;
    };
    await("", red);
    studio.folder.write("paint.glsl", painting("vec3(0, 1, 0)"));
    await("", green);
    studio.folder.write("paint.glsl", painting("nonsense"));
    await("paint.glsl:2:47: ", green);
    studio.folder.write("paint.glsl", "void main() { gl_FragColor = vec4(1); }");
    await("paint.glsl is not a surface shader", green);
    studio.folder.write("paint.glsl", "shared float x; void surface(inout Surface s) { x = 1.0; barrier(); }");
    await("cannot have barriers", green);
    host.patch(R"([{"op": "add", "path": "/nodes/paint/inputs/gain", "value": 0}])");
    await("cannot have barriers", {0, 0, 0, 255});
    EXPECT_EQ(host.call("status")["restarts"], 0);
}

TEST(Surfaces, ImagesRaiseReliefsAndHdrFilesLightScenes) {
    SceneStudio studio;
    studio.add_props();
    // Eight pixels of 4, 2 and 1 in runs, over eight plain ones of black.
    using namespace std::string_literals;
    studio.folder.write("light.hdr",
                        "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 8\n\2\2\0\x08\x88\x80\x88\x40\x88\x20\x88\x83"s +
                            std::string(32, '\0'));
    const std::string light = studio.add("image.file", R"("file": "light.hdr")");
    studio.view("sky", fmt::format(R"("preset": "eco", "scene": {}, "camera": {})",
                                   studio.add("light.environment", R"("intensity": 0.125, "image": )" + light),
                                   studio.add("scene.camera", R"("position": 0, "target": [0, 3, -1])")));
    const std::string relief =
        studio.add("mesh.relief",
                   fmt::format(R"("size": [1, 0.05], "columns": 8, "rows": 2, "height": 0.4, "image": {})",
                               studio.add("image.solid",
                                          R"("color": )" + studio.add("math.multiply", R"("a": @frame, "b": 0.5)"))));
    studio.flat(
        "relief",
        studio.add("scene.object", fmt::format(R"("mesh": {}, "material": @glow, "rotation": [0.125, 0, 0])", relief)));
    studio.render(3);

    EXPECT_THAT(studio.at("sky"), ElementsAre(level(0.5), level(0.25), level(0.125), 255));
    for (int frame = 0; frame < 3; ++frame) {
        for (int step = 0; step < 3; ++step) {
            EXPECT_EQ(studio.at("relief", 0, step * 0.1414, frame), step == frame ? white : nothing)
                << step << ' ' << frame;
        }
    }
}

} // namespace
} // namespace ghost::test
