#include "show/patch.hpp"
#include "shows.hpp"

#include <malloc.h>

namespace ghost::show {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

/// What a patch does to the small show, in short.
std::string summary(const std::string& patch) {
    Document document = small_show();
    const Change change = apply_patch(document, patch);
    std::string text = std::string(change.structure ? "structure " : "") + (change.settings ? "settings " : "");
    for (const Change::Value& value : change.values) {
        text += value.node + "." + value.input + " ";
    }
    return text;
}

TEST(Patch, SaysWhatKindOfThingChanged) {
    EXPECT_EQ(summary(set("/nodes/mix/inputs/opacity", "1")), "mix.opacity ");
    EXPECT_EQ(summary(set("/nodes/mix/inputs/opacity", "0.5")), "");
    EXPECT_EQ(summary(unset("/nodes/mix/inputs/mode")), "mix.mode ");
    EXPECT_EQ(summary(unset("/nodes/red/inputs/color/3")), "red.color ");
    EXPECT_EQ(summary(set("/nodes/a~1b~0/inputs/x", "1")), "a/b~.x ");
    EXPECT_EQ(summary(set("/nodes/mix/position", "[3, 4]")), "");
    EXPECT_EQ(summary(set("/editor", "{}")), "");
    EXPECT_EQ(summary(set("/nodes/mix/inputs/a/note", "1")), "");
    EXPECT_EQ(summary(set("/nodes/mix/inputs/a/from", R"("mix")")), "structure ");
    EXPECT_EQ(summary(set("/nodes/mix/inputs/a", "1")), "structure ");
    EXPECT_EQ(summary(set("/nodes/mix/type", R"("t")")), "structure ");
    EXPECT_EQ(summary(unset("/nodes/red")), "structure ");
    EXPECT_EQ(summary(set("/nodes", "{}")), "structure ");
    EXPECT_EQ(summary(set("/osc", R"({"port": 1})")), "settings ");
    EXPECT_EQ(summary(set("/output", R"("red")")), "structure settings ");
    std::string whole = small_show().text();
    EXPECT_EQ(summary(set("", whole.replace(whole.find("0.50"), 4, "1"))), "mix.opacity ");
}

TEST(Patch, OneValueChangesOneLineAndNoSnapshot) {
    Document document = small_show();
    const Document snapshot = document;
    const std::string_view untouched = document.node(0).type;
    std::string text = document.text();
    apply_patch(document, set("/nodes/mix/inputs/opacity", "1e-1"));
    EXPECT_EQ(snapshot.text(), text);
    EXPECT_EQ(document.text(), text.replace(text.find("0.50"), 4, "1e-1"));
    EXPECT_THAT(document.node(2).inputs[1].numbers, ElementsAre(0.1));
    EXPECT_EQ(document.node(2).line, 4);
    EXPECT_EQ(document.node(0).type.data(), untouched.data());
    apply_patch(document, set("/fps", "30"));
    EXPECT_EQ(document.settings().fps, 30);
    EXPECT_EQ(snapshot.settings().fps, 60);
}

TEST(Patch, ARefusalSaysWhyAndChangesNothing) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {unset("/nodes/mux"), R"(operation 2 (remove "/nodes/mux"): there is no node "mux"; did you mean "mix"?)"},
        {unset("/nodes/mix/inputs/opactiy"), R"(did you mean "opacity"?)"},
        {unset("/nodes/a~1b~0/position/2"), R"(no element "2" in a list of 2)"},
        {unset("/nodes/a~1b~0/position/01"), R"(no element "01")"},
        {unset("nodes/mix"), "starts with a slash"},
        {unset("/nodes/a/b~"), "is written ~0"},
        {unset("/nodes"), R"("nodes": {} is missing)"},
        {unset(""), "cannot be removed"},
        {unset("/nodes/mix/type"), R"(node "mix": it has no "type")"},
        {set("/nodes/new", "3"), "must be an object"},
        {set("/nodes/", R"({"type": "t"})"), "name cannot be empty"},
        {set("/nodes", R"({"a": {}})"), R"(no "type")"},
        {set("/fps", "-1"), R"(operation 2 (add "/fps"): "fps" must be)"},
        {set("/clock", R"({"tempo": "fast"})"), R"("tempo" must be)"},
        {set("/output/x", "1"), "no object or list"},
        {set("/nodes/mix/x", std::string(62, '[') + std::string(62, ']')), "deeper than the limit"},
        {set("/x", "[1,]"), "patch:2:40: trailing comma"},
        {R"([{"op": "move", "from": "/nodes/mix", "path": "/nodes/mix/x"}])", "into itself"},
        {R"([{"op": "test", "path": "/output", "value": "red"}])", R"(the value is "mix", not "red")"},
        {R"([{"op": "replce", "path": ""}])", R"(did you mean "replace"?)"},
        {R"([{"op": "add", "path": "/x"}])", R"(operation 2: "value" is missing)"},
    };
    Document document = small_show();
    for (const auto& [patch, words] : cases) {
        const std::string both = "[{\"op\": \"remove\", \"path\": \"/nodes/red\"},\n" + patch.substr(1);
        EXPECT_THAT([&] { apply_patch(document, both); }, fails_with(words));
        EXPECT_EQ(document.text(), small_show().text());
        EXPECT_EQ(document.node(0).line, 2);
    }
    EXPECT_THAT([&] { apply_patch(document, "{}"); }, fails_with("a patch must be a list"));
}

