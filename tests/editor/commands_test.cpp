#include "base/channel.hpp"
#include "base/files.hpp"
#include "engine/running.hpp"
#include "host.hpp"
#include "support/eventually.hpp"
#include "support/program.hpp"

#include <gmock/gmock.h>

namespace ghost::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// The middle of one of a reply's thumbnails.
Rgba middle_of(const editor::Reply& reply, std::size_t index) {
    const Value image = Value{reply.json}["images"].at(index);
    return pixel(io::decode_png(reply.png, "the sheet"), image["width"].integer() / 2,
                 image["top"].integer() + (image["height"].integer() / 2));
}

TEST(Commands, ThumbnailsShowFusedAndUnshownNodesAndLeaveTheShowAlone) {
    const Scratch folder;
    folder.write("show.json", small_show(R"(
        "time": {"type": "time.clock"},
        "red": {"type": "image.solid", "inputs": {"color": "#ff0000"}},
        "cyan": {"type": "image.invert", "inputs": {"image": {"from": "red"}}},
        "soft": {"type": "image.blur", "inputs": {"image": {"from": "cyan"}}},
        "noise": {"type": "image.noise", "inputs": {"evolve": {"from": "time.seconds"}}},
        "last": {"type": "image.feedback", "inputs": {"image": {"from": "mix"}}},
        "trail": {"type": "image.blend", "inputs": {"a": {"from": "noise"}, "b": {"from": "last"}, "opacity": 0.5}},
        "mix": {"type": "image.blend", "inputs": {"a": {"from": "trail"}, "b": {"from": "cyan"}, "opacity": 0.1}})",
                                         R"("output": "mix",)"));
    const auto host = play(folder);
    Remote show(folder / "show.json");
    const std::string nodes = R"("nodes": ["red", "cyan", "soft", "noise", "", "time", "nothing"], "side": 32)";
    editor::Reply reply;
    for (int frame = 0; frame < 3; ++frame) {
        show.call("clock_step");
        reply = show.ask("thumbnails", '{' + nodes + '}');
    }
    const Value images = Value{reply.json}["images"];
    EXPECT_EQ(middle_of(reply, 0), (Rgba{255, 0, 0, 255}));
    EXPECT_EQ(middle_of(reply, 1), (Rgba{0, 255, 255, 255}));
    EXPECT_EQ(middle_of(reply, 2), (Rgba{0, 255, 255, 255}));
    EXPECT_GT(middle_of(reply, 4)[1], middle_of(reply, 4)[0]);
    EXPECT_EQ(images.at(0)["height"].integer(), 18);
    EXPECT_THAT(images.at(5)["error"].string(), HasSubstr("not an image"));
    EXPECT_THAT(images.at(6)["error"].string(), HasSubstr("no such"));
    const Finished rendered = ghostlight(folder, {"render", "show.json", "--frames", "3", "--json"});
    EXPECT_THAT(rendered.output, HasSubstr(show.call("state_hash")["state_hash"].string()));

    // Only what has changed is sent again, also from a branch that is not shown.
    const std::string again = '{' + nodes + R"(, "known": [)" + std::string(images.at(2)["version"].text) + ',' +
                              std::string(images.at(3)["version"].text) + "]}";
    show.call("clock_resume");
    EXPECT_TRUE(eventually([&] { return !!show.call("thumbnails", again)["images"].at(3)["top"]; }));
    EXPECT_FALSE(show.call("thumbnails", again)["images"].at(2)["top"]);
    show.patch(R"([{"op": "add", "path": "/nodes/red/inputs/color", "value": "#0000ff"}])");
    EXPECT_EQ(middle_of(show.ask("thumbnails", again), 2), (Rgba{255, 255, 0, 255}));
    EXPECT_THAT(show.ask("thumbnails", R"({"nodes": [1]})").error, HasSubstr("strings"));
}

