#include "../perform/shows.hpp"
#include "base/files.hpp"
#include "support/eventually.hpp"

#include <fmt/format.h>

#include <numbers>
#include <random>

namespace ghost::test {
namespace {

using testing::HasSubstr;

/// What white text leaves on nothing.
struct Ink {
    double area = 0; ///< In pixels.
    int partial = 0; ///< The pixels that are neither empty nor full.
    int left = INT_MAX, right = -1, top = INT_MAX, bottom = -1;
    bool colored = false;
    std::vector<int> alphas;
};

class Text : public Performing {
protected:
    static constexpr int side = 200;

    void SetUp() override {
        folder.write(
            "show.json",
            spell("{'ghostlight': 1, 'size': [200, 200], 'output': 'out', 'nodes': {'out': {'type': 'image.text'}}}"));
        host = std::make_unique<McpClient>(folder);
    }

    Ink draw(std::string_view inputs) {
        host->patch(fmt::format(R"([{{"op": "add", "path": "/nodes/out/inputs", "value": {{{}}}}}])", spell(inputs)));
        step();
        return look();
    }

    Ink look() {
        const io::Picture picture = host->screenshot({{"alpha", true}});
        Ink ink;
        for (int at = 0; at < side * side; ++at) {
            const auto [r, g, b, alpha] = pixel(picture, at % side, at / side);
            ink.alphas.push_back(alpha);
            if (alpha != 0) {
                ink.area += alpha / 255.0;
                ink.partial += alpha != 255 ? 1 : 0;
                ink.left = std::min(ink.left, at % side);
                ink.right = std::max(ink.right, at % side);
                ink.top = std::min(ink.top, at / side);
                ink.bottom = at / side;
                ink.colored |= alpha == 255 && r - b > 100;
            }
        }
        return ink;
    }

