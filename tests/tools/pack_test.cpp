#include "tools/tools.hpp"

#include <fmt/format.h>

namespace ghost::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

class Packing : public Tools {
protected:
    /// One pixel, of a colour that no other has.
    std::string picture(std::string_view name) {
        const auto level = static_cast<std::byte>(++pictures_ * 19);
        return folder.write(name, io::encode_png(std::array{level, ~level, level, std::byte{255}}, {1, 1}, false));
    }

    static std::string file_node(std::string_view name, const Tree& file, std::string_view type = "image.file") {
        return fmt::format(R"("{}": {{"type": "{}", "inputs": {{"file": {}}}}})", name, type, file.dump());
    }

    std::string frames_of(const std::string& show, int frames) const {
        reply({"render", show, "--frames", std::to_string(frames), "--out", "frame%d.png"});
        std::string bytes;
        for (int frame = 0; frame < frames; ++frame) {
            bytes += read(fmt::format("frame{}.png", frame));
        }
        return bytes;
    }

    Strings listing(std::string_view name) const {
        Strings names;
        for (const auto& entry : fs::directory_iterator(folder / name)) {
            names.push_back(entry.path().filename());
        }
        return names;
    }

private:
    int pictures_ = 0;
};

TEST_F(Packing, TheSafeImageIsCheckedAndTakenAlong) {
    show("show/show.json", "", R"("safe_image": "../art/logo.png", )");
    EXPECT_THAT(refusal({"validate", "show/show.json"}), AllOf(HasSubstr("safe_image"), HasSubstr("art/logo.png")));
    picture("art/logo.png");
    reply({"query", "show/show.json", "--file", "logo.png"});
    reply({"pack", "show/show.json", "pack"});
    EXPECT_EQ(Tree::parse(read("pack/show.json"))["safe_image"], "external/art/logo.png");
    EXPECT_EQ(read("pack/external/art/logo.png"), read("art/logo.png"));
    show("show/show.json", "", R"("safe_image": 1, )");
    EXPECT_THAT(refusal({"validate", "show/show.json"}), HasSubstr("the path of a PNG"));
}

TEST_F(Packing, APackRendersTheSameAfterTheOriginalsAreGone) {
    picture("old/show/art/größe.png");
    picture("old/show/external/own.png");
    picture("old/show/shelf.png"); // What "link/../shelf.png" would be if the link were a folder.
    picture("old/far/shelf.png");
    picture("old/far/deep/linked.png");
    picture("old/one/art/same.png");
    const std::string absolute = picture("old/two/art/same.png");
    picture("old/lib/inner/default.png");
    picture("old/one/passed.png");
    picture("old/one/listed.png");
    folder.write("old/luts/swap.cube", "LUT_1D_SIZE 2\n0 1 0\n1 0 1\n");
    fs::create_directory_symlink(folder / "old/far/deep", folder / "old/show/link");
    fs::create_directory(folder / "old/show/empty");
    show("old/lib/inner/leaf.json", R"(
        "picture": {"type": "subpatch.input", "inputs": {"type": "file", "default": "default.png"}},
        "file": {"type": "image.file", "inputs": {"file": {"from": "picture"}}},
        "lut": {"type": "image.lut", "inputs": {"image": {"from": "file"}, "file": "../../luts/swap.cube"}})",
         R"("output": "lut", "x-author": {"name": "Zoë"},)");
    show("old/lib/branch.json", file_node("leaf", "inner/leaf.json", "subpatch"), R"("output": "leaf",)");
    const std::vector<Tree> paths{"./art/größe.png",
                                  "external/own.png",
                                  "empty/../art/größe.png",
                                  (folder / "old/show/art/größe.png").string(),
                                  "link/linked.png",
                                  "link/../shelf.png",
                                  "../one/art/same.png",
                                  absolute,
                                  {"../two/art/same.png", "shelf.png"},
                                  {{"from", "pick"}}};
    std::string nodes = file_node("branch", "../lib/branch.json", "subpatch") + R"(,
        "passed": {"type": "subpatch", "inputs": {"file": "../lib/inner/leaf.json", "picture": "../one/passed.png"}},
        "list": {"type": "string.value", "inputs": {"text": ["shelf.png", "../one/listed.png"]}, "position": [1.50, 2]},
        "pick": {"type": "spread.get", "inputs": {"x": {"from": "list"}, "index": 1}},
        "time": {"type": "time.clock"},)";
    std::string images = R"({"from": "branch"}, {"from": "passed"})";
    for (std::size_t index = 0; index < paths.size(); ++index) {
        nodes += file_node(fmt::format("a/{}", index), paths[index]) + ",\n";
        images += fmt::format(R"(, {{"from": "a/{}"}})", index);
    }
    show("old/show/gig.json",
         nodes + R"("out": {"type": "image.switch", "inputs": {"index": {"from": "time.frame"}, "images": [)" + images +
             "]}}",
         R"("size": [2, 2], "output": "out",)");
    const std::string before = frames_of("old/show/gig.json", 12);

    EXPECT_THAT(each(reply({"pack", "old/show/gig.json", "new/pack/"})["files"], "path"),
                UnorderedElementsAre("gig.json", "art/größe.png", "external/own.png", "shelf.png", "link/linked.png",
                                     "external-2/far/shelf.png", "external-2/art/same.png", "external-2/art-2/same.png",
                                     "external-2/lib/branch.json", "external-2/inner/leaf.json",
                                     "external-2/inner/default.png", "external-2/luts/swap.cube",
                                     "external-2/one/passed.png", "external-2/one/listed.png"));
    fs::remove_all(folder / "old");
    fs::rename(folder / "new/pack", folder / "moved");
    EXPECT_THAT(listing("new"), testing::IsEmpty());
    EXPECT_EQ(frames_of("moved/gig.json", 12), before);
    EXPECT_THAT(read("moved/gig.json"), AllOf(HasSubstr(R"("./art/größe.png")"), HasSubstr("[1.50, 2]")));
    EXPECT_THAT(read("moved/external-2/inner/leaf.json"), HasSubstr("Zoë"));

    fs::create_directory(folder / "again");
    EXPECT_EQ(reply({"pack", "moved/gig.json", "again"})["rewritten_paths"], 0);
    EXPECT_EQ(read("again/gig.json"), read("moved/gig.json"));
}