TEST(Commands, ManyPinsAndTheTimesOfNodesAreReadAtOnce) {
    const Scratch folder;
    folder.write("show.json", small_show(R"(
        "few": {"type": "math.add", "inputs": {"a": [[1, 2], [3, 4]], "b": 1}},
        "line": {"type": "spread.linear", "inputs": {"count": 100000}},
        "many": {"type": "math.add", "inputs": {"a": {"from": "line"}}},
        "slow": {"type": "debug.fault", "inputs": {"mode": "slow", "ms": 3}},
        "noise": {"type": "image.noise", "inputs": {"evolve": {"from": "time.seconds"}}},
        "time": {"type": "time.clock"})",
                                         R"("output": "noise", "guard": {"enabled": false},)"));
    const auto host = play(folder, {});
    Remote show(folder / "show.json");
    const Value pins = show.call("pins_get", R"({"pins": ["few", "many", "noise", "few.no"], "limit": 1})")["pins"];
    EXPECT_EQ(pins.at(0).text, R"({"type":"vec2","count":2,"value":[[2,3]]})");
    EXPECT_EQ(pins.at(1).text, R"({"type":"number","count":100000})");
    EXPECT_EQ(pins.at(2)["type"].string(), "image");
    EXPECT_EQ(pins.at(3).text, "null");

    const Value times = show.call("node_times", R"({"frames": 8})");
    std::map<std::string, Value> nodes;
    for (const Value node : times["nodes"].items()) {
        nodes[node["node"].string()] = node;
    }
    EXPECT_GE(nodes["slow"]["cpu_ms"].number(), 2.9);
    EXPECT_GT(nodes["noise"]["gpu_ms"].number(), 0);
    EXPECT_FALSE(times["recent"]["cpu_ms"].items().empty());
}

TEST(Commands, PickingFindsTrianglesAndAFreeCameraChangesNothing) {
    const Scratch folder;
    folder.write("show.json", small_show(R"(
        "ring": {"type": "mesh.torus", "inputs": {"radius": 1, "thickness": 0.2}},
        "box": {"type": "mesh.box"},
        "flat": {"type": "material.pbr", "inputs": {"unlit": true}},
        "hoop": {"type": "scene.object", "inputs": {"mesh": {"from": "ring"}, "material": {"from": "flat"}, "rotation": [0.25, 0, 0], "color": "#ff0000"}},
        "boxes": {"type": "scene.object", "inputs": {"mesh": {"from": "box"}, "material": {"from": "flat"}, "position": [[9, 0, 0], [0, 0, -1]], "color": "#00ff00"}},
        "far": {"type": "scene.group", "inputs": {"objects": {"from": "boxes"}, "scale": 2}},
        "view": {"type": "scene.render", "inputs": {"scene": [{"from": "hoop"}, {"from": "far"}], "preset": "eco"}})",
                                         R"("output": "view",)"));
    const auto host = play(folder);
    Remote show(folder / "show.json");
    const Value through = show.call("scene_pick", R"({"at": [0.5, 0.5]})")["hit"];
    EXPECT_EQ(through["node"].string(), "boxes");
    EXPECT_EQ(through["element"].integer(), 1);
    EXPECT_NEAR(through["point"].at(2).number(), -1, 1e-4);
    EXPECT_EQ(show.call("scene_pick", R"({"at": [0.5, 0.26]})")["hit"]["node"].string(), "hoop");
    EXPECT_FALSE(show.call("scene_pick", R"({"at": [0.02, 0.02]})")["hit"]);
    const Value object = show.call("scene_view", R"({"object": "boxes", "element": 1})")["object"];
    EXPECT_THAT(object["position"].numbers(), ElementsAre(0, 0, -2));
    EXPECT_THAT(object["axes"].at(0).numbers(), ElementsAre(2, 0, 0));

    const std::string before = show.ask("screenshot").png;
    const Rgba from_above =
        middle_of(show.ask("thumbnails", R"({"nodes": ["view"], "camera": [0, 4, 0.01, 0, 0, 0]})"), 0);
    EXPECT_GT(from_above[0], from_above[1] + 100);
    EXPECT_EQ(show.ask("screenshot").png, before);
    EXPECT_THAT(show.ask("scene_pick", R"({"node": "box", "at": [0, 0]})").error, HasSubstr("neither"));
    EXPECT_THAT(show.ask("scene_pick", R"({"at": [0]})").error, HasSubstr("2 numbers"));
}

