#include "io/png_chunks.hpp"
#include "support/program.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

namespace ghost::test {
namespace {

using testing::HasSubstr;

void write_picture(const Scratch& folder, std::string_view name, Size size, bool alpha, auto color_at) {
    std::vector<std::byte> bytes;
    for (std::uint32_t at = 0; at < size.area(); ++at) {
        for (const int channel : color_at(static_cast<int>(at % size.width), static_cast<int>(at / size.width))) {
            bytes.push_back(static_cast<std::byte>(channel));
        }
    }
    folder.write(name, io::encode_png(bytes, size, alpha));
}

/// Shows one of the files on each frame.
std::string slide_show(Size size, std::string_view files) {
    return fmt::format(R"({{"ghostlight": 1, "size": [{}, {}], "output": "slide", "nodes": {{
        "time": {{"type": "time.clock"}},
        "names": {{"type": "string.value", "inputs": {{"text": {}}}}},
        "name": {{"type": "spread.get", "inputs": {{"x": {{"from": "names"}}, "index": {{"from": "time.frame"}}}}}},
        "slide": {{"type": "image.file", "inputs": {{"file": {{"from": "name"}}}}}}}}}})",
                       size.width, size.height, files);
}

/// One pixel of 16-bit RGB (0x4000, 0xe000, 0xc0c0), which is not compressed.
std::string deep_png() {
    using namespace std::string_view_literals;
    std::string file(io::png::signature);
    io::png::append_chunk(file, "IHDR", "\0\0\0\1\0\0\0\1\x10\2\0\0\0"sv);
    io::png::append_chunk(file, "IDAT", "\x78\1\1\7\0\xf8\xff\0\x40\0\xe0\0\xc0\xc0\x07\x47\x02\xa1"sv);
    io::png::append_chunk(file, "IEND", "");
    return file;
}

TEST(PictureFile, KeepsEveryByteAndNeverBleedsHiddenColour) {
    const Scratch folder;
    const Size size{256, 255};
    write_picture(folder, "opaque é.png", size, false, [](int x, int y) { return Rgba{x, y, x ^ y, 255}; });
    write_picture(folder, "glass.png", size, true, [](int x, int y) { return Rgba{x, 255 - x, x ^ y, y + 1}; });
    write_picture(folder, "small.png", {2, 1}, true,
                  [](int x, int) { return x == 0 ? Rgba{255, 0, 0, 255} : Rgba{0, 255, 0, 0}; });
    folder.write("deep.png", deep_png());
    const auto frames =
        render(folder, slide_show(size, R"(["opaque é.png", "glass.png", "small.png", "deep.png"])"), 4, {"--alpha"});

    EXPECT_TRUE(std::ranges::equal(frames[0].bytes(), io::read_png(folder / "opaque é.png").bytes()));
    EXPECT_TRUE(std::ranges::equal(frames[1].bytes(), io::read_png(folder / "glass.png").bytes()));
    EXPECT_THAT(pixel(frames[2], 128, 9),
                testing::ElementsAre(255, 0, 0, testing::AllOf(testing::Gt(120), testing::Lt(135))));
    EXPECT_EQ(pixel(frames[3], 5, 5), (Rgba{64, 223, 192, 255}));
}

TEST(PictureFile, ABadFileIsItsNodesError) {
    const Scratch folder;
    folder.write("photo.png", "GIF89a");
    folder.write("short.cube", "LUT_3D_SIZE 2\n0 0 0\n");
    folder.write("show.json", R"({"ghostlight": 1, "size": [8, 8], "output": "graded", "nodes": {
        "photo": {"type": "image.file", "inputs": {"file": "photo.png"}},
        "lost": {"type": "image.file", "inputs": {"file": "missing.png"}},
        "both": {"type": "image.blend", "inputs": {"a": {"from": "photo"}, "b": {"from": "lost"}}},
        "graded": {"type": "image.lut", "inputs": {"image": {"from": "both"}, "file": "short.cube"}}}})");
    const Finished finished = ghostlight(folder, {"render", "show.json", "--frames", "1"});
    EXPECT_EQ(finished.exit.code, 1);
    for (const char* part :
         {"photo.png: it is damaged or cut short", "lost", "missing.png", "graded", "short.cube:2: "}) {
        EXPECT_THAT(finished.errors, HasSubstr(part));
    }
}

TEST(Lut, AppliesCurvesAndThenTheLatticeToEncodedValues) {
    const Scratch folder;
    const auto color_at = [](int x, int y) { return Rgba{x * 17, y * 17, (x * y * 7) % 256, x == 3 ? 128 : 255}; };
    write_picture(folder, "colors.png", {16, 16}, true, color_at);
    // The curves turn red over, across a domain of 0 to 2. The lattice, of more than one row of texels, turns the
    // channels round and squares one.
    std::string cube = "LUT_1D_SIZE 3\nLUT_1D_INPUT_RANGE 0 2\nLUT_3D_SIZE 17\n1 0 0\n0 1 1\n-1 2 2\n";
    for (int at = 0; at < 17 * 17 * 17; ++at) {
        const auto level = [&](int step) { return static_cast<int>(at / step % 17) / 16.0; };
        cube += fmt::format("{} {} {}\n", level(17), level(17 * 17) * level(17 * 17), level(1));
    }
    folder.write("grade.cube", cube);
    const auto frames = render(folder, R"({"ghostlight": 1, "size": [16, 16], "fps": 2, "output": "graded", "nodes": {
        "time": {"type": "time.clock"},
        "colors": {"type": "image.file", "inputs": {"file": "colors.png"}},
        "graded": {"type": "image.lut", "inputs": {"image": {"from": "colors"}, "file": "grade.cube",
                   "amount": {"from": "time.seconds"}}}}})",
                               3, {"--alpha"});
    for (int frame = 0; frame < 3; ++frame) {
        for (int at = 0; at < 256; ++at) {
            const Rgba from = color_at(at % 16, at / 16);
            const std::array<double, 4> to{1.0 * from[1], from[2] * from[2] / 255.0, 255.0 - from[0], 1.0 * from[3]};
            for (std::size_t channel = 0; channel < 4; ++channel) {
                ASSERT_NEAR(pixel(frames[frame], at % 16, at / 16)[channel],
                            std::lerp(from[channel], to[channel], frame / 2.0), 1);
            }
        }
    }
}

} // namespace
} // namespace ghost::test
