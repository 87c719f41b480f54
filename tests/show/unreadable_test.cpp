#include "shows.hpp"

namespace ghost::show {
namespace {

using testing::HasSubstr;
using namespace std::string_literals;

Problem refusal(const std::string& text) {
    try {
        Document::parse(text, "s.json");
    } catch (const Unreadable& error) {
        return error.problem();
    }
    return {.message = "accepted"};
}

TEST(Unreadable, EachSlipIsNamedWithItsPlace) {
    struct Case {
        std::string inputs;
        std::uint32_t column;
        std::string words;
    };
    const std::vector<Case> cases{
        {R"("x": 1 // one)", 8, "comments are not allowed"},
        {R"(/* a */ "x": 1)", 1, "comments are not allowed"},
        {R"("x": 1,)", 7, "trailing comma"},
        {R"("ü": [1, ])", 8, "trailing comma"},
        {R"("x": 1 "y": 2)", 7, "missing comma"},
        {R"("x": [1 2])", 8, "missing comma"},
        {R"("x" 1)", 5, "expected a colon"},
        {R"("x": 'a')", 6, "single quotes"},
        {"“x”: 1", 1, "curly quotes"},
        {"\"x\": \"a”\n", 6, "curly quote"},
        {"\"x\":\u00A01", 5, "no-break space"},
        {"x: 1", 1, R"(a key needs double quotes: write "x")"},
        {R"("x": over)", 6, R"(write "over")"},
        {R"("x": -.5)", 6, "write -0.5"},
        {R"("x": 5.)", 6, "digit after its point"},
        {R"("x": +5)", 6, "cannot start with +"},
        {R"("x": 05)", 6, "leading zero"},
        {R"("x": 5px)", 6, "5px is not a number"},
        {R"("x": NaN)", 6, "must be finite"},
        {R"("x": -Infinity)", 6, "must be finite"},
        {R"("x": 1e999)", 6, "too large"},
        {R"("x": True)", 6, "lower case"},
        {R"("x": "C:\Users\me")", 9, "Windows path"},
        {R"("x": "art\untitled")", 10, "Windows path"},
        {R"("x": "\ud800")", 7, "surrogate"},
        {"\"x\": \"a\n", 6, "unterminated string"},
        {R"("x": "a, "y": 1)", 6, "unterminated string"},
        {"\"x\": \"a\tb\"", 8, "a tab"},
        {"\"x\": \"b\xFChne\"", 8, "0xFC is not valid UTF-8"},
        {R"("x": [1})", 8, "a ] to close the [ on line 2"},
        {"<<<<<<< HEAD", 1, "merge conflict"},
        {R"("x": 1, "\u0078": 2)", 9, "duplicate key"},
        {"\"x\": " + std::string(100000, '['), 66, "deeper than the limit of 64"},
    };
    for (const auto& [inputs, column, words] : cases) {
        const Problem problem = refusal("{\"ghostlight\": 1, \"nodes\": {\"n\": {\"inputs\": {\r\n" + inputs + "}}}}");
        EXPECT_THAT(problem.message, HasSubstr(words));
        EXPECT_EQ(problem.line, 2) << words;
        EXPECT_EQ(problem.column, column) << words;
        EXPECT_EQ(problem.node, "n") << words;
    }
}

TEST(Unreadable, WhatIsNoShowSaysWhy) {
    const std::string start = R"({"ghostlight": 1, "nodes": {})";
    const std::vector<std::pair<std::string, std::string>> cases{
        {"", "s.json:1:1: the file is empty"},
        {"\xEF\xBB\xBF \n", "the file is empty"},
        {"\xFF\xFE{\0}\0"s, "UTF-16"},
        {"{\0}\0"s, "UTF-16"},
        {start, "ends too soon: the { on line 1 is never closed"},
        {start + "}}", "expected the end of the file"},
        {"[]", "must be an object"},
        {"3", "must be an object"},
        {R"({"nodes": {}})", R"("ghostlight": 1 is missing)"},
        {R"({"ghostlight": 2})", "needs a newer Ghostlight"},
        {R"({"ghostlight": "1", "nodes": {}})", R"(must be 1, not "1")"},
        {R"({"ghostlight": 1})", R"("nodes": {} is missing)"},
        {R"({"ghostlight": 1, "node": {}})", R"(did you mean "nodes"?)"},
        {R"({"ghostlight": 1, "nodes": []})", R"("nodes" must be an object)"},
        {start + R"(, "size": [1.5, 2]})", "two whole numbers"},
        {start + R"(, "size": "1920x1080"})", "two whole numbers"},
        {start + R"(, "size": [16385, 2]})", "over the limit of 16384"},
        {start + R"(, "fps": 0})", R"("fps" must be a number from)"},
        {start + R"(, "nodes": {}})", R"(duplicate key "nodes")"},
        {start + R"(, "mine": [{"a": 1, "a": 1}]})", R"(duplicate key "a")"},
        {"{\"ghostlight\": 1, \"nodes\": {\n\"a\": {},\n\"b\": {},\n\"a\": {}}}",
         R"(s.json:4:1: node "a": duplicate key "a", on line 2 and again on line 4)"},
    };
    for (const auto& [text, words] : cases) {
        EXPECT_THAT(refusal(text).text(), HasSubstr(words));
    }
    EXPECT_THROW(Document::read("no such show.json"), Unreadable);
}

TEST(Unreadable, ADuplicateIsFoundAmongManyKeys) {
    std::string keys;
    for (int index = 0; index < 100000; ++index) {
        keys += fmt::format(R"("k{}": 0, )", index);
    }
    const std::string node = R"("n": {"type": "t", "inputs": {)" + keys;
    EXPECT_EQ(with_nodes(node + R"("last": 0}})").node(0).inputs.size(), 100001);
    EXPECT_THAT([&] { with_nodes(node + R"("k7": 0}})"); }, fails_with(R"(pin "k7": duplicate key)"));
}

} // namespace
} // namespace ghost::show
