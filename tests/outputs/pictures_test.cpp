#include "hall.hpp"
#include "output/bitmap.hpp"
#include "output/calibration.hpp"

#include <cmath>
#include <random>

namespace ghost::test {
namespace {

using testing::HasSubstr;

int red(const io::Picture& picture, std::uint32_t x, std::uint32_t y) { return pixel(picture, x, y)[0]; }

class Pictures : public Hall {
protected:
    /// Shows a file whose red is its column and whose green is its row, so that a pixel tells where it came from.
    void play_coordinates(const Json& output) {
        write_png("xy.png", {256, 256}, [](int x, int y) { return Rgba{x, y, 255, 255}; });
        Json show = plain_show({256, 256});
        show["nodes"]["xy"] = {{"type", "image.file"}, {"inputs", {{"file", "xy.png"}}}};
        show["output"] = "xy";
        play(show, {{"outputs", {{"a", output}}}});
    }

    static void expect_from(const io::Picture& picture, double x, double y, double u, double v) {
        const Rgba found = pixel(picture, static_cast<std::uint32_t>(x * picture.size.width),
                                 static_cast<std::uint32_t>(y * picture.size.height));
        EXPECT_NEAR(found[0], u * 256, 2) << x << ", " << y;
        EXPECT_NEAR(found[1], v * 256, 2) << x << ", " << y;
        EXPECT_EQ(found[2], 255) << x << ", " << y;
    }
};

TEST_F(Pictures, ABlendSends186AtItsCentreAndItsLightSumsToOne) {
    // 205 pixels, of which the middle 41 are on both projectors.
    play(plain_show({205, 16}), {{"outputs",
                                  {{"left", {{"slice", {0, 0, 0.6, 1}}, {"blend", {{"right", 1.0 / 3}}}}},
                                   {"right", {{"slice", {0.4, 0, 0.6, 1}}, {"blend", {{"left", 1.0 / 3}}}}}}}});
    const io::Picture left = shot("left");
    const io::Picture right = shot("right");
    ASSERT_EQ(left.size, (Size{123, 16}));
    for (std::uint32_t y = 0; y < 16; ++y) {
        EXPECT_EQ(pixel(left, 102, y), (Rgba{186, 186, 186, 255}));
        EXPECT_EQ(pixel(right, 20, y), (Rgba{186, 186, 186, 255}));
        EXPECT_EQ(red(left, 0, y) + red(left, 81, y) + red(right, 41, y) + red(right, 122, y), 4 * 255);
    }
    for (std::uint32_t x = 0; x < 41; ++x) {
        EXPECT_NEAR(std::pow(red(left, 82 + x, 3) / 255.0, 2.2) + std::pow(red(right, x, 3) / 255.0, 2.2), 1, 0.012);
    }

    edit("/outputs/left/black_lift", 0.1);
    set("flat", "color", "#000000");
    EXPECT_NEAR(red(shot("left"), 40, 3), 25.5, 0.5);
    EXPECT_EQ(red(shot("left"), 102, 3), 0);
    master({{"blackout", true}});
    EXPECT_EQ(red(shot("left"), 40, 3), 0);

    const Finished finished = ghostlight(folder, {"render", "show.json", "--venue", "venue.json", "--output", "left",
                                                  "--frames", "1", "--out", "l.png"});
    ASSERT_EQ(finished.exit.code, 0) << finished.errors;
    EXPECT_TRUE(std::ranges::equal(io::read_png(folder / "l.png").bytes(), left.bytes()));
    EXPECT_THAT(
        ghostlight(folder, {"render", "show.json", "--venue", "venue.json", "--output", "lef", "--frames", "1"}).errors,
        HasSubstr(R"(no output "lef"; did you mean "left"?)"));
}

TEST_F(Pictures, ASliceIsExactAndCornersMeshesAndMasksPutItWhereTheySay) {
    play_coordinates({{"slice", {0.25, 0.5, 0.75, 0.5}}, {"dither", false}});
    io::Picture picture = shot("a");
    ASSERT_EQ(picture.size, (Size{192, 128}));
    for (int index = 0; index < 192 * 128; ++index) {
        ASSERT_EQ(pixel(picture, index % 192, index / 192), (Rgba{64 + (index % 192), 128 + (index / 192), 255, 255}));
    }

    // In perspective, the middle is where the diagonals cross, and not half way down.
    edit("/outputs/a", {{"size", {600, 600}}, {"corners", {{0.25, 0}, {0.75, 0}, {1, 1}, {0, 1}}}});
    picture = shot("a");
    expect_from(picture, 0.5, 1.0 / 3, 0.5, 0.5);
    expect_from(picture, 0.25, 0.5, 1.0 / 6, 2.0 / 3);
    EXPECT_EQ(pixel(picture, 20, 20), (Rgba{0, 0, 0, 255}));
    edit("/outputs/a/corners", {{1, 0}, {0, 0}, {0, 1}, {1, 1}}); // From behind the screen.
    expect_from(shot("a"), 0.1, 0.2, 0.9, 0.2);

    const Json points = {{0, 0.2}, {0.5, 0}, {1, 0.2}, {0, 0.5}, {0.6, 0.4}, {1, 0.5}, {0, 1}, {0.5, 0.8}, {1, 1}};
    edit("/outputs/a", {{"size", {600, 600}}, {"mesh", {{"columns", 3}, {"rows", 3}, {"points", points}}}});
    picture = shot("a");
    expect_from(picture, 0.6, 0.4, 0.5, 0.5);
    expect_from(picture, 0.25, 0.0525, 0.25, 0); // On a parabola.
    EXPECT_EQ(pixel(picture, 300, 500), (Rgba{0, 0, 0, 255}));
    edit("/outputs/a/mesh/smooth", false);
    expect_from(shot("a"), 0.25, 0.1025, 0.25, 0);

    const Json notched = {{0.1, 0.1}, {0.9, 0.1}, {0.5, 0.5}, {0.9, 0.9}, {0.1, 0.9}};
    edit("/outputs/a", {{"size", {200, 200}}, {"masks", {{{"points", notched}}}}});
    const auto blue_at = [&](std::uint32_t x) { return pixel(picture, x, 100)[2]; };
    picture = shot("a");
    EXPECT_EQ((std::array{blue_at(19), blue_at(20), blue_at(90), blue_at(150)}), (std::array{255, 0, 0, 255}));
    edit("/outputs/a/masks/0", {{"points", {{0, 0}, {0.8, 0}, {0.8, 1}, {0, 1}}}, {"invert", true}, {"feather", 0.1}});
    picture = shot("a");
    EXPECT_EQ((std::array{blue_at(60), blue_at(140), blue_at(175)}), (std::array{0, 255, 0}));
    EXPECT_NEAR(blue_at(160), 121, 1);
}

TEST_F(Pictures, DitherKeepsWhatEightBitsLoseAndAnOutputCanShowAnyNodeOrTheCard) {
    play(plain_show(), {{"outputs", {{"a", Json::object()}, {"b", {{"source", "wave"}}}}}});
    const auto mean = [&] {
        const io::Picture picture = shot("a");
        double sum = 0;
        for (std::uint32_t index = 0; index < 64 * 36; ++index) {
            sum += red(picture, index % 64, index / 64);
        }
        return sum / (64 * 36);
    };
    set("flat", "color", 20.35 / 255);
    EXPECT_NEAR(mean(), 20.35, 0.07);
    edit("/outputs/a/dither", false);
    EXPECT_EQ(mean(), 20);

    for (int step = 0; step < 12; ++step) { // For longer than the compositor keeps an image that moves.
        host->call("clock_step");
        EXPECT_NEAR(pixel(shot("b"), 5, 5)[1], pixel(host->screenshot({{"node", "wave"}}), 5, 5)[1], 1);
    }
    edit("/outputs/b/source", "wav");
    EXPECT_EQ(pixel(shot("b"), 5, 5), (Rgba{0, 0, 0, 255}));
    EXPECT_THAT(status()["errors"].dump(), HasSubstr(R"(did you mean \"wave\")"));

    edit("/outputs/b/test_card", true);
    EXPECT_EQ(pixel(shot("b"), 0, 0), (Rgba{255, 102, 255, 255})); // The frame of an even output.
    EXPECT_EQ(mean(), 20);
    master({{"test_card", true}, {"pattern", "white"}});
    EXPECT_EQ(mean(), 255);
    edit("/outputs/b/enabled", false);
    EXPECT_THAT(host->refusal("screenshot", {{"output", "b"}}), HasSubstr("not enabled"));
}

TEST_F(Pictures, AnyCalibrationPutsItsMeshPointsRightAndTheKeeperPaintsTheSame) {
    play_coordinates(Json::object());
    const auto source = output::Bitmap::load(folder / "xy.png");
    std::mt19937 random(7); // NOLINT(bugprone-random-generator-seed): it is to repeat
    const auto near = [&](double value, double reach) {
        return value + std::uniform_real_distribution(-reach, reach)(random);
    };
    for (int round = 0; round < 6; ++round) {
        const int side = 3 + round;
        Json points = Json::array();
        for (int row = 0; row < side; ++row) {
            for (int column = 0; column < side; ++column) {
                points.push_back({near(column / (side - 1.0), 0.15 / side), near(row / (side - 1.0), 0.15 / side)});
            }
        }
        Json settings{{"size", {320, 320}},
                      {"dither", false},
                      {"mesh", {{"columns", side}, {"rows", side}, {"points", points}, {"smooth", round % 2 == 0}}}};
        edit("/outputs/a", settings);
        io::Picture picture = shot("a");
        for (int inner = 1; inner < side - 1; ++inner) {
            const Json& point = points[(inner * side) + 1];
            expect_from(picture, point[0], point[1], 1 / (side - 1.0), inner / (side - 1.0));
        }

        settings.update({{"corners", {{near(0, 0.1), near(0, 0.1)}, {near(1, 0.1), 0}, {1, near(1, 0.1)}, {0, 1}}},
                         {"blend", {{"left", near(0.2, 0.1)}, {"bottom", near(0.2, 0.1)}}},
                         {"masks", {{{"points", {{0.5, 0.5}, {near(1, 0.2), 0.4}, {0.7, 1}}}, {"feather", 0.05}}}},
                         {"black_lift", 0.05},
                         {"gain", {1, 0.9, 0.8}}});
        edit("/outputs/a", settings);
        picture = shot("a");
        const output::Venue venue = output::parse_venue(host->call("venue_get")["value"].dump(), "");
        const auto painted = output::paint(output::Calibration(venue.outputs[0]), picture.size, source, {1, 1}, 1);
        int apart = 0;
        for (std::uint32_t index = 0; index < painted.size(); ++index) {
            const Rgba drawn = pixel(picture, index % 320, index / 320);
            apart += std::abs(drawn[0] - static_cast<int>(painted[index] >> 16)) > 1 ||
                     std::abs(drawn[2] - static_cast<int>(painted[index] & 255)) > 1;
        }
        EXPECT_LT(apart, 20) << settings;
    }
}

} // namespace
} // namespace ghost::test
