#include "base/files.hpp"
#include "base/limits.hpp"
#include "shows.hpp"
#include "support/scratch.hpp"

namespace ghost::show {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Form = Input::Form;

std::vector<std::string> problems(const Document& document) {
    std::vector<std::string> texts;
    for (const Problem& problem : document.problems()) {
        texts.push_back(problem.text());
    }
    return texts;
}

TEST(Document, ReadsSettingsNodesAndLinesWhateverTheLineEnds) {
    const test::Scratch folder;
    for (const std::string_view end : {"\n", "\r\n", "\r"}) {
        const auto file =
            folder.write("bühne/шоу.json", fmt::format("\xEF\xBB\xBF"
                                                       R"({{"ghostlight": 1, "size": [640, 360.0],{0})"
                                                       R"("nodes": {{"a": {{"type": "t"}},{0}{0})"
                                                       R"("b/\u00e4~.": {{"inputs": {{{0})"
                                                       R"("x" : 2}}, "type": "u"}}}},{0})"
                                                       R"("fps": 29.97, "clock": {{"tempo": 90}}, "output": "a"}}{0})",
                                                       end));
        const Document document = Document::read(file);
        EXPECT_EQ(document.file(), file);
        EXPECT_EQ(document.settings().size, (Size{640, 360}));
        EXPECT_EQ(document.settings().fps, 29.97);
        EXPECT_EQ(document.settings().tempo, 90);
        EXPECT_EQ(document.settings().output, "a");
        EXPECT_EQ(document.settings().output_line, 6);
        ASSERT_EQ(document.size(), 2);
        EXPECT_EQ(document.find("b/ä~."), 1);
        EXPECT_EQ(document.find("c"), std::nullopt);
        EXPECT_EQ(document.node(0).line, 2);
        EXPECT_EQ(document.node(1).line, 4);
        EXPECT_EQ(document.node(1).type, "u");
        EXPECT_EQ(document.node(1).inputs[0].name, "x");
        EXPECT_EQ(document.node(1).inputs[0].line, 5);
        EXPECT_THAT(problems(document), IsEmpty());
    }
}

TEST(Document, InputsKeepTheirShape) {
    const Document document = with_nodes(R"("n": {"type": "t", "inputs": {
        "0": -1.5e1, "1": [], "2": [[1, 2], [], [3]], "3": [true, false], "4": ["a\"b" , ""], "5": {"from": "n.out"},
        "6": [{"from": "a", "note": 1}, {"from": "b"}], "7": 123456789012345678901234567890}})");
    const auto inputs = document.node(0).inputs;
    EXPECT_THAT(inputs[0].numbers, ElementsAre(-15));
    EXPECT_FALSE(inputs[0].list);
    EXPECT_TRUE(inputs[1].form == Form::numbers && inputs[1].list && inputs[1].numbers.empty());
    EXPECT_THAT(inputs[2].numbers, ElementsAre(1, 2, 3));
    EXPECT_THAT(inputs[2].row_ends, ElementsAre(2, 2, 3));
    EXPECT_EQ(inputs[3].form, Form::booleans);
    EXPECT_THAT(inputs[3].numbers, ElementsAre(1, 0));
    EXPECT_EQ(inputs[4].form, Form::strings);
    EXPECT_THAT(inputs[4].strings, ElementsAre("a\"b", ""));
    EXPECT_TRUE(inputs[5].form == Form::wires && !inputs[5].list);
    EXPECT_THAT(inputs[6].strings, ElementsAre("a", "b"));
    EXPECT_THAT(inputs[7].numbers, ElementsAre(1.2345678901234568e29));
    for (const std::string_view other : {"null", "{}", R"({"from": 1})", "[1, true]", "[1, [2]]", "[[[1]]]",
                                         R"([["a"]])", R"(["a", {"from": "a"}])"}) {
        const Document odd = with_nodes(fmt::format(R"("n": {{"type": "t", "inputs": {{"x": {}}}}})", other));
        EXPECT_EQ(odd.node(0).inputs[0].form, Form::other) << other;
    }
}

