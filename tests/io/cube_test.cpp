#include "base/error.hpp"
#include "io/cube.hpp"

#include <gmock/gmock.h>

namespace ghost::io {
namespace {

using Rgb = Cube::Rgb;
using testing::ElementsAre;

constexpr std::string_view identity = "0 0 0\n1 0 0\n0 1 0\n1 1 0\n0 0 1\n1 0 1\n0 1 1\n1 1 1\n";

TEST(Cube, ReadsAFileAsWindowsSavesIt) {
    const Cube cube = parse_cube("\xef\xbb\xbf# made by hand\r\nTITLE \"No. #1\"\r\n\r\n  LUT_1D_SIZE\t2 \r\n"
                                 "DOMAIN_MIN 0 -1 0\rDOMAIN_MAX 1 2 4\r\n+.25 1e-50 -1 # dark\r\n1. 5E-1 2",
                                 "a.cube");
    EXPECT_THAT(cube.curves.entries, ElementsAre(Rgb{0.25, 0, -1}, Rgb{1, 0.5, 2}));
    EXPECT_EQ(cube.curves.low, (Rgb{0, -1, 0}));
    EXPECT_EQ(cube.curves.high, (Rgb{1, 2, 4}));
    EXPECT_EQ(cube.lattice.side, 0);
}

TEST(Cube, ReadsAShaperBeforeALattice) {
    const Cube cube = parse_cube(std::string("LUT_1D_SIZE 2\nLUT_1D_INPUT_RANGE 0 4\nLUT_3D_SIZE 2\n"
                                             "LUT_3D_INPUT_RANGE -1 2\n0 0 0\n2 2 2\n")
                                     .append(identity),
                                 "a.cube");
    EXPECT_THAT(cube.curves.entries, ElementsAre(Rgb{0, 0, 0}, Rgb{2, 2, 2}));
    EXPECT_EQ(cube.curves.high, (Rgb{4, 4, 4}));
    EXPECT_EQ(cube.lattice.low, (Rgb{-1, -1, -1}));
    ASSERT_EQ(cube.lattice.entries.size(), 8);
    EXPECT_EQ(cube.lattice.entries[1], (Rgb{1, 0, 0}));
}

TEST(Cube, CompensatesForVideoRange) {
    const Cube cube =
        parse_cube(std::string("LUT_3D_SIZE 2\nLUT_IN_VIDEO_RANGE\nLUT_OUT_VIDEO_RANGE\n").append(identity), "a.cube");
    // The first and last entries stand for codes 0 and 1023, where black is 64 and white 940.
    EXPECT_FLOAT_EQ(cube.lattice.low[0], -64.0F / 876);
    EXPECT_FLOAT_EQ(cube.lattice.high[0], 959.0F / 876);
    EXPECT_EQ(cube.lattice.entries.front(), cube.lattice.low);
    EXPECT_EQ(cube.lattice.entries.back(), cube.lattice.high);
}

TEST(Cube, NamesTheLineAndTheCause) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"", "a.cube: this is not a .cube file"},
        {"\n0 0 0", "a.cube:2: this is not a .cube file"},
        {"\xff\xfeL", "UTF-16"},
        {"LUT_3D_SIZE 257", "a.cube:1: LUT_3D_SIZE must be a whole number from 2 to 256"},
        {"LUT_1D_SIZE 2\nLUT_1D_SIZE 2", "a.cube:2: LUT_1D_SIZE is given twice"},
        {"LUT_1D_SIZE 2\r\n0 0 0\r\n0,5 1 1", "a.cube:3: expected a number with a decimal point"},
        {"LUT_1D_SIZE 2\n0 0 0\n1 nan 1", "a.cube:3: expected a number, found \"nan\""},
        {"LUT_1D_SIZE 2\n0 0\n", "a.cube:2: the line has too few numbers"},
        {"LUT_1D_SIZE 2\n0 0 0 0\n", "a.cube:2: expected the end of the line"},
        {"LUT_3D_SIZE 256\n0 0 0\n", "a.cube:2: the table ends after 1 of its 16777216 entries"},
        {"LUT_1D_SIZE 2\n0 0 0\n1 1 1\n1 1 1", "a.cube:4: the table has more than its 2 entries"},
        {"LUT_1D_SIZE 2\nDOMAIN_MIN 0 1 0\n0 0 0\n1 1 1", "a.cube:2: the domain's minimum"},
        {"LUT_1D_SIZE 2\nDOMAIN_MINI 0 0 0", "a.cube:2: unknown keyword \"DOMAIN_MINI\""},
    };
    for (const auto& bad : cases) {
        const auto parse = [&] { parse_cube(bad.first, "a.cube"); };
        EXPECT_THAT(parse, testing::ThrowsMessage<Error>(testing::HasSubstr(bad.second)));
    }
}

} // namespace
} // namespace ghost::io