TEST_F(Packing, ItOverwritesNothing) {
    show("show.json", "");
    folder.write("taken/show.json", "mine");
    fs::create_symlink("nowhere", folder / "dangling");
    for (const char* target : {"taken", "taken/show.json", ".", "dangling"}) {
        EXPECT_THAT(refusal({"pack", "show.json", target}), HasSubstr("already exists"));
    }
    EXPECT_THAT(refusal({"pack", "show.json", "show.json/pack"}), HasSubstr("cannot pack into show.json/pack"));
    EXPECT_EQ(read("taken/show.json"), "mine");
}

TEST_F(Packing, EveryMissingFileIsListedAndNothingIsLeft) {
    std::string nodes = file_node("sub", "gone.json", "subpatch");
    for (int index = 0; index < 60; ++index) {
        nodes += ',' + file_node(std::to_string(index), fmt::format("{}.png", index));
    }
    show("show.json", nodes);
    EXPECT_THAT(refusal({"pack", "show.json", "new/pack"}), AllOf(HasSubstr("gone.json"), HasSubstr("59.png")));
    EXPECT_THAT(listing(""), UnorderedElementsAre("show.json"));
}

TEST_F(Packing, AComputedPathIsRefusedUnlessSkipped) {
    show("show.json", R"("name": {"type": "string.concat", "inputs": {"a": "logo", "b": ".png"}},)" +
                          file_node("logo", {{"from", "name"}}));
    EXPECT_THAT(refusal({"pack", "show.json", "pack"}), HasSubstr(R"(node "logo", pin "file": the path on this wire)"));
    EXPECT_EQ(reply({"pack", "show.json", "pack", "--skip-computed"})["skipped"][0]["node"], "logo");
}

TEST_F(Packing, AStringWithASecondUseIsNotRewritten) {
    picture("logo.png");
    const std::string path = R"("path": {"type": "string.value", "inputs": {"text": "../logo.png"}},)" +
                             file_node("logo", {{"from", "path"}});
    show("show/text.json", path + R"(,"length": {"type": "string.length", "inputs": {"text": {"from": "path"}}})");
    EXPECT_THAT(refusal({"pack", "show/text.json", "pack"}), HasSubstr("also used as text"));

    picture("show/logo.png");
    show("show/lib/sub.json", R"("name": {"type": "subpatch.input", "inputs": {"type": "string"}},)" +
                                  file_node("logo", {{"from", "name"}}));
    show("show/twice.json",
         path + R"(,"sub": {"type": "subpatch", "inputs": {"file": "lib/sub.json", "name": {"from": "path"}}})");
    EXPECT_THAT(refusal({"pack", "show/twice.json", "pack"}), HasSubstr("also used from another folder"));
}

} // namespace
} // namespace ghost::test
