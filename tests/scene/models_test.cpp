#include "gltf.hpp"
#include "studio.hpp"
#include "support/eventually.hpp"
#include "support/mcp_client.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

namespace ghost::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// A square of 0.4 m, in centimetres.
constexpr std::string_view fbx = R"(; FBX 7.4.0 project file
FBXHeaderExtension: { FBXVersion: 7400 }
GlobalSettings: { Properties70: {
  P: "UnitScaleFactor", "double", "Number", "",1
} }
Objects: {
  Geometry: 1, "Geometry::square", "Mesh" {
    Vertices: *12 { a: -20,20,0,-20,-20,0,20,-20,0,20,20,0 }
    PolygonVertexIndex: *4 { a: 0,1,2,-4 }
    Layer: 0 { Version: 100 }
  }
  Model: 2, "Model::square", "Mesh" { Properties70: {
    P: "Lcl Translation", "Lcl Translation", "", "A",30,0,0
  } }
}
Connections: {
  C: "OO",2,0
  C: "OO",1,2
}
)";

/// As Windows saves it, with the path that its texture had there.
void write_obj(const Scratch& folder) {
    folder.write("card.obj",
                 "\xef\xbb\xbfmtllib Card.MTL\r\nv -0.4 0.4 0\r\nv -0.4 -0.4 0\r\nv 0.4 -0.4 0\r\nv 0.4 0.4 0\r\n"
                 "vt 0 1\r\nvt 0 0\r\nvt 1 0\r\nvt 1 1\r\nusemtl paint\r\nf 1/1 2/2 3/3 4/4\r\n");
    folder.write("card.mtl", "newmtl paint\r\nKd 0 0 0\r\nmap_Kd C:\\Users\\me\\Quarters.PNG\r\n");
    folder.write("quarters.png", quarters_png());
}

std::string model(SceneStudio& studio, std::string_view file, std::string_view inputs = R"("scale": 1)") {
    return studio.add("scene.model", fmt::format(R"("file": "{}", {})", file, inputs));
}

TEST(Models, EachFormatKeepsItsShapeAndItsMaterials) {
    SceneStudio studio;
    studio.add_props();
    write_obj(studio.folder);
    studio.folder.write("square.fbx", fbx);
    studio.folder.write("four colours.png", quarters_png());
    Gltf textured(R"({"nodes": [{"children": [1], "scale": [2, 2, 2]}, {"mesh": 0, "scale": [2, 2, 2]}],
        "images": [{"uri": "four%20colours.png"}], "textures": [{"source": 0}]})");
    Json& texture = textured.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] = {{"index", 0}};
    studio.folder.write("a b.bin", textured.buffer);
    studio.folder.write("textured.gltf", textured.text("a%20b.bin"));
    texture["extensions"]["KHR_texture_transform"] = {{"rotation", 1.5707963}, {"offset", {0, 1}}};
    studio.folder.write("turned.glb", textured.binary());
    const Gltf aside(R"({"nodes": [{"children": [1, 2], "translation": [7, 7, 0]}, {"mesh": 0},
        {"mesh": 0, "translation": [0.8, 0, 0], "scale": [-1, 1, 1]}]})");
    studio.folder.write("aside.glb", aside.binary());

    studio.flat("gltf", model(studio, "textured.gltf"));
    studio.flat("turned", model(studio, "turned.glb"));
    studio.flat("obj", model(studio, "card.obj") + ", " + studio.add("light.ambient", R"("intensity": 1)"));
    studio.flat("fbx", model(studio, "square.fbx", R"("material": @glow)"));
    studio.flat("fitted", model(studio, "aside.glb", R"("fit": true)"));
    studio.flat("merged", studio.add("scene.object",
                                     fmt::format(R"("mesh": {}, "material": @glow)",
                                                 studio.add("mesh.file", R"("file": "aside.glb", "fit": true)"))));
    studio.render();

    const auto quarters = [&](const std::string& name) {
        std::vector<Rgba> colors{studio.at(name, -0.2, 0.2), studio.at(name, 0.2, 0.2), studio.at(name, -0.2, -0.2),
                                 studio.at(name, 0.2, -0.2)};
        for (Rgba& color : colors) {
            std::ranges::transform(color, color.begin(), [](int level) { return level > 128 ? 255 : 0; });
        }
        return colors;
    };
    EXPECT_THAT(quarters("gltf"), ElementsAre(red, green, blue, white));
    EXPECT_THAT(quarters("obj"), ElementsAre(red, green, blue, white));
    EXPECT_THAT(quarters("turned"), ElementsAre(blue, red, white, green));
    EXPECT_THAT((std::array{studio.at("fbx", 0.05), studio.at("fbx", 0.3, 0.17), studio.at("fbx", 0.55)}),
                ElementsAre(nothing, white, nothing));
    EXPECT_THAT((std::array{studio.at("fitted", -0.4), studio.at("fitted"), studio.at("fitted", 0.4)}),
                ElementsAre(white, nothing, white));
    EXPECT_EQ(studio.differing("fitted", "merged"), 0);
}

