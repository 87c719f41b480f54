#include "studio.hpp"
#include "support/eventually.hpp"
#include "support/mcp_client.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <numeric>

namespace ghost::test {
namespace {

using testing::HasSubstr;

/// Sets inputs, given as a JSON object whose keys are "node/pin".
void set(McpClient& host, std::string_view values) {
    Json patch = Json::array();
    const Json parsed = Json::parse(values);
    for (const auto& [key, value] : parsed.items()) {
        const std::string path =
            fmt::format("/nodes/{}/inputs{}", key.substr(0, key.find('/')), key.substr(key.find('/')));
        patch.push_back({{"op", "add"}, {"path", path}, {"value", value}});
    }
    host.call("show_patch", {{"patch", patch}});
}

int difference_by(const auto& gather, const io::Picture& a, const io::Picture& b) {
    const auto apart = [](std::byte x, std::byte y) {
        return std::abs(std::to_integer<int>(x) - std::to_integer<int>(y));
    };
    return std::transform_reduce(a.bytes().begin(), a.bytes().end(), b.bytes().begin(), 0, gather, apart);
}

int most_difference(const io::Picture& a, const io::Picture& b) { return difference_by(std::ranges::max, a, b); }

/// What a new engine makes of the host's show, on the last of so many frames.
io::Picture afresh(McpClient& host, int frames) {
    return std::move(render(Scratch(), host.call("show_get")["value"].dump(), frames).back());
}

TEST(Edits, NoShadowOutlastsWhatCastIt) {
    SceneStudio studio;
    studio.add_props();
    studio.add("image.checker", R"("a": "#fff0", "size": 0.3)", "holes");
    studio.add("image.checker", R"("a": "#fff0", "size": 0.1)", "mesh");
    studio.add("material.pbr", R"("alpha": "mask", "color_map": @holes)", "first");
    studio.add("material.pbr", R"("alpha": "mask", "color_map": @mesh)", "second");
    studio.add("scene.object", R"("mesh": @card, "material": @first, "scale": 0.5, "position": [-0.4, 0, 0])",
               "screen");
    studio.add("scene.object", R"("position": [0.1, 0, 0], "scale": 0.3, "mesh": )" + studio.add("mesh.sphere"),
               "ball");
    studio.add("scene.render",
               fmt::format(R"("camera": @flat, "preset": "eco", "scene": [@screen, @ball, {}, {}])",
                           studio.card("", R"("position": [0, 0, -0.5], "scale": 2)"),
                           studio.add("light.sun", R"("direction": [0.8, 0, -1])")),
               "out");
    studio.folder.write("show.json", studio.show("out"));
    McpClient host(studio.folder);
    for (const std::string_view edit :
         {R"({"screen/material": {"from": "second"}})",
          R"({"mesh/size": 0.2, "second/emissive_map": {"from": "holes"}})", R"({"out/lod_error": 6})",
          R"({"out/lod_error": 0, "out/culling": false, "flat/far": 0.3})"}) {
        const io::Picture before = host.screenshot();
        set(host, edit);
        EXPECT_GT(most_difference(host.screenshot(), before), 30) << edit;
        EXPECT_LE(most_difference(host.screenshot(), afresh(host, 1)), 1) << edit;
    }
}

TEST(Edits, AntiAliasingKeepsNoTraceOfTheLastPicture) {
    SceneStudio studio;
    studio.add_props();
    studio.add("image.checker", R"("size": 0.04, "a": 0, "b": 1)", "squares");
    studio.add("scene.render",
               R"("camera": @flat, "preset": "balanced", "scene": )" +
                   studio.card(R"("unlit": true, "color_map": @squares)"),
               "out");
    studio.folder.write("show.json", studio.show("out"));
    McpClient host(studio.folder);
    host.call("clock_step", {{"frames", 30}});
    set(host, R"({"squares/a": 1, "squares/b": 0})");
    EXPECT_LE(most_difference(host.screenshot(), afresh(host, 1)), 1);

    const std::string late =
        R"({"op": "add", "path": "/nodes/late", "value": {"type": "math.step", "inputs": {"x": {"from": "time.frame"}, "edge": 60}}})";
    host.patch(R"([{"op": "add", "path": "/nodes/time", "value": {"type": "time.clock"}},)" + late + "]");
    set(host, R"({"squares/a": 0.5, "squares/b": {"from": "late"}})");
    host.call("clock_step", {{"frames", 70}});
    const io::Picture changed = host.screenshot();
    set(host, R"({"squares/b": 1})");
    // The two differ in their jitter, by about one level in the 64 by 64 pixels of the card.
    EXPECT_LE(difference_by(std::plus(), changed, afresh(host, 30)) / (64.0 * 64 * 3), 2);
}

TEST(Edits, ErrorsEndWithTheirCausesAndDeadParticlesStayDead) {
    SceneStudio studio;
    studio.add_props();
    studio.add("spread.linear", R"("count": 1)", "many");
    studio.add("light.point", R"("position": @many, "shadow": true)", "lamps");
    studio.add("scene.particles", R"("count": 400, "life": 0.2, "velocity": 0, "size": 0.3)", "sparks");
    studio.add("scene.render", R"("camera": @flat, "preset": "eco", "scene": [@lamps, @sparks])", "out");
    studio.folder.write("show.json", studio.show("out"));
    McpClient host(studio.folder);
    const auto errors_after = [&](std::string_view edit) {
        set(host, edit);
        host.screenshot();
        return host.call("status")["errors"].dump();
    };
    EXPECT_THAT(errors_after(R"({"many/count": 600})"), HasSubstr("more than 256 lights with shadows"));
    EXPECT_EQ(errors_after(R"({"many/count": 2})"), "[]");
    EXPECT_THAT(errors_after(R"({"out/camera": {"from": "lamps"}})"), HasSubstr("not a scene.camera"));
    EXPECT_EQ(errors_after(R"({"out/camera": {"from": "flat"}})"), "[]");

    const auto middle_after = [&](std::string_view edit, int frames) {
        set(host, edit);
        host.call("clock_step", {{"frames", frames}});
        return pixel(host.screenshot(), 48, 32)[0];
    };
    EXPECT_GT(middle_after(R"({"sparks/flow": 1})", 12), 200);
    EXPECT_EQ(middle_after(R"({"sparks/count": 2, "sparks/position": [9, 0, 0]})", 30), 0);
    EXPECT_EQ(middle_after(R"({"sparks/count": 400})", 1), 0);
}

TEST(Edits, OneCameraShowsOnASurfaceThatAnotherSees) {
    SceneStudio studio;
    studio.add_props();
    const std::string screen = studio.card(R"("unlit": true, "color_map": @last)", R"("scale": 0.4)");
    const std::string aside = studio.card(R"("unlit": true, "color": "#0f0")", R"("position": [9, 0, 0], "scale": 3)");
    studio.add("scene.group", fmt::format(R"("objects": [{}, {}])", screen, aside), "all");
    studio.add("scene.render",
               R"("scene": @all, "size": [16, 16], "curve": "none", "preset": "eco", "camera": )" +
                   studio.add("scene.camera", R"("position": [9, 0, 1], "target": [9, 0, 0])"),
               "feed");
    studio.add("image.feedback", R"("image": @feed)", "last");
    studio.flat("seen", "@all");
    studio.render(2);
    EXPECT_EQ(studio.at("seen", 0, 0, 1), green);
    EXPECT_EQ(studio.at("seen", 0.4, 0, 1), nothing);
}

TEST(Edits, PerfGuardHardensShadowsAndThenLowersTheScale) {
    SceneStudio studio;
    studio.add("time.clock", "", "time");
    studio.add("scene.render",
               fmt::format(R"("preset": "high", "scene": [{}, {}])", studio.add("light.sun"),
                           studio.add("scene.object", R"("rotation": @time, "mesh": )" + studio.add("mesh.torus"))),
               "out");
    Json show = Json::parse(studio.show("out"));
    show["guard"] = {{"budget_ms", 0.1}, {"ladder", {"shadows_pcf", "render_scale_80"}}};
    studio.folder.write("show.json", show.dump());
    McpClient host(studio.folder, {"show.json", "--offscreen"});
    EXPECT_TRUE(eventually([&] {
        return host.call("status")["guard"]["steps"].dump().contains(R"("shadows_pcf","render_scale_80")");
    })) << host.call("status");
    EXPECT_EQ(host.screenshot().size, SceneStudio::size);
    EXPECT_THAT(host.call("status")["errors"], testing::IsEmpty());
}

} // namespace
} // namespace ghost::test