TEST(Commands, OnlyTheShowsSourcesAreReadAndWrittenAndNothingIsLost) {
    const Scratch folder;
    const Scratch elsewhere;
    const std::string part =
        R"({"ghostlight": 1, "nodes": {"out": {"type": "subpatch.output", "inputs": {"value": 1}}}})";
    folder.write("part.json", part);
    folder.write("show.json", small_show(R"("part": {"type": "subpatch", "inputs": {"file": "part.json"}},
                                            "sum": {"type": "math.add", "inputs": {"a": {"from": "part.out"}}})"));
    elsewhere.write("other.wgsl", "");
    std::filesystem::create_symlink(elsewhere.path(), folder / "link");
    auto host = play(folder);
    Remote show(folder / "show.json");
    const auto write = [&](const std::string& file, const std::string& text, std::string_view replaces = "null") {
        return show
            .ask("file_write", R"({"file":)" + editor::quote(file) + R"(,"text":)" + editor::quote(text) +
                                   R"(,"replaces":)" + std::string(replaces) + '}')
            .error;
    };
    EXPECT_THAT(write("link/other.wgsl", ""), HasSubstr("outside"));
    EXPECT_THAT(write("../new.wgsl", ""), HasSubstr("outside"));
    EXPECT_THAT(write("notes.txt", ""), HasSubstr("not a shader"));
    EXPECT_THAT(write("show.json", ""), HasSubstr("the show itself"));
    EXPECT_THAT(write("part.json", ""), HasSubstr("exists"));
    EXPECT_THAT(write("part.json", "", R"("0")"), HasSubstr("has changed"));
    const std::string_view hash = show.call("file_read", R"({"file": "part.json"})")["hash"].text;
    EXPECT_THAT(write("part.json", R"({"ghostlight": 1, "nodes": {}})", hash), HasSubstr("out"));
    EXPECT_EQ(read_file(folder / "part.json", 1000), part);
    EXPECT_EQ(write("part.json", std::string(part).replace(part.rfind('1'), 1, "7"), hash), "");
    EXPECT_EQ(show.pin("sum").number(), 7);

    // A guest that talks nonsense is sent away, and the listing follows the show and goes with it.
    Channel stranger(engine::connect_to_show(show.process_id));
    stranger.send("");
    EXPECT_TRUE(eventually([&] { return !stranger.receive() && stranger.closed(); }));
    show.call("show_open", R"({"file": "part.json"})");
    EXPECT_TRUE(
        eventually([&] { return show.call("shows_running")["shows"].at(0)["file"].string().ends_with("part.json"); }));
    host.reset();
    EXPECT_THAT(engine::running_shows(), testing::IsEmpty());
}

TEST(Commands, EveryExampleCanBeCopiedAsTheWelcomeScreenDoes) {
    const Scratch folder;
    for (const char* place : {"examples", "examples/gigs"}) {
        for (const std::filesystem::path& file : std::filesystem::directory_iterator(source_folder() / place)) {
            if (file.extension() == ".json" && read_file(file, 1 << 20).contains(R"("about")")) {
                const Finished packed = ghostlight(folder, {"pack", file, file.stem()});
                EXPECT_EQ(packed.exit.code, 0) << packed.output << packed.errors;
                EXPECT_TRUE(exists(folder.path() / file.stem() / file.filename()));
            }
        }
    }
}

TEST(Commands, TheBenchmarksDoTheirWork) {
    const Scratch folder;
    const Finished editing = ghostlight(folder, {"bench", "editor", "--count", "300", "--frames", "2"});
    EXPECT_EQ(editing.exit.code, 0) << editing.output << editing.errors;
    EXPECT_THAT(editing.output, HasSubstr("undo_ms"));
}

} // namespace
} // namespace ghost::test