/// Its top edge belongs to a joint that rises by 0.3 m in a second. All its nodes have one name.
Gltf skinned() {
    Gltf gltf(
        R"({"scenes": [{"nodes": [0, 1]}], "nodes": [{"mesh": 0, "skin": 0, "name": "a", "translation": [5, 0, 0]},
        {"name": "a", "children": [2]}, {"name": "a"}]})");
    gltf.primitive()["attributes"]["JOINTS_0"] =
        gltf.add<std::uint16_t>("VEC4", {1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0});
    gltf.primitive()["attributes"]["WEIGHTS_0"] = gltf.add("VEC4", {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0});
    std::vector<float> identities(32);
    for (std::size_t at = 0; at < identities.size(); ++at) {
        identities[at] = at % 16 % 5 == 0 ? 1 : 0;
    }
    const std::size_t matrices = gltf.add("MAT4", identities);
    gltf.json["skins"] = {{{"joints", {1, 2}}, {"inverseBindMatrices", matrices}}};
    gltf.animate(0, 2, "translation", {0, 1}, {0, 0, 0, 0, 0.3F, 0});
    return gltf;
}

TEST(Models, ClipsBlendAndSkinsAndMorphsFollowThem) {
    SceneStudio studio;
    studio.add_props();
    Gltf moving;
    moving.animate(0, 0, "translation", {0, 1}, {0, 0, 0, 0.6F, 0, 0});
    moving.animate(1, 0, "translation", {0, 1}, {0, 0, 0, 0, 0.6F, 0});
    moving.animate(2, 0, "translation", {0, 1, 2}, {-0.4F, 0, 0, 0.4F, 0, 0, 0, 0, 0}, "STEP");
    moving.animate(3, 0, "translation", {0, 1}, {0, 0, 0, 0, 0, 0, 1.6F, 0, 0, -1.6F, 0, 0, 0, 0, 0, 0, 0, 0},
                   "CUBICSPLINE");
    moving.json["animations"][1]["name"] = "rise";
    studio.folder.write("moving.glb", moving.binary());
    studio.folder.write("skinned.glb", skinned().binary());
    Gltf morphed;
    const std::size_t wider = morphed.add("VEC3", {0, 0, 0, 0, 0, 0, 0.4F, 0, 0, 0.4F, 0, 0});
    morphed.primitive()["targets"] = {{{"POSITION", wider}}};
    morphed.animate(0, 0, "weights", {0, 1}, {0, 1});
    studio.folder.write("morphed.glb", morphed.binary());

    const auto still = [&](const std::string& name, std::string_view file, std::string_view inputs) {
        studio.flat(name, model(studio, file, fmt::format(R"("speed": 0, {})", inputs)));
    };
    studio.flat("playing", model(studio, "moving.glb", R"("speed": 30)"));
    still("looped", "moving.glb", R"("time": -2.5)");
    still("ended", "moving.glb", R"("time": 7.5, "loop": false)");
    still("blended", "moving.glb", R"("clip": ["0", "rise"], "weight": [2, 2], "time": 0.99)");
    still("weak", "moving.glb", R"("clip": "rise", "weight": 0.5, "time": 0.99)");
    still("stepped", "moving.glb", R"("clip": "2", "time": 0.9)");
    still("curved", "moving.glb", R"("clip": "3", "time": 0.5)");
    still("crowd", "moving.glb", R"("position": [[0, 0.3, 0], [0, 0, 0], [0, -0.3, 0]], "time": [0, 0.5])");
    still("skins", "skinned.glb", R"("position": [[-0.3, 0, 0], [0.3, 0, 0]], "time": [0, 0.99])");
    studio.flat("growing", model(studio, "skinned.glb", R"("speed": 30)"));
    still("morphing", "morphed.glb", R"("time": 0.5)");
    still("pushed", "morphed.glb", R"("morphs": 1)");
    studio.render(2);

    const auto is_at = [&](const std::string& name, double x, double y, int frame = 0) {
        return studio.at(name, x - 0.07, y - 0.07, frame) == white &&
               studio.at(name, x + 0.07, y + 0.07, frame) == white;
    };
    EXPECT_TRUE(is_at("playing", 0, 0, 0) && is_at("playing", 0.3, 0, 1));
    EXPECT_TRUE(is_at("looped", 0.3, 0));
    EXPECT_TRUE(is_at("ended", 0.6, 0));
    EXPECT_TRUE(is_at("blended", 0.3, 0.3));
    EXPECT_TRUE(is_at("weak", 0, 0.3));
    EXPECT_TRUE(is_at("stepped", -0.4, 0));
    EXPECT_TRUE(is_at("curved", 0.4, 0));
    EXPECT_TRUE(is_at("crowd", 0, 0.3) && is_at("crowd", 0.3, 0) && is_at("crowd", 0, -0.3));
    EXPECT_THAT((std::array{studio.at("skins", -0.3), studio.at("skins", -0.3, 0.35), studio.at("skins", 0.3, -0.05),
                            studio.at("skins", 0.3, 0.35)}),
                ElementsAre(white, nothing, white, white));
    EXPECT_THAT((std::array{studio.at("growing", 0, 0.2, 0), studio.at("growing", 0, 0.2, 1)}),
                ElementsAre(nothing, white));
    EXPECT_THAT((std::array{studio.at("morphing", 0.25), studio.at("morphing", 0.35), studio.at("pushed", 0.45)}),
                ElementsAre(white, nothing, white));
}