TEST(Patch, TheCallersCheckSeesTheChangeAndCanRefuseIt) {
    for (const std::string& patch : {unset("/nodes/red"), set("/nodes", "{}")}) {
        Document document = small_show();
        Document seen = document;
        const Check refuse = [&](const Change&) {
            seen = document;
            fail("no");
        };
        EXPECT_THAT([&] { apply_patch(document, patch, {.check = refuse}); }, fails_with("no"));
        EXPECT_EQ(seen.find("red"), std::nullopt);
        EXPECT_EQ(document.text(), small_show().text());
    }
}

TEST(Patch, ProblemsFollowTheEditsAndOldOnesBlockNothing) {
    Document document = with_nodes(R"("a": {})");
    EXPECT_EQ(document.problems().size(), 1);
    apply_patch(document, set("/nodes/a/inputs/x", "1"));
    const Change mended = apply_patch(document, set("/nodes/a/type", R"("t")"));
    EXPECT_THAT(document.problems(), IsEmpty());
    apply_patch(document, mended.inverse, {.kind = PatchKind::replay});
    EXPECT_EQ(document.problems().size(), 1);
    apply_patch(document, unset("/nodes/a"));
    EXPECT_THAT(document.problems(), IsEmpty());
}

TEST(Patch, MemoryStaysFlatOverManyEdits) {
    Document document = small_show();
    const auto edit = [&](int first, int count) {
        for (int number = first; number < first + count; ++number) {
            apply_patch(document, set(fmt::format("/nodes/n{}", number + 1), R"({"type": "t"})"));
            apply_patch(document, set("/nodes/mix/inputs/opacity", std::to_string(number)));
            apply_patch(document, unset(number == 0 ? "/nodes/red" : fmt::format("/nodes/n{}", number)));
        }
        return mallinfo2().uordblks;
    };
    const std::size_t warm = edit(0, 100);
    EXPECT_LT(edit(100, 10000), warm + 8192);
}

TEST(Pointer, GivesTheTextAsItIsSpelled) {
    const Document document = small_show();
    EXPECT_EQ(value_at(document, "/nodes/a~1b~0/position/0"), "1.0");
    EXPECT_EQ(value_at(document, "/output"), R"("mix")");
    EXPECT_EQ(value_at(with_nodes(R"("a":{})"), "/nodes"), R"({"a": {}})");
    EXPECT_EQ(value_at(with_nodes(""), ""), R"({"ghostlight": 1, "nodes": {}})");
    EXPECT_THAT([&] { value_at(document, "/nodes/rde/type"); }, fails_with(R"(did you mean "red"?)"));
}

TEST(Diff, NamesOnlyWhatDiffersAndKeepsPlaces) {
    Document a =
        with_nodes(R"("a": {"x": [1.0, 2, 3], "y": 9007199254740992, "z": "\u00e4"}, "b": 1, "c": {"p": 1, "q": 2})");
    const Document b =
        with_nodes(R"("a": {"x": [1, 3], "y": 9007199254740993, "z": "ä"}, "d": {}, "c": {"q": 2e0, "p": 1})");
    EXPECT_EQ(diff(a, a), "[]");
    EXPECT_EQ(diff(a, b), R"([
  {"op": "remove", "path": "/nodes/a/x/1"},
  {"op": "replace", "path": "/nodes/a/y", "value": 9007199254740993},
  {"op": "remove", "path": "/nodes/b"},
  {"op": "add", "path": "/nodes/d", "value": {}, "before": "c"}
])");
    apply_patch(a, diff(a, b), {.kind = PatchKind::replay});
    EXPECT_EQ(a.find("d"), 1);
}

} // namespace
} // namespace ghost::show
