#include "base/files.hpp"
#include "playing.hpp"

#include <fmt/format.h>

namespace ghost::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class Editing : public Playing {
protected:
    static std::string sums(int a, int b) {
        return fmt::format(
            R"("a": {{"type": "math.add", "inputs": {{"a": {}}}}}, "b": {{"type": "math.add", "inputs": {{"a": {}}}}})",
            a, b);
    }
    void save_by_rename(std::string_view name, std::string_view content) {
        fs::rename(folder.write("draft.tmp", content), folder / name);
    }
    static std::string png_of(Rgba color) {
        const std::array bytes{std::byte(color[0]), std::byte(color[1]), std::byte(color[2]), std::byte(color[3])};
        return io::encode_png(bytes, {1, 1}, false);
    }
};

TEST_F(Editing, APatchIsCheckedAndAppliedWholeOrNotAtAll) {
    play(sums(1, 2));
    const Json before = get("");
    for (const auto& [operation, message] : std::vector<std::pair<std::string, std::string>>{
             {R"({"op": "add", "path": "/nodes/b/inputs/b", "value": "two"})", "expected a number"},
             {R"({"op": "add", "path": "/nodes/c", "value": {"type": "math.ad"}})", "math.add"},
             {R"({"op": "add", "path": "/nodes/b/inputs/b", "value": {"from": "b"}})", "cycle"},
             {R"({"op": "add", "path": "/output", "value": "a"})", "image"},
             {R"({"op": "remove", "path": "/nodes/z"})", "/nodes/z"}}) {
        const Json patch =
            Json::parse(R"([{"op": "replace", "path": "/nodes/a/inputs/a", "value": 7}, )" + operation + "]");
        EXPECT_THAT(host->refusal("show_patch", {{"patch", patch}}), HasSubstr(message));
    }
    EXPECT_THAT(host->refusal("show_patch", {{"patch", Json::array()}, {"revision", 3}}), HasSubstr("revision 0"));
    EXPECT_EQ(get(""), before);
    step();
    EXPECT_EQ(pin("a"), Json::array({1}));
}

