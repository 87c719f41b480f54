#include "support/program.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>
#include <random>

namespace ghost::test {
namespace {

using Point = std::complex<double>; ///< Pixels, y up.
using Pair = std::array<double, 2>;

constexpr double turn = 2 * std::numbers::pi;
constexpr Rgba clear{0, 0, 0, 0};
constexpr Rgba red{255, 0, 0, 255};
constexpr Rgba green{0, 255, 0, 255};
constexpr Rgba blue{0, 0, 255, 255};

/// A square show whose output is the node "out".
std::vector<io::Picture> draw(const Scratch& folder, int side, std::string_view nodes, int frames = 1) {
    return render(
        folder,
        fmt::format(R"({{"ghostlight": 1, "size": [{0}, {0}], "output": "out", "nodes": {{{1}}}}})", side, nodes),
        frames, {"--alpha"});
}

/// One shape in its own cell of a grid, in pixels.
struct Figure {
    static constexpr int cell = 32;
    static constexpr int side = 10 * cell;

    std::string_view form;
    Point center; ///< From the middle of the cell.
    Point radii;
    double rotation;
    double corner;
    int points;
    double stroke;

    bool holds(Point point, double inset) const {
        const Point local = (point - center) * std::polar(1.0, -rotation * turn);
        const Point unit(local.real() / (radii.real() - inset), local.imag() / (radii.imag() - inset));
        if (form == "circle") {
            return std::abs(unit) < 1;
        }
        if (form == "rectangle") {
            const double round = std::max(corner - inset, 1e-9);
            return std::hypot(std::max(std::abs(local.real()) - radii.real() + inset + round, 0.0),
                              std::max(std::abs(local.imag()) - radii.imag() + inset + round, 0.0)) < round;
        }
        const int corners = form == "star" ? 2 * points : points;
        const auto vertex = [&](int at) {
            return std::polar(form == "star" && at % 2 == 1 ? 0.6 : 1.0, (0.25 + (1.0 * at / corners)) * turn);
        };
        const auto facing = static_cast<int>(((std::arg(unit) / turn) + 1.75) * corners);
        return std::imag(std::conj(vertex(facing + 1) - vertex(facing)) * (unit - vertex(facing))) > 0;
    }