TEST(Models, ABrokenFileFailsItsNodeAndTheLastGoodOneStays) {
    SceneStudio studio;
    const Gltf gltf(R"({"nodes": [{"mesh": 0, "scale": [9, 9, 9]}]})");
    studio.folder.write("a.gltf", gltf.text("a.bin"));
    studio.add("scene.model", R"("file": "a.gltf")", "thing");
    studio.add("scene.render", R"("scene": @thing, "curve": "none", "preset": "eco")", "out");
    studio.folder.write("show.json", studio.show("out"));
    McpClient host(studio.folder);
    const auto await = [&](std::string_view error, Rgba color) {
        Json errors;
        EXPECT_TRUE(eventually([&] {
            const Rgba seen = pixel(host.screenshot(), 48, 32);
            errors = host.call("status")["errors"];
            return seen == color && (error.empty() ? errors.empty()
                                                   : errors.size() == 1 && errors[0]["node"] == "thing" &&
                                                         errors.dump().contains(error));
        })) << error
            << errors;
    };
    await("a.bin", {0, 0, 0, 255});
    studio.folder.write("a.bin", gltf.buffer);
    await("", white);
    studio.folder.write("a.gltf", gltf.text("a.bin").substr(0, 100));
    await("cannot read", white);

    Gltf other = gltf;
    other.json["materials"][0]["pbrMetallicRoughness"] = {{"baseColorFactor", {1, 0, 0, 1}},
                                                          {"baseColorTexture", {{"index", 0}}}};
    other.json.update(Json::parse(R"({"images": [{"uri": "lost.png"}], "textures": [{"source": 0}]})"));
    studio.folder.write("a.gltf", other.text("a.bin"));
    await("its texture lost.png is missing", red);

    Gltf moving = gltf;
    moving.animate(0, 0, "translation", {0}, {0, 0, 0});
    moving.json["animations"][0]["name"] = "walk";
    studio.folder.write("b.glb", moving.binary());
    host.patch(R"([{"op": "add", "path": "/nodes/thing/inputs", "value": {"file": "b.glb", "clip": "wlak"}}])");
    await(R"(did you mean \"walk\")", white);
    EXPECT_EQ(host.call("pin_get", {{"pin", "thing.clips"}})["value"].dump(), R"(["walk"])");
}

TEST(Models, NoDamageToAFileDoesMoreThanFailItsNode) {
    SceneStudio studio;
    std::mt19937 random(5); // NOLINT(bugprone-random-generator-seed): the same on every run
    std::string models;
    for (int index = 0; index < 40; ++index) {
        std::string file = skinned().binary();
        for (int hit = 0; hit < 3; ++hit) {
            char& byte = file[20 + (random() % (file.size() - 20))];
            byte = static_cast<char>(byte >= '0' && byte <= '9' ? '0' + (random() % 10) : byte < ' ' ? random() : byte);
        }
        studio.folder.write(fmt::format("{}.glb", index), file);
        models += model(studio, fmt::format("{}.glb", index), R"("scale": 0.01, "position": [1, 1, 0])") + ", ";
    }
    Gltf huge;
    huge.json["accessors"][0]["count"] = 4'000'000'000;
    studio.folder.write("huge.glb", huge.binary());
    studio.folder.write("good.glb", Gltf().binary());
    studio.add("scene.model", R"("file": "huge.glb")", "huge");
    studio.add(
        "scene.render",
        fmt::format(R"("scene": [{} @huge, {}], "curve": "none", "preset": "eco")", models, model(studio, "good.glb")),
        "out");
    studio.folder.write("show.json", studio.show("out"));
    McpClient host(studio.folder);
    host.call("clock_step", {{"frames", 3}});
    EXPECT_EQ(pixel(host.screenshot(), 48, 32), white);
    EXPECT_EQ(host.call("status")["restarts"], 0);
    EXPECT_THAT(host.call("status")["errors"].dump(), HasSubstr("huge.glb: "));
}

TEST(Models, PackTakesTheFilesThatAModelNames) {
    SceneStudio studio;
    write_obj(studio.folder);
    studio.add("scene.render", fmt::format(R"("scene": {})", model(studio, "card.obj")), "out");
    studio.folder.write("show.json", studio.show("out"));
    const Finished packed = ghostlight(studio.folder, {"pack", "show.json", "packed"});
    EXPECT_EQ(packed.exit.code, 0) << packed.errors;
    EXPECT_TRUE(std::filesystem::exists(studio.folder / "packed/card.mtl"));
    EXPECT_TRUE(std::filesystem::exists(studio.folder / "packed/quarters.png"));
}

} // namespace
} // namespace ghost::test