TEST(Document, AFaultInOneNodeLeavesTheRest) {
    const Document document = with_nodes(R"("a": {}, "b": 3,
        "c": {"type": 1, "inputs": []}, "": {"type": "t"}, "good": {"type": "t"})");
    EXPECT_EQ(document.size(), 5);
    EXPECT_THAT(problems(document),
                ElementsAre(R"(s.json:1: node "a": it has no "type")", HasSubstr(R"("b": a node must be an object)"),
                            R"(s.json:2: node "c": "type" must be a string, not 1)",
                            HasSubstr(R"("inputs" must be an object)"), HasSubstr("name cannot be empty")));
}

TEST(Document, AListOverTheLimitIsItsNodesProblem) {
    std::string list((std::size_t{limits::spread_length} * 2) + 1, '0');
    for (std::size_t comma = 1; comma < list.size(); comma += 2) {
        list[comma] = ',';
    }
    EXPECT_THAT(problems(with_nodes(R"("n": {"type": "t", "inputs": {"x": [)" + list + "]}}")),
                ElementsAre(HasSubstr(R"(node "n", pin "x": the list has 16777217 elements, over the limit)")));
}

TEST(Document, WarnsOfKeysThatAreSlipsAndOfNoOthers) {
    const Document document = Document::parse(R"({"ghostlight": 1, "ouput": "a", "notes": "", "clock": {"temp": 1},
        "osc": {"port": 1, "bind": ""}, "guard": {"budget_ms": 1, "ladder": []}, "editor": {}, "nodes": {
        "a": {"type": "t", "input": {}, "position": [1, 2], "comment": "from", "x-mine": 1, "ui": {"open": true}},
        "b": {"type": "t", "inputs": {"x": {"form": "a"}}, "sigma": 4, "position": {"from": "a"}}}})",
                                              "s.json");
    EXPECT_THAT(problems(document),
                ElementsAre(R"(s.json:1: warning: unknown key "ouput"; did you mean "output"?)",
                            HasSubstr(R"(did you mean "tempo"?)"), HasSubstr(R"(did you mean "inputs"?)"),
                            HasSubstr(R"(pin "x": unknown key "form"; did you mean "from"?)"),
                            HasSubstr(R"("sigma" has no effect beside "type")"), HasSubstr(R"("position" has no)")));
}

TEST(Document, WarnsOfAWindowsPathThatHappensToBeJson) {
    EXPECT_THAT(problems(with_nodes(R"("n": {"type": "t", "inputs": {"file": "art\new.png", "text": "a\nb"}})")),
                ElementsAre(HasSubstr(R"(pin "file": a backslash must be doubled)")));
}

TEST(Document, SavesOneNodeToALineAndKeepsWhatItDoesNotUnderstand) {
    const std::string saved = R"({
  "z": {"big": 123456789012345678901234567890, "text": "a,  b:\u00e4"},
  "ghostlight": 1,
  "nodes": {
    "ä\n": {"position": [1.50, -0, 1E3], "type": "t", "ö": {}},
    "a": null
  },
  "fps": 60.0
}
)";
    const test::Scratch folder;
    Document::parse("{\"z\":{\"big\" :123456789012345678901234567890,\r\n\t\"text\":  \"a,  b:\\u00e4\"},"
                    R"("ghostlight":1,"nodes":{"\u00e4\n":{"position":[ 1.50 ,-0,1E3 ],"type":"t","\u00f6" :{ }},)"
                    R"("a":null },"fps":60.0})",
                    "")
        .save(folder / "s.json");
    EXPECT_EQ(read_file(folder / "s.json", 1000), saved);
    EXPECT_EQ(Document::parse(saved, "").text(), saved);
    EXPECT_EQ(with_nodes("").text(), "{\n  \"ghostlight\": 1,\n  \"nodes\": {}\n}\n");
}

} // namespace
} // namespace ghost::show