    double coverage(Point pixel_corner) const {
        constexpr int samples = 34; // A Fibonacci lattice.
        int inside = 0;
        for (int at = 0; at < samples; ++at) {
            const Point point = pixel_corner + (Point(at + 0.5, (at * 21 % samples) + 0.5) / double{samples});
            inside += holds(point, 0) && (stroke == 0 || !holds(point, stroke)) ? 1 : 0;
        }
        return inside / double{samples};
    }
};

io::Picture draw_figures(const std::vector<Figure>& figures) {
    const auto list = [&](auto trait) {
        std::vector<decltype(trait(figures[0]))> values;
        std::ranges::transform(figures, std::back_inserter(values), trait);
        return fmt::format("{}", values);
    };
    const auto heights = [](Point point) { return Pair{point.real() / Figure::side, point.imag() / Figure::side}; };
    const std::string nodes = fmt::format(
        R"("grid": {{"type": "spread.grid", "inputs": {{"columns": 10, "rows": 10}}}},
           "at": {{"type": "math.add", "inputs": {{"a": {{"from": "grid"}}, "b": {{"from": "offset"}}}}}},
           "offset": {{"type": "vector.join2", "inputs": {{"x": {}, "y": {}}}}},
           "out": {{"type": "image.shapes", "inputs": {{"position": {{"from": "at"}}, "shape": {}, "size": {},
                    "rotation": {}, "corner": {}, "points": {}, "stroke": {}, "inner": 0.6}}}})",
        list([&](const Figure& it) { return heights(it.center)[0]; }),
        list([&](const Figure& it) { return heights(it.center)[1]; }), list([](const Figure& it) { return it.form; }),
        list([&](const Figure& it) { return heights(it.radii * 2.0); }),
        list([](const Figure& it) { return it.rotation; }),
        list([](const Figure& it) { return it.corner / Figure::side; }),
        list([](const Figure& it) { return it.points; }),
        list([](const Figure& it) { return it.stroke / Figure::side; }));
    return std::move(draw(Scratch(), Figure::side, nodes)[0]);
}

double alpha_in_cell(const io::Picture& picture, int cell, int x, int y) {
    return pixel(picture, (cell % 10 * Figure::cell) + x, (cell / 10 * Figure::cell) + y)[3] / 255.0;
}

TEST(Shapes, CoverWhatTheirGeometryDoesDownToSpecks) {
    std::mt19937 random(3); // NOLINT(bugprone-random-generator-seed): tests repeat
    const auto between = [&](double low, double high) { return std::uniform_real_distribution(low, high)(random); };
    constexpr std::array<std::string_view, 4> forms{"circle", "rectangle", "polygon", "star"};
    constexpr int large = 40;
    std::vector<Figure> figures;
    for (int at = 0; at < 100; ++at) {
        const double small = 0.3 + (0.05 * (at - large));
        const bool ring = at % 16 == 4;
        Figure figure{
            forms[at % 4], {between(-1, 1), between(-1, 1)}, {small, small}, between(-2, 2), 0, 3 + (at % 5), 0};
        if (at < large) {
            figure.radii = ring ? Point(11, 11) : Point(between(4, 10), between(4, 10));
            figure.corner = at % 8 == 1 ? 3 : 0;
            figure.stroke = ring || at % 12 == 1 ? between(0.3, 3) : 0;
        }
        figures.push_back(figure);
    }
    const io::Picture picture = draw_figures(figures);
    for (int at = 0; at < 100; ++at) {
        double area = 0;
        double exact_area = 0;
        double worst = 0;
        for (int place = 0; place < Figure::cell * Figure::cell; ++place) {
            const int x = place % Figure::cell;
            const int y = place / Figure::cell;
            const Point corner(x - 16, 15 - y);
            const bool near = std::abs(corner) < std::abs(figures[at].radii) + 3;
            const double exact = near ? figures[at].coverage(corner) : 0;
            const double drawn = alpha_in_cell(picture, at, x, y);
            area += drawn;
            exact_area += exact;
            worst = std::max(worst, std::abs(drawn - exact));
        }
        EXPECT_NEAR(area, exact_area, 0.06 + (exact_area * (at < large ? 0.03 : 0.08))) << figures[at].form << at;
        if (at < large) { // A distance cannot tell a sharp tip from a straight edge.
            EXPECT_LT(worst, at % 4 < 2 ? 0.15 : 0.4) << figures[at].form << at;
        }
    }
}

TEST(Shapes, BlendInOrderOverTheBackgroundAndSurviveAnyNumber) {
    const auto frames = draw(Scratch(), 100, R"(
        "back": {"type": "image.shapes", "inputs": {"shape": "rectangle", "position": [0, -1e30], "size": [1e300, 1e300],
                 "color": [0, 0, 0, 0]}},
        "stack": {"type": "image.shapes", "inputs": {"image": {"from": "back"}, "shape": "rectangle", "size": [0.2, 0.2],
                  "position": [[-0.4, 0.4], [-0.3, 0.4], [0.4, 0.4], [0.4, 0.4], [0, 0.4], [0, 0.4]],
                  "color": [[1, 0, 0, 1], [0, 1, 0, 1], [1, 0, 0, 1], [0, 1, 0, 1], [0, 0, 0, 1], [1, 1, 1, 0.5]],
                  "mode": ["over", "over", "over", "add", "over", "over"]}},
        "none": {"type": "image.shapes", "inputs": {"image": {"from": "stack"}, "size": [9, 9], "rotation": []}},
        "bad": {"type": "math.divide", "inputs": {"a": [0, 1, -1], "b": 0}},
        "far": {"type": "image.shapes", "inputs": {"image": {"from": "none"}, "position": [9, 9],
                "shape": ["circle", "rectangle", "polygon", "star"], "rotation": {"from": "bad"}, "inner": {"from": "bad"},
                "corner": {"from": "bad"}, "points": {"from": "bad"}, "stroke": {"from": "bad"}}},
        "soft": {"type": "image.shapes", "inputs": {"image": {"from": "far"}, "position": [[-0.25, 0], [0.25, 0]],
                 "size": [0.2, 0.2], "softness": [0.1, 0], "glow": [0, 0.12]}},
        "out": {"type": "image.lines", "inputs": {"image": {"from": "soft"}, "color": [0, 0, 1, 1],
                "from": [[-0.4, -0.3], [0.1, -0.3], [-1000, -0.455]], "to": [[-0.1, -0.3], [0.4, -0.3], [1000, -0.455]],
                "width": [0.1, 0.1, 0.0025], "cap": ["round", "flat"]}})");
    const auto at = [&](int x, int y) { return pixel(frames[0], x, y); };
    EXPECT_EQ(at(0, 0), red);
    EXPECT_EQ(at(10, 19), green);
    EXPECT_EQ(at(10, 20), clear);
    EXPECT_EQ(at(90, 10), (Rgba{255, 255, 0, 255}));
    EXPECT_EQ(at(50, 10), (Rgba{188, 188, 188, 255}));

    EXPECT_EQ(at(25, 50)[3], 255);
    EXPECT_NEAR(at(34, 50)[3] + at(35, 50)[3], 255, 2);
    EXPECT_GT(at(37, 50)[3], 30);
    EXPECT_EQ(at(40, 50), clear);
    EXPECT_GT(at(86, 50)[3], at(89, 50)[3]);
    EXPECT_GT(at(89, 50)[3], 0);
    EXPECT_EQ(at(97, 50), clear);

    EXPECT_EQ(at(6, 80), blue);
    EXPECT_EQ(at(5, 75), clear);
    EXPECT_EQ(at(60, 75), blue);
    EXPECT_EQ(at(59, 80), clear);
    EXPECT_EQ(at(50, 95), (Rgba{0, 0, 255, 64}));
}

TEST(Shapes, NoneIsLostInACrowdedTileOrAWideSpread) {
    // One square for each pixel; then 100,000 faint ones that add up on one pixel; and as many opaque on another.
    const auto frames = draw(Scratch(), 256, R"(
        "grid": {"type": "spread.grid", "inputs": {"columns": 256, "rows": 256}},
        "field": {"type": "image.shapes", "inputs": {"shape": "rectangle", "position": {"from": "grid"},
                  "size": [0.00390625, 0.00390625], "color": [[1, 0, 0, 1], [0, 1, 0, 1], [0, 0, 1, 1]]}},
        "many": {"type": "spread.linear", "inputs": {"start": 0, "end": 0, "count": 100001}},
        "out": {"type": "image.shapes", "inputs": {"image": {"from": "field"}, "shape": "rectangle",
                "rotation": {"from": "many"}, "size": [0.00390625, 0.00390625],
                "position": [[-0.498046875, 0.498046875], [-0.494140625, 0.498046875], [-0.494140625, 0.498046875]],
                "color": [[0, 0, 1, 0.0000152587890625], [1, 1, 1, 1], [0, 0, 0, 1]], "mode": ["add", "over", "over"]}})");
    EXPECT_EQ(pixel(frames[0], 0, 0), (Rgba{255, 0, 189, 255})); // 33,334 parts in 65,536.
    EXPECT_EQ(pixel(frames[0], 1, 0), (Rgba{255, 255, 255, 255}));
    for (int at = 2; at < 256 * 256; ++at) {
        ASSERT_EQ(pixel(frames[0], at % 256, at / 256), (std::array{red, green, blue}[at % 3])) << at;
    }
}

TEST(Sprites, ShowTheirCellAtAnySize) {
    // Three cells of 21 pixels, which no plain mip level keeps apart: red over green, fine checks, and blue.
    const Scratch folder;
    std::vector<std::byte> sheet;
    for (int at = 0; at < 63 * 21; ++at) {
        const std::array cells{at / 63 < 10 ? red : green, at % 2 == 0 ? Rgba{255, 255, 255, 255} : clear, blue};
        for (const int channel : cells[at % 63 / 21]) {
            sheet.push_back(static_cast<std::byte>(channel));
        }
    }
    folder.write("sheet.png", io::encode_png(sheet, {63, 21}, true));
    const auto frames = draw(folder, 100, R"(
        "sheet": {"type": "image.file", "inputs": {"file": "sheet.png"}},
        "out": {"type": "image.sprites", "inputs": {"sprite": {"from": "sheet"}, "columns": 3,
                "position": [[-0.395, 0.395], [0, 0.4], [0.4, 0.4], [-0.4, 0], [0, 0], [0.405, 0.005], [0, -0.4]],
                "size": [[0.21, 0.21], [0.2, -0.2], [0.2, 0.2], [0.04, 0.04], [0.02, 0.02], [0.005, 0.005], [0.1, 0.1]],
                "rotation": [0, 0, 0.25, 0, 0, 0, 0], "cell": [0, 3, 0, 1, -1, 2, 1],
                "tint": [[1, 1, 1, 1], [1, 1, 1, 1], [1, 1, 1, 1], [1, 1, 1, 1], [1, 1, 1, 1], [1, 1, 1, 1], [1, 0, 0, 0.5]]}})");
    const auto at = [&](int x, int y) { return pixel(frames[0], x, y); };
    EXPECT_EQ(at(20, 9), red);
    EXPECT_EQ(at(20, 10), green);
    EXPECT_EQ(at(21, 10), clear);
    EXPECT_EQ(at(50, 2), green);
    EXPECT_EQ(at(82, 10), red);
    for (int place = 0; place < 16; ++place) {
        const Rgba checks = at(8 + (place % 4), 48 + (place / 4));
        EXPECT_THAT(std::span(checks).first(3), testing::Each(255));
        EXPECT_NEAR(checks[3], 128, 4);
    }
    EXPECT_EQ(at(49, 49), blue);
    EXPECT_EQ(at(90, 49), (Rgba{0, 0, 255, 64}));
    EXPECT_EQ(at(50, 90)[1], 0);
    EXPECT_NEAR(at(50, 90)[3], 64, 8);
}

} // namespace
} // namespace ghost::test
