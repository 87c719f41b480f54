// Seeded properties of the lexer, the header's parser and the rewriter, which run here in the test's own process.
#include "base/error.hpp"
#include "base/json.hpp"
#include "shader/glsl/front_end.hpp"
#include "shader/glsl/lexer.hpp"
#include "shader/glsl/loose_json.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <random>
#include <ranges>

namespace ghost::shader::glsl {
namespace {

using testing::StartsWith;
using testing::ThrowsMessage;

struct NoFiles : Files {
    std::optional<std::string> read(const std::string& /*path*/) override { return std::nullopt; }
    bool exists(const std::string& /*path*/) override { return false; }
};

class Property : public testing::Test {
protected:
    std::size_t below(std::size_t count) { return random() % count; }
    std::string pick(const std::vector<std::string>& choices) { return choices[below(choices.size())]; }

    /// Adds something that parts two tokens, and keeps `place` at the text's end.
    void add_gap(std::string& text, Place& place) {
        const std::vector<std::pair<std::string, std::uint32_t>> within{
            {" ", 1}, {"\t ", 2}, {"\xc2\xa0", 1}, {"\xa0", 1}, {" /*\xe9*/", 6}, {" /*\xe2\x82\xac//*/", 8}};
        if (below(3) == 0) {
            text += pick({" \n", " \r\n", " \r", " // it's \"\xff\n", " \\\n", " /*\r*/\\\r\n"});
            place = {place.file, place.line + (text.ends_with("/\\\r\n") ? 2 : 1), 1};
        } else {
            const auto& [gap, characters] = within[below(within.size())];
            text += gap;
            place.column += characters;
        }
    }

    /// The words with random gaps between them. `places` gets where each is.
    std::string scatter(const std::vector<std::string>& words, std::vector<Place>& places) {
        std::string text;
        for (Place place{1}; const std::string& word : words) {
            add_gap(text, place);
            places.push_back(place);
            text += word;
            place.column += static_cast<std::uint32_t>(word.size());
        }
        return text;
    }

    Json any_json(int depth) {
        const std::size_t kind = below(depth == 0 ? 3 : 5);
        if (kind < 3) {
            return std::array<Json, 3>{static_cast<double>(below(4000)) / 8 - 100, below(2) == 0,
                                       pick({"", "a*/b", "\"\\\n\t", "\u00e9\U0001f600", "// x", "]}"})}[kind];
        }
        Json json = kind == 3 ? Json::array() : Json::object();
        for (std::size_t index = below(4); index > 0; --index) {
            (kind == 3 ? json.emplace_back() : json[fmt::format("key{}", index)]) = any_json(depth - 1);
        }
        return json;
    }

    static void expect_same(const Loose& loose, const Json& json) {
        if (json.is_structured()) {
            ASSERT_EQ(loose.items.size(), json.size());
            for (std::size_t index = 0; const auto& [key, item] : json.items()) {
                expect_same(json.is_object() ? loose[key] : loose.items[index++], item);
            }
        } else if (json.is_string()) {
            EXPECT_EQ(loose.text, json.get<std::string>());
        } else {
            EXPECT_EQ(loose.number(), json.is_boolean() ? json.get<bool>() : json.get<double>());
        }
    }

    Effect translated(const std::string& text) { return translate({"a.fs", "/a.fs", text}, files); }

    static std::vector<std::string> words_of(std::string_view text) {
        return lex(text) | std::views::transform(&Token::text) | std::ranges::to<std::vector>();
    }