TEST_F(Editing, AGestureIsOneStepAndASubscriberCanKeepACopy) {
    play(sums(1, 2));
    Json copy = get("");
    const int waiting = host->send("show_changes", {{"after", 0}, {"wait_ms", 60'000}});
    for (const int value : {10, 20, 30}) {
        call("show_patch",
             {{"patch", {{{"op", "add"}, {"path", "/nodes/a/inputs/b"}, {"value", value}}}}, {"gesture", "drag"}});
    }
    EXPECT_EQ(host->receive(waiting)["changes"][0]["revision"], 1);
    host->patch(R"([{"op": "remove", "path": "/nodes/b"}])");
    call("undo");
    call("undo");
    EXPECT_EQ(get(""), copy);
    EXPECT_THAT(host->refusal("undo"), HasSubstr("undo"));
    call("redo");
    step();
    EXPECT_EQ(pin("a"), Json::array({31}));
    const Json changes = call("show_changes")["changes"];
    for (const Json& change : changes) {
        copy = copy.patch(change["patch"]);
    }
    EXPECT_EQ(nlohmann::json(copy), nlohmann::json(get("")));
}

TEST_F(Editing, AShowWithErrorsPlaysAndCanBeMendedAndUnmended) {
    play(sums(1, 2) + R"(, "typo": {"type": "math.sine"})");
    EXPECT_EQ(status()["errors"][0]["node"], "typo");
    set("a", "b", {1, 2});
    host->patch(R"([{"op": "replace", "path": "/nodes/typo/type", "value": "math.sin"}])");
    EXPECT_EQ(await("node_recovered")["node"], "typo");
    call("undo");
    EXPECT_EQ(status()["errors"].size(), 1);
}

TEST_F(Editing, AHugeShowIsReadInPages) {
    std::string nodes = sums(1, 2);
    for (int node = 0; node < 400; ++node) {
        nodes += fmt::format(R"(, "n{}": {{"type": "math.sin", "note": "{:x<10000}"}})", node, "");
    }
    play(nodes);
    const Json first = call("show_get");
    const Json second = call("show_get", {{"offset", first["next_offset"]}});
    EXPECT_EQ(first["value"]["nodes"].size() + second["value"]["nodes"].size(), 402);
    EXPECT_FALSE(second.contains("next_offset"));
}

TEST_F(Editing, TheFileReloadsHoweverItIsSavedAndABrokenOneChangesNothing) {
    play(sums(1, 2));
    status();
    folder.write("show.json", show_of(sums(3, 2)));
    await("reloaded");
    for (const auto& [broken, why] :
         {std::pair(show_of(sums(4, 2) + ","), "trailing comma"), {show_of(R"("a": {"type": "nope"})"), "nope"}}) {
        save_by_rename("show.json", broken);
        EXPECT_THAT(await("reload_failed")["message"], HasSubstr(why));
        EXPECT_THAT(status()["errors"][0]["message"], HasSubstr(why));
    }
    step();
    EXPECT_EQ(pin("a"), Json::array({3}));
    EXPECT_THAT(host->refusal("show_save"), HasSubstr("overwrite"));
    save_by_rename("show.json", show_of(sums(5, 2)));
    await("reloaded");
    step();
    EXPECT_EQ(pin("a"), Json::array({5}));
    EXPECT_TRUE(status()["errors"].empty());
}

TEST_F(Editing, NeitherTheDiskNorAnEditIsLostToTheOther) {
    play(sums(1, 2));
    set("a", "a", 10);
    save_by_rename("show.json", show_of(sums(1, 20)));
    await("reloaded");
    EXPECT_EQ(get(""), Json::parse(show_of(sums(10, 20))));

    save_by_rename("show.json", show_of(sums(99, 20)));
    EXPECT_THAT(await("conflict")["message"], HasSubstr("/nodes/a/inputs/a"));
    EXPECT_THAT(host->refusal("show_save"), HasSubstr("overwrite"));
    EXPECT_THAT(host->refusal("show_reload"), HasSubstr("discard"));
    EXPECT_EQ(get("/nodes/a/inputs/a"), 10);
    EXPECT_EQ(read_file(folder / "show.json", SIZE_MAX), show_of(sums(99, 20)));

    call("show_reload", {{"discard", true}});
    EXPECT_EQ(get("/nodes/a/inputs/a"), 99);
    call("undo");
    call("show_save");
    EXPECT_EQ(Json::parse(read_file(folder / "show.json", SIZE_MAX)), Json::parse(show_of(sums(10, 20))));
    EXPECT_EQ(status()["show"]["edited"], false);
}

TEST_F(Editing, APictureIsTheNodesErrorUntilItAppearsAndReloadsAfter) {
    play(R"("out": {"type": "image.solid"})");
    host->patch(
        R"([{"op": "add", "path": "/nodes/out", "value": {"type": "image.file", "inputs": {"file": "media/a.png"}}}])");
    color();
    EXPECT_THAT(await("node_failed")["message"], HasSubstr("media/a.png"));
    folder.write("media/a.png", png_of({9, 8, 7, 255}));
    await("node_recovered");
    EXPECT_EQ(color(), (Rgba{9, 8, 7, 255}));
    save_by_rename("media/a.png", "half a file");
    await("node_failed");
    EXPECT_EQ(color(), (Rgba{9, 8, 7, 255}));
    save_by_rename("media/a.png", png_of({1, 2, 3, 255}));
    await("node_recovered");
    EXPECT_EQ(color(), (Rgba{1, 2, 3, 255}));
    folder.write("other/a.png", "broken");
    fs::rename(folder / "media", folder / "old");
    fs::rename(folder / "other", folder / "media");
    await("node_failed");
    EXPECT_EQ(status()["frame"], 0);
}

TEST_F(Editing, APlayingShowKeepsItsPictureUntilALargeOneIsWhole) {
    constexpr Size large{4096, 2048}; // Several frames' worth of uploading.
    folder.write("small.png", png_of({9, 8, 7, 255}));
    folder.write("large.png", io::encode_png(std::vector(large.area() * 4, std::byte{200}), large, false));
    play(R"("out": {"type": "image.file", "inputs": {"file": "small.png"}})", {});
    EXPECT_EQ(color(), (Rgba{9, 8, 7, 255}));
    set("out", "file", "large.png");
    await_status([&](const Json&) {
        const Rgba now = color();
        EXPECT_THAT(now[0], testing::AnyOf(9, 200));
        return now[0] == 200;
    });
}

TEST_F(Editing, AnEmptyFileIsAShowToBuildOn) {
    folder.write("empty.json", "");
    host = std::make_unique<McpClient>(
        folder, std::vector<std::string>{"empty.json", "--offscreen", "--paused", "--size", "4x4"});
    host->patch(R"([{"op": "add", "path": "/nodes/a", "value": {"type": "math.add"}}])");
    call("show_save");
    EXPECT_THAT(read_file(folder / "empty.json", SIZE_MAX), HasSubstr("math.add"));
}

TEST_F(Editing, AShowAndASubpatchThatOnlyFitTogetherReloadTogether) {
    const auto save = [&](std::string_view part, std::string_view wired) {
        save_by_rename("part.json",
                       show_of(fmt::format(R"("{}": {{"type": "subpatch.output", "inputs": {{"value": 4}}}})", part)));
        save_by_rename("show.json",
                       show_of(fmt::format(R"("u": {{"type": "subpatch", "inputs": {{"file": "part.json"}}}},
            "a": {{"type": "math.add", "inputs": {{"a": {{"from": "u.{}"}}}}}})",
                                           wired)));
    };
    play("");
    status();
    save("x", "x");
    await("reloaded");
    save("y", "y");
    await_status([](const Json& now) { return now["show"]["revision"] == 2 && now["errors"].empty(); });
    step();
    EXPECT_EQ(pin("u.y"), Json::array({4}));

    save_by_rename("part.json", "{");
    await_status([](const Json& now) { return now["errors"].size() == 1; });
    host->patch(R"([{"op": "replace", "path": "/nodes", "value": {}}])");
    EXPECT_TRUE(status()["errors"].empty());
}

TEST_F(Editing, AHeldShowListsAMissingFileAndForgetsARemovedNode) {
    play(R"("fault": {"type": "debug.fault", "inputs": {"mode": "throw"}})");
    EXPECT_EQ(status()["errors"][0]["node"], "fault");
    host->patch(
        R"([{"op": "replace", "path": "/nodes", "value": {"pic": {"type": "image.file", "inputs": {"file": "no.png"}}}}])");
    ASSERT_EQ(status()["errors"].size(), 1);
    EXPECT_EQ(status()["errors"][0]["node"], "pic");
}

TEST_F(Editing, AFileReloadsThoughItsPathComesByWire) {
    folder.write("a.png", png_of({9, 8, 7, 255}));
    play(R"("name": {"type": "flow.delay", "inputs": {"initial": "a.png", "x": "a.png"}},
            "out": {"type": "image.file", "inputs": {"file": {"from": "name"}}})");
    EXPECT_EQ(color(), (Rgba{9, 8, 7, 255}));
    save_by_rename("a.png", "half a file");
    EXPECT_EQ(await("node_failed")["node"], "out");
}

TEST_F(Editing, ASubpatchReloadsUnlessItIsBroken) {
    const auto part = [](int value) {
        return show_of(fmt::format(R"("x": {{"type": "subpatch.output", "inputs": {{"value": {}}}}})", value));
    };
    folder.write("part.json", part(1));
    play(R"("use": {"type": "subpatch", "inputs": {"file": "part.json"}})");
    EXPECT_EQ(pin("use.x"), Json::array({1}));
    save_by_rename("part.json", part(2));
    await("reloaded");
    save_by_rename("part.json", "{");
    await("reload_failed");
    kill(status()["engine_pid"], SIGKILL); // Nor does a new engine read it.
    await("engine_restarted");
    step();
    EXPECT_EQ(pin("use.x"), Json::array({2}));
}

} // namespace
} // namespace ghost::test