    double width_of(std::string_view inputs) { return draw(inputs), pin("out.extent")[0]; }
    std::string errors() { return call("status")["errors"].dump(); }
};

TEST_F(Text, CoverageIsTheExactAreaAtAnySizePlaceAndAngle) {
    const Ink disc = draw("'text': '●', 'size': 1");
    const double across = disc.right - disc.left;
    EXPECT_NEAR(disc.area / (std::numbers::pi * across * across / 4), 1, 0.02);
    EXPECT_LT(disc.partial, 4.2 * across) << "its edge is over a pixel wide";
    std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed)
    for (const std::string_view font : {"'text': 'g&'", "'text': 'g&', 'family': 'P052'"}) { // The second has cubics.
        const double area = draw(fmt::format("{}, 'size': 0.5", font)).area / (0.5 * 0.5);
        for (const double size : {0.03, 0.07, 0.2, 0.45}) {
            const auto unit = [&] { return static_cast<double>(random() % 1000) / 1000; };
            const Ink ink = draw(fmt::format("{}, 'size': {}, 'position': [{}, {}], 'rotation': {}", font, size,
                                             unit() / 20, unit() / 20, size < 0.1 ? 0 : unit()));
            EXPECT_NEAR(ink.area / (size * size * area), 1, 0.015) << font << " at " << size;
        }
    }
    // The side of a stem, on an em of 40,000 pixels.
    const Ink huge = draw("'text': '█', 'size': 200, 'align': 'left', 'position': [2, 0]");
    EXPECT_GT(huge.area, 0.3 * side * side);
    EXPECT_LT(huge.area, 0.7 * side * side);
    EXPECT_LE(huge.partial, side);
    EXPECT_EQ(errors(), "[]");
}

TEST_F(Text, IsShapedAndOrderedAsItsScriptAsks) {
    EXPECT_LT(width_of("'text': '●AV', 'family': 'DejaVu Sans'"),
              width_of("'text': '●AV', 'family': 'DejaVu Sans', 'features': '-kern'"));
    EXPECT_EQ(draw(R"('text': 'e\u0301')").alphas, draw("'text': 'é'").alphas);
    EXPECT_EQ(draw("'text': 'سلم', 'size': 0.3").alphas, draw(R"('text': '\ufeb3\ufee0\ufee2', 'size': 0.3)").alphas)
        << "joined forms";
    EXPECT_EQ(draw("'text': 'a אבג 12 ד b'").alphas, draw(R"('text': '\u202da ד 12 גבא b')").alphas);
    EXPECT_EQ(draw("'text': 'אב (c)'").alphas, draw(R"('text': '\u202d(c) בא')").alphas) << "mirrored brackets";
    EXPECT_LT(width_of("'text': 'क्ष'"), 0.7 * width_of(R"('text': 'क्\u200cष')")) << "a conjunct";
    EXPECT_EQ(pin("out.missing"), 0);
    EXPECT_GT(draw("'text': '日本語'").area, 100);
    EXPECT_EQ(pin("out.missing"), 0);
    draw(R"('text': 'a\udbff\udffd')");
    EXPECT_EQ(pin("out.missing"), 1);
    EXPECT_GT(draw(R"('text': '\udbff\udffd')").area, 10);
    EXPECT_GT(draw("'weight': 800").area, 1.5 * draw("'weight': 400").area);
}

TEST_F(Text, EmojiKeepTheirColoursAndJoin) {
    EXPECT_TRUE(draw("'text': '😀', 'size': 0.6").colored);
    EXPECT_FALSE(draw(R"('text': '❤', 'size': 0.6)").colored);
    EXPECT_TRUE(draw(R"('text': '❤\ufe0f', 'size': 0.6)").colored);
    EXPECT_NEAR(width_of(R"('text': '👨\u200d👩\u200d👧🇩🇪👍🏽')"), width_of("'text': '😀😀😀'"), 1e-6);
    EXPECT_NEAR(draw("'text': '😀', 'size': 0.05").area * 100 / draw("'text': '😀', 'size': 0.5").area, 1, 0.03);
}

/// In colr.ttf each glyph fills its em. A is of version 0: red, then blue from the middle, then the text's colour. B is
/// of version 1, and goes from red up to blue.
TEST_F(Text, LayeredAndPaintedGlyphsHaveTheirColours) {
    std::filesystem::copy(source_folder() / "tests/text/colr.ttf", folder.path());
    draw("'text': 'AB', 'font': 'colr.ttf', 'size': 0.5, 'color': '#0f0'");
    EXPECT_EQ(color(49, 100), red);
    EXPECT_EQ(color(50, 100), blue);
    EXPECT_EQ(color(90, 100), green);
    EXPECT_EQ(color(150, 145), red);
    EXPECT_EQ(color(150, 55), blue);
    EXPECT_EQ(color(150, 45), black);
}

TEST_F(Text, WrapsAlignsShrinksAndRepeats) {
    for (const auto& [text, lines] : {std::pair("one two three four", 2),
                                      {R"(one\r\ntwo\n\nthree)", 4},
                                      {"mmmmmmmmmmmm", 3},
                                      {"日本語日本語日本語日本", 3},
                                      {"日本語日本。語日本語", 3}}) {
        const Ink ink = draw(fmt::format("'text': '{}', 'width': 0.52", text));
        EXPECT_EQ(pin("out.lines"), lines) << text;
        EXPECT_LE(ink.right - ink.left, 104) << text;
    }
    EXPECT_EQ(draw("'text': 'one well-known', 'width': 0.5").alphas, draw(R"('text': 'one well-\nknown')").alphas);
    EXPECT_NEAR(draw("'text': 'H', 'align': 'left'").left, 101, 1);
    EXPECT_NEAR(draw("'text': 'H', 'align': 'right'").right, 98, 1);
    EXPECT_EQ(draw("'text': 'H', 'anchor': 'baseline'").bottom, 99);
    EXPECT_GT(draw("'text': 'H', 'anchor': 'top'").top, 100);
    const Ink justified = draw("'text': 'H H H mmmmmm', 'width': 0.8, 'align': 'justify'");
    EXPECT_NEAR(justified.right - justified.left, 156, 2);
    EXPECT_NEAR(width_of("'text': 'one two three four', 'width': 0.5, 'shrink': true"), 0.5, 1e-6);
    const double one = draw("'text': 'HHHH'").area;
    EXPECT_NEAR(draw("'text': 'HHHH', 'reveal': 0.75").area / one, 0.75, 0.01);
    EXPECT_NEAR(draw("'text': 'HHHH', 'position': [[0, 0.3], [0, 0], [0, -0.3]]").area / one, 3, 0.01);
    const double gap = 0.5 - width_of("'text': 'HHHH'");
    EXPECT_NEAR(draw(fmt::format("'text': 'HHHH', 'repeat': {}, 'position': [-1e6, 0]", gap)).area / one, 2, 0.01);
    draw("'text': ['a', 'b\\nb'], 'size': [0.1, 0.1, 0.1], 'width': 1, 'rotation': [0, 0, 0, 0]");
    EXPECT_EQ(call("pin_get", "'pin': 'out.lines'")["value"], Json::array({1, 2, 1, 2}));
    EXPECT_EQ(draw("'text': []").area, 0);
}

TEST_F(Text, ABadFontIsAnErrorAndTheTextStays) {
    const Ink plain = draw("");
    const std::string font =
        read_file(ghostlight_program().parent_path() / "../share/ghostlight/fonts/DejaVuSans.ttf", 1 << 24);
    folder.write("own.ttf", font);
    EXPECT_EQ(draw("'font': 'own.ttf'").alphas, draw("'family': 'dejavu sans'").alphas);
    folder.write("cut.ttf", font.substr(0, 300));
    for (const auto& [inputs, reason] : {std::pair("'font': 'cut.ttf'", "damaged"),
                                         {"'family': 'No Such'", "no font family"},
                                         {"'font': 'none.ttf'", "none.ttf"},
                                         {"'features': 'no such!'", "no OpenType feature"}}) {
        EXPECT_EQ(draw(inputs).alphas, plain.alphas) << inputs;
        EXPECT_THAT(errors(), HasSubstr(reason));
    }
    draw("'size': 1e300, 'leading': -1, 'spacing': -5, 'width': 1e-300, 'position': [1e300, 0], 'repeat': 1e-300");
    draw("'size': -1");
    EXPECT_EQ(errors(), "[]");
}

TEST_F(Text, APlayingShowCatchesUpWithItsTextAndANewEngineHasIt) {
    const Ink wanted = draw("'text': 'last'");
    draw("'text': 'first'");
    call("clock_resume");
    for (const char* text : {"'a'", "'b'", "'c'", "'last'"}) {
        set("out", "text", text);
    }
    EXPECT_TRUE(eventually([&] { return look().alphas == wanted.alphas; }));
    kill_engine();
    await_engine();
    EXPECT_EQ(look().alphas, wanted.alphas);
}

} // namespace
} // namespace ghost::test