    /// Has A to D for names.
    const std::vector<std::string> program =
        words_of("uniform float A; struct S { vec2 B; }; const float C = A * 2.; varying vec2 uv;"
                 "float D(float B) { for (int i = 0; i < 2; i++) { if (B > uv.x) return step(C, A); } }"
                 "void main() { S s = S(uv); gl_FragColor = vec4(s.B, D(length(s.B)), round(A)); }");
    std::mt19937 random{5}; // NOLINT(bugprone-random-generator-seed)
    NoFiles files;
};

TEST_F(Property, TheLexerFindsEveryTokenAtItsPlace) {
    for (int round = 0; round < 300; ++round) {
        std::vector<std::string> words(1 + below(30));
        for (std::string& word : words) {
            word = pick(
                {"a", "_x9", "1.", ".5e-3", "0xFFu", "1e+2", "<<=", ">>", "++", "-=", "^^", "##", "(", ".", "/", "=="});
        }
        std::vector<Place> places;
        const std::string text = scatter(words, places);
        const Tokens tokens = lex(text);
        ASSERT_EQ(tokens.size(), words.size()) << text;
        for (std::size_t index = 0; index < words.size(); ++index) {
            EXPECT_EQ(std::tie(tokens[index].text, tokens[index].place.line, tokens[index].place.column),
                      std::tie(words[index], places[index].line, places[index].column))
                << text;
        }
    }
}

TEST_F(Property, AnyBytesLexToValidText) {
    for (int round = 0; round < 2000; ++round) {
        std::string bytes(below(40), ' ');
        for (char& byte : bytes) {
            byte = static_cast<char>(below(2) == 0 ? random() : "/*\\\r\n\"e."[below(8)]);
        }
        for (const Token& token : lex(bytes, 0, round % 2 == 0)) {
            ASSERT_FALSE(token.text.empty());
            EXPECT_EQ(Json::parse(to_text(token.text)).get<std::string>(), token.text);
        }
    }
}

TEST_F(Property, LooseJsonAgreesWithAStrictParser) {
    const Sources sources;
    for (int round = 0; round < 500; ++round) {
        const Json json = any_json(4);
        std::string text;
        // Every line of the indented form ends outside a string.
        for (const char character : json.dump(1, ' ', round % 2 == 0)) {
            text +=
                character == '\n' ? pick({"\n", "\r\n", ",\r", " // note\n", " /* } */ "}) : std::string(1, character);
        }
        Cursor cursor(text, 1);
        expect_same(read_loose(cursor, sources), json);
    }
}

TEST_F(Property, NeitherNamesNorLayoutChangeAShader) {
    std::vector<std::string> names{"sample", "filter",  "input",   "texture", "smooth", "buffer",  "half",   "uint",
                                   "common", "inverse", "sampler", "patch",   "fract",  "image2D", "shared", "flat"};
    const std::size_t size = translated(fmt::format("{}", fmt::join(program, " "))).passes[0].blocks[0].bytes;
    for (int round = 0; round < 60; ++round) {
        std::ranges::shuffle(names, random);
        std::vector<std::string> words = program;
        for (std::string& word : words) {
            word = word.size() == 1 && word >= "A" && word <= "D" ? names[word[0] - 'A'] : word;
        }
        std::vector<Place> places;
        const Effect effect = translated(scatter(words, places));
        ASSERT_EQ(effect.inputs.size(), 1);
        EXPECT_EQ(effect.inputs[0].name, names[0]);
        EXPECT_EQ(effect.passes[0].blocks[0].bytes, size);
    }
}

TEST_F(Property, AMistakeIsReportedWhereItIs) {
    for (std::size_t index = 0; index < program.size(); ++index) {
        if (program[index] != "0" && program[index] != "2." && (program[index] != "A" || index < 3)) {
            continue;
        }
        for (int round = 0; round < 10; ++round) {
            std::vector<std::string> words = program;
            words[index] = "tyop";
            std::vector<Place> places;
            const std::string text = scatter(words, places);
            EXPECT_THAT([&] { translated(text); },
                        ThrowsMessage<Error>(
                            StartsWith(fmt::format("a.fs:{}:{}: 'tyop'", places[index].line, places[index].column))));
        }
    }
}

TEST_F(Property, AHalfTypedShaderCompilesOrIsRefusedAtAPlace) {
    const std::vector<std::string> extras{"{",     "}",         "(",          ")",       "[",      "]",
                                          ";",     ",",         "=",          "uniform", "struct", "layout",
                                          "\n#if", "\n#define", "\n#endif\n", "/*{",     "out",    "// = (\n"};
    for (int round = 0; round < 1500; ++round) {
        std::vector<std::string> words = program;
        for (std::size_t edits = 1 + below(3); edits > 0; --edits) {
            words[below(words.size())] = below(2) == 0 ? "" : pick(below(2) == 0 ? extras : program);
        }
        words.resize(below(4) == 0 ? below(words.size()) : words.size());
        const std::string text = fmt::format("{}", fmt::join(words, " "));
        try {
            EXPECT_EQ(translated(text).passes.size(), 1);
        } catch (const Error& error) {
            EXPECT_THAT(error.what(), testing::ContainsRegex("^a.fs:[0-9]+:[0-9]+: ")) << text;
        }
    }
}

} // namespace
} // namespace ghost::shader::glsl
