#include "gltf.hpp"
#include "loss/faulty.hpp"
#include "studio.hpp"

#include <fmt/format.h>

namespace ghost::test {
namespace {

/// Something of every kind that a scene keeps on the GPU.
std::string everything(const Scratch& folder) {
    Gltf gltf(R"({"images": [{"uri": "quarters.png"}], "textures": [{"source": 0}]})");
    gltf.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] = {{"index", 0}};
    const std::size_t wider = gltf.add("VEC3", {0, 0, 0, 0, 0, 0, 0.4F, 0, 0, 0.4F, 0, 0});
    gltf.primitive()["targets"] = {{{"POSITION", wider}}};
    gltf.animate(0, 0, "weights", {0, 1}, {0, 1});
    folder.write("a.glb", gltf.binary());
    folder.write("quarters.png", quarters_png());
    folder.write("a.glsl",
                 "uniform float tint = 0.5; void surface(inout Surface s) { s.color.rgb = vec3(s.uv, tint); }");
    SceneStudio studio;
    const std::string sky = studio.add("image.sky");
    const std::string ground =
        studio.add("scene.object",
                   fmt::format(R"("mesh": {}, "material": {}, "position": [0, -1, 0])",
                               studio.add("mesh.relief", R"("columns": 8, "rows": 8, "height": 0.3, "image": )" + sky),
                               studio.add("material.shader", R"("file": "a.glsl")")));
    studio.add(
        "scene.render",
        fmt::format(
            R"("preset": "eco", "scene": [{}, {}, {}, {}, {}, {}])", ground, studio.add("light.sun"),
            studio.add("scene.clouds") + ", " + studio.add("scene.haze", R"("density": 0.01)"),
            studio.add("light.environment", R"("image": )" + sky),
            studio.add("scene.model", R"("file": "a.glb", "scale": 4, "position": [-2, 0, 0])"),
            studio.add("scene.particles",
                       R"("count": 300, "scatter": 3, "size": 0.3, "gravity": [0, -9, 0], "blockers": )" + ground)),
        "out");
    return studio.show("out");
}

TEST(Survival, AllComesBackAfterALostDeviceOrEngineAndStandsStillWhileHeld) {
    Faulty show(R"({"ghostlight": 1, "nodes": {}})");
    show.folder.write("scene.json", everything(show.folder));
    show.client.call("show_open", {{"file", "scene.json"}, {"discard", true}});
    show.step(20);
    const std::string first = show.client.screenshot_png();
    show.step(10);
    show.await_checkpoint();
    const std::string held = show.client.screenshot_png();
    EXPECT_GT(difference(first, held), 50);

    show.client.patch(R"([{"op": "add", "path": "/nodes/out/inputs/exposure", "value": 1}])");
    EXPECT_GT(difference(show.client.screenshot_png(), held), 20);
    show.client.call("undo");
    EXPECT_EQ(difference(show.client.screenshot_png(), held), 0);

    show.set("submit 1 lost sticky");
    EXPECT_LE(difference(show.client.screenshot_png({{"node", "out"}}), held), fusion_error);
    EXPECT_EQ(show.recoveries(), 1);
    EXPECT_LE(difference(show.client.screenshot_png(), held), fusion_error);

    show.set("");
    show.await_checkpoint();
    show.kill_engine();
    EXPECT_LE(difference(show.client.screenshot_png(), held), fusion_error);
    EXPECT_THAT(show.status()["errors"], testing::IsEmpty());
    show.step(1);
    EXPECT_GT(difference(show.client.screenshot_png(), held), 5);

    // An edit leaves anti-aliasing without a past, and so does a loss.
    show.client.patch(R"([{"op": "add", "path": "/nodes/out/inputs/preset", "value": "ultra"}])");
    show.await_checkpoint();
    const std::string ultra = show.client.screenshot_png();
    show.set("submit 1 lost sticky");
    EXPECT_LE(difference(show.client.screenshot_png({{"node", "out"}}), ultra), fusion_error);
    EXPECT_EQ(show.recoveries(), 2);
}

} // namespace
} // namespace ghost::test
