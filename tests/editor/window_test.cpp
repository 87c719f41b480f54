#include "base/files.hpp"
#include "engine/running.hpp"
#include "io/png.hpp"
#include "seat.hpp"
#include "support/eventually.hpp"
#include "support/program.hpp"

#include <gmock/gmock.h>

namespace ghost::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;
using testing::Not;

/// Whether a part of the show comes to be this JSON.
testing::AssertionResult becomes(Remote& show, std::string_view path, std::string_view json) {
    return eventually([&] { return show.get(path) == json; }) ? testing::AssertionSuccess()
                                                              : testing::AssertionFailure() << show.get("");
}

constexpr const char* two_images = R"(
    "red": {"type": "image.solid", "inputs": {"color": "#ff0000"}, "position": [0, 0]},
    "soft": {"type": "image.blur", "inputs": {"image": {"from": "red"}}, "position": [560, 0]},
    "wave": {"type": "time.lfo", "position": [0, 220]})";

TEST(Window, ANewcomerBuildsAPatchUndoesAndSaves) {
    const Scratch folder;
    Seat seat(folder, {"--offscreen", "--size", "64x36"});
    seat.click("button Empty show");
    const std::filesystem::path file = folder / "Ghostlight/show/show.json";
    Remote show(file);
    seat.find("panel canvas");
    seat.key("ctrl+p");
    seat.add_node({80, 120}, "solid");
    EXPECT_TRUE(becomes(show, "/output", R"("solid")"));
    seat.enter("field color", "#ff0000");
    EXPECT_TRUE(eventually([&] { return seat.color_at(seat.find("picture viewer")) == 0xff0000; }));

    // A wire that ends in the open offers the nodes that suit it.
    seat.drag(seat.find("output solid.out"), {560, 140});
    EXPECT_TRUE(seat.will_see("row image.blur"));
    EXPECT_FALSE(seat.sees("row math.add"));
    seat.type("invert");
    seat.key("Return");
    EXPECT_TRUE(becomes(show, "/nodes/invert/inputs/image/from", R"("solid")"));
    EXPECT_TRUE(eventually([&] { return seat.color_at(seat.find("thumbnail invert")) == 0x00ffff; }));
    seat.key("o");
    EXPECT_TRUE(eventually([&] { return seat.color_at(seat.find("picture viewer")) == 0x00ffff; }));

    seat.add_node({80, 420}, "lfo");
    EXPECT_TRUE(seat.will_see("value lfo="));
    seat.drag(seat.find("output lfo.out"), seat.find("input invert.image"));
    EXPECT_TRUE(seat.will_see("notice The wire carries a number, and \"image\" takes an image"));
    seat.drag(seat.find("output lfo.out"), seat.find("input solid.color") + Spot{-12, 5});
    EXPECT_TRUE(becomes(show, "/nodes/solid/inputs/color/from", R"("lfo")"));

    seat.drag(seat.find("field frequency", 0.3), seat.find("field frequency", 0.8));
    EXPECT_GT(Value{show.get("/nodes/lfo/inputs/frequency")}.number(), 2);
    seat.key("ctrl+z");
    EXPECT_TRUE(becomes(show, "/nodes/lfo/inputs/frequency", ""));
    seat.key("ctrl+z");
    EXPECT_TRUE(becomes(show, "/nodes/solid/inputs/color", R"("#ff0000")"));
    seat.key("ctrl+shift+z");
    EXPECT_TRUE(becomes(show, "/nodes/solid/inputs/color/from", R"("lfo")"));

    EXPECT_EQ(seat.title(), "*show.json - Ghostlight editor");
    seat.key("ctrl+q");
    seat.click("button Cancel");
    seat.click("field high");
    seat.type("77");
    seat.key("ctrl+s"); // With what is being typed.
    EXPECT_TRUE(eventually([&] { return seat.title() == "show.json - Ghostlight editor"; }));
    EXPECT_THAT(read_file(file, 9999), HasSubstr(R"("high": 77)"));
    seat.key("ctrl+q");
    EXPECT_EQ(seat.editor().wait(Clock::now() + 1min).value_or(Exit{-1}).code, 0);
    EXPECT_TRUE(eventually([] { return engine::running_shows().empty(); }));
}

TEST(Window, NodesAreInsertedBypassedCopiedGroupedAndDropped) {
    const Scratch folder;
    folder.write("show.json",
                 small_show(std::string(two_images) + R"(, "flip": {"type": "image.invert", "position": [280, 260]})",
                            R"("output": "soft",)"));
    const auto host = play(folder);
    Remote show(folder / "show.json");
    Seat seat(folder);
    const std::string_view source = "/nodes/soft/inputs/image/from";
    seat.drag(seat.find("node flip"), seat.find("wire soft.image"));
    EXPECT_TRUE(becomes(show, source, R"("flip")"));
    seat.key("b");
    EXPECT_TRUE(becomes(show, source, R"("red")"));
    seat.key("b");
    EXPECT_TRUE(becomes(show, source, R"("flip")"));
    seat.key("ctrl+c");
    seat.move({500, 600});
    seat.key("ctrl+v");
    EXPECT_TRUE(becomes(show, "/nodes/flip2/inputs/image/from", R"("red")"));
    seat.key("Delete");
    EXPECT_TRUE(becomes(show, "/nodes/flip2", ""));

    seat.click("node flip");
    seat.key("ctrl+g");
    EXPECT_TRUE(becomes(show, source, R"("group.out")"));
    seat.find("output group.out");
    seat.key("Return");
    seat.click("node flip");
    seat.key("b");
    EXPECT_TRUE(eventually([&] { return seat.color_at(seat.find("picture viewer")) == 0xff0000; }));
    seat.key("u");
    seat.key("ctrl+z"); // It takes back the edit inside, and not the grouping.
    EXPECT_TRUE(eventually([&] { return seat.color_at(seat.find("picture viewer")) == 0x00ffff; }));
    seat.find("node group");
    seat.key("c");
    seat.type("Mine");
    seat.key("Return");
    EXPECT_TRUE(becomes(show, "/editor/notes/note/text", R"("Mine")"));

    const std::array<std::uint8_t, 4> green{0, 255, 0, 255};
    seat.drop(folder.write("art/Leaf.PNG", io::encode_png(std::as_bytes(std::span(green)), {1, 1}, false)), {500, 520});
    EXPECT_TRUE(becomes(show, "/nodes/Leaf/inputs/file", R"("art/Leaf.PNG")"));
    EXPECT_TRUE(eventually([&] { return seat.color_at(seat.find("thumbnail Leaf")) == 0x00ff00; }));
    EXPECT_EQ(show.call("status")["warning_count"].integer(), 0);
}

TEST(Window, AShaderIsBrokenAndMendedAsItIsTyped) {
    const Scratch folder;
    folder.write("show.json", small_show(""));
    const auto host = play(folder);
    Remote show(folder / "show.json");
    Seat seat(folder);
    seat.add_node({200, 100}, "shader.pixel");
    seat.click("button New WGSL shader");
    EXPECT_TRUE(seat.will_see("field rings"));
    seat.click("field code");
    seat.key("ctrl+Home");
    seat.key("Down");
    seat.type("oops ");
    EXPECT_TRUE(seat.will_see("wrong line 2"));
    EXPECT_EQ(seat.color_at(seat.find("error pixel")), 0xff5a5fU);
    EXPECT_TRUE(seat.sees("chip 1 error"));
    seat.key("ctrl+a");
    seat.type("@fragment fn f() -> @location(0) vec4f { return vec4f(0, 0, 1, 1); }");
    EXPECT_TRUE(eventually([&] { return seat.color_at(seat.find("picture viewer")) == 0x0000ff; }));
    EXPECT_TRUE(seat.will_not_see("error pixel"));
    seat.key("Escape");
    seat.key("Delete");
    EXPECT_NE(show.get("/nodes/pixel"), "");
    seat.key("ctrl+z");
    const std::filesystem::path file = folder / "shaders/pixel.wgsl";
    EXPECT_TRUE(eventually(
        [&] { return read_file(file, 9999).starts_with("// Each") && !read_file(file, 9999).contains("oops"); }));

    // Revert takes back what was typed here, and never another program's work.
    folder.write("shaders/pixel.wgsl", "theirs");
    EXPECT_TRUE(seat.will_see("wrong line 1"));
    seat.key("ctrl+s");
    seat.click("field code");
    seat.type(" mine");
    EXPECT_TRUE(eventually([&] { return read_file(file, 9999) == "theirs mine"; }));
    seat.click("button Revert");
    EXPECT_TRUE(eventually([&] { return read_file(file, 9999) == "theirs"; }));
}

TEST(Window, EditorsEnginesAndKeepersAreKilledAndNoEditIsLost) {
    const Scratch folder;
    folder.write("show.json", small_show(two_images, R"("output": "soft",)"));
    auto host = play(folder);
    Seat seat(folder);
    std::optional<Remote> show(folder / "show.json");
    const std::string_view sigma = "/nodes/soft/inputs/sigma";
    seat.click("node soft");
    seat.click("field sigma");
    seat.type("12");
    EXPECT_EQ(show->get(sigma), ""); // What is half typed stays in the editor.
    seat.key("Return");
    EXPECT_TRUE(becomes(*show, sigma, "12"));

    seat.key("ctrl+l");
    const int engine = show->call("status")["engine_pid"].integer();
    seat.start();
    EXPECT_EQ(show->call("status")["engine_pid"].integer(), engine);
    seat.move(seat.find("node soft"));
    EXPECT_TRUE(seat.will_see("button Locked"));
    seat.key("ctrl+l");
    seat.key("ctrl+z");
    EXPECT_TRUE(becomes(*show, sigma, ""));
    EXPECT_TRUE(eventually([&] { return !seat.title().starts_with('*'); }));

    ::kill(engine, SIGKILL);
    EXPECT_TRUE(seat.will_see("chip 1 restart"));
    show->patch(R"([{"op": "add", "path": "/nodes/red/inputs/color", "value": "#00ff00"}])");
    EXPECT_TRUE(eventually([&] { return seat.color_at(seat.find("thumbnail red")) == 0x00ff00; }));

    host.reset();
    EXPECT_TRUE(seat.will_see("button Start it again"));
    host = play(folder);
    show.emplace(folder / "show.json");
    seat.click("button Recover");
    EXPECT_TRUE(becomes(*show, "/nodes/red/inputs/color", R"("#00ff00")"));
    seat.key("ctrl+q");
    seat.click("button Leave them unsaved");
    EXPECT_TRUE(seat.editor().wait(Clock::now() + 1min));
    EXPECT_TRUE(show->call("show_info")["edited"].flag());
}

TEST(Window, TwoEditorsSeeEachOtherALockHoldsAndAnIdleOneSleeps) {
    const Scratch folder;
    folder.write("show.json", small_show(two_images, R"("output": "soft",)"));
    const auto host = play(folder);
    Remote show(folder / "show.json");
    Seat one(folder);
    Seat other(folder, {});
    other.click("row " + real_path(folder / "show.json").string());
    one.click("node wave");
    one.key("F2");
    one.type("tide");
    one.key("Return");
    other.click("node tide");
    other.key("ctrl+l");
    other.key("Delete");
    EXPECT_TRUE(other.will_see("notice The editor is locked"));
    EXPECT_NE(show.get("/nodes/tide"), "");
    other.editor().kill();

    one.click("button more for frequency");
    one.click("item Learn from MIDI");
    EXPECT_TRUE(eventually([&] {
        show.call("control_input", R"({"midi": [176, 70, 100]})");
        return !show.get("/nodes/tide/inputs/frequency/from").empty();
    }));
    EXPECT_TRUE(one.will_see("wire tide.frequency"));

    const double drawn = show.call("status")["frames_drawn"].number();
    EXPECT_TRUE(eventually([&] {
        const int before = one.frames();
        std::this_thread::sleep_for(1200ms);
        return one.frames() == before && !one.sees("notice");
    }));
    EXPECT_LE(show.call("status")["frames_drawn"].number(), drawn + 2);
}

TEST(Window, AnObjectIsPickedAndMovedAndTheCameraOrbits) {
    const Scratch folder;
    folder.write("show.json", small_show(R"(
        "box": {"type": "mesh.box"},
        "cubes": {"type": "scene.object", "inputs": {"mesh": {"from": "box"}, "position": [[2, 0, 0], [0, 0, 0]]}},
        "camera": {"type": "scene.camera"},
        "view": {"type": "scene.render", "inputs": {"scene": {"from": "cubes"}, "camera": {"from": "camera"}, "preset": "eco"}})",
                                         R"("output": "view",)"));
    const auto host = play(folder);
    Remote show(folder / "show.json");
    Seat seat(folder);
    seat.click("tab 3D");
    EXPECT_TRUE(eventually([&] {
        seat.click("picture viewer");
        return seat.sees("handle y");
    }));
    const Spot tip = seat.find("handle y");
    seat.drag(tip,
              tip + Spot{0, -static_cast<int>(std::lround(
                                (seat.find("picture viewer", 0, 1).y - seat.find("picture viewer", 0, 0).y) / 4.142))});
    EXPECT_NEAR(Value{show.get("/nodes/cubes/inputs/position/1/1")}.number(), 1, 0.05);
    EXPECT_EQ(show.get("/nodes/cubes/inputs/position/0"), "[2, 0, 0]");
    seat.drag(seat.find("picture viewer", 0.3, 0.7), seat.find("picture viewer", 0.1, 0.7));
    EXPECT_EQ(show.get("/nodes/camera/inputs"), "");
    seat.click("button Move it here");
    EXPECT_GT(Value{show.get("/nodes/camera/inputs/position/0")}.number(), 1);
}

TEST(Window, HealthShowsOverloadHitchesAndAFailedGpu) {
    const Scratch folder;
    folder.write("show.json", small_show(R"("slow": {"type": "debug.fault", "inputs": {"mode": "slow", "ms": 80}},
        "time": {"type": "time.clock"}, "noise": {"type": "image.noise", "inputs": {"evolve": {"from": "time.seconds"}}})",
                                         R"("fps": 30, "output": "noise",)"));
    const std::filesystem::path layer = std::filesystem::read_symlink("/proc/self/exe").parent_path() / "loss/layer";
    const auto host =
        play(folder, {},
             {"VK_ADD_LAYER_PATH=" + layer.string(), "GHOSTLIGHT_VALIDATE=0",
              "VK_INSTANCE_LAYERS=VK_LAYER_GHOSTLIGHT_faults", "FAULT_FILE=" + (folder / "faults").string()});
    Remote show(folder / "show.json");
    Seat seat(folder);
    EXPECT_TRUE(eventually([&] { return seat.sees("chip Reduced: 1 node") || seat.sees("chip Survival"); }));
    seat.click("tab Hitches");
    EXPECT_TRUE(seat.will_see("text slow"));
    seat.key("F11");
    seat.key("F12");
    EXPECT_TRUE(seat.will_see("notice Exported 1 pinned"));
    seat.click("tab Profiler");
    EXPECT_TRUE(seat.will_see("text NODE"));
    EXPECT_TRUE(seat.will_see("text slow"));
    folder.write("faults", "submit 1 lost sticky\ndevice 1 refused lasting\n");
    EXPECT_TRUE(seat.will_see("text GPU RECOVERY FAILED"));
    EXPECT_EQ(seat.color_at(seat.find("panel banner", 0.01)), 0xc62830U);
    folder.write("faults", "");
    EXPECT_TRUE(seat.will_not_see("panel banner"));
}

TEST(Window, EveryExampleIsOnTheWelcomeScreenAndOneOpensAsACopy) {
    const Scratch folder;
    Seat seat(folder, {"--offscreen", "--size", "64x36"});
    seat.find("example demo");
    for (const std::filesystem::path& file : std::filesystem::directory_iterator(source_folder() / "examples")) {
        if (file.extension() == ".json") {
            EXPECT_TRUE(seat.sees("example " + file.stem().string())) << file;
        }
    }
    EXPECT_TRUE(seat.sees("example vj"));
    seat.click("button Open…");
    seat.type(folder.write("bad.json", "{,}").string());
    seat.key("Return");
    EXPECT_TRUE(seat.will_see("text That show cannot be opened"));
    seat.click("example demo");
    Remote show(folder / "Ghostlight/demo/demo.json");
    EXPECT_TRUE(seat.will_see("picture viewer"));
    EXPECT_THAT(show.call("status")["errors"].text, Not(HasSubstr("node")));
    show.call("quit");
}

} // namespace
} // namespace ghost::test
