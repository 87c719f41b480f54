#include "base/archive.hpp"
#include "cinema.hpp"
#include "cli/bench/hap_movie.hpp"

#include <fmt/format.h>

namespace ghost::test {
namespace {

using cli::bench::hap_section;
using testing::HasSubstr;

constexpr std::array<Rgba, 4> quarters{
    {{200, 40, 40, 255}, {40, 200, 40, 255}, {40, 40, 200, 128}, {230, 230, 230, 64}}};

class Pictures : public Cinema {
protected:
    std::string chart(Size of = size) const {
        const auto half = [](int at, std::uint32_t side) { return std::cmp_less(at, side / 2) ? 0 : 1; };
        return source(8, [&](int, int x, int y) { return quarters[(2 * half(y, of.height)) + half(x, of.width)]; }, of);
    }

    void expect_chart(bool alpha, int tolerance, std::array<int, 4> order = {0, 1, 2, 3}) {
        const io::Picture picture = next();
        EXPECT_EQ(errors(), "");
        for (std::uint32_t at = 0; at < 4; ++at) {
            Rgba expected = quarters[order[at]];
            expected[3] = alpha ? expected[3] : 255;
            EXPECT_THAT(pixel(picture, at % 2 == 0 ? 2 : 29, at < 2 ? 2 : 29), near(expected, tolerance)) << at;
        }
    }

    /// The size of the node's own image, measured by a filter that keeps its proportions.
    bool fills(std::uint32_t x, std::uint32_t y) {
        host->patch(
            R"([{"op": "add", "path": "/nodes/fit", "value": {"type": "image.fit", "inputs": {"image": {"from": "clip"}}}}])");
        step();
        return pixel(host->screenshot({{"node", "fit"}, {"alpha", true}}), x, y)[3] == 255;
    }
};

TEST_F(Pictures, EveryCodecKeepsItsColoursAndAlpha) {
    struct Kind {
        const char* file;
        const char* options;
        bool alpha = false;
        int tolerance = 3;
    };
    const std::vector<Kind> kinds{
        {"h264.mp4", "-c:v libx264 -qp 4 -pix_fmt yuv420p"},
        {"h264.ts", "-c:v libx264 -qp 4 -pix_fmt yuv422p10le"},
        {"hevc.mp4", "-c:v libx265 -x265-params qp=4:log-level=none -pix_fmt yuv420p10le"},
        {"vp9.webm", "-c:v libvpx-vp9 -lossless 1 -pix_fmt yuv420p"},
        {"vp9a.webm", "-c:v libvpx-vp9 -lossless 1 -pix_fmt yuva420p", true},
        {"av1.mkv", "-c:v libaom-av1 -crf 2 -cpu-used 8 -pix_fmt yuv420p"},
        {"422.mov", "-c:v prores_ks -pix_fmt yuv422p10le"},
        {"4444.mov", "-c:v prores_ks -profile:v 4444 -pix_fmt yuva444p10le", true},
        {"mjpeg.avi", "-c:v mjpeg -q:v 1"},
        {"rle.mov", "-c:v qtrle", true, 0},
        {"png.mov", "-c:v png", true, 0},
        {"rgb.mkv", "-c:v ffv1 -pix_fmt gbrp16le", false, 1},
        {"uyvy.mov", "-c:v rawvideo -pix_fmt uyvy422"},
        {"clip.gif", "-vf format=rgb24,split[a][b];[a]palettegen[p];[b][p]paletteuse", false, 0},
        {"hap.mov", "-c:v hap", false, 6},
        {"hap.avi", "-c:v hap -compressor none", false, 6},
        {"hapa.mov", "-c:v hap -format hap_alpha -chunks 4", true, 6},
        {"hapq.mov", "-c:v hap -format hap_q -chunks 2", false, 6},
        {"f%d.png", "", true, 0},
        {"f%03d.tiff", "", true, 0},
        {"f%d.jpg", "-q:v 1"}};
    std::string arguments = chart();
    for (const Kind& kind : kinds) {
        arguments += fmt::format("{} {} ", kind.options, kind.file);
    }
    ffmpeg(arguments);
    for (const Kind& kind : kinds) {
        SCOPED_TRACE(kind.file);
        load_file(kind.file);
        expect_chart(kind.alpha, kind.tolerance);
    }
    ffmpeg(chart() + "-c:v dxv dxv.mov", true); // Debian's is too old to encode it.
    load_file("dxv.mov");
    expect_chart(false, 6);
}

TEST_F(Pictures, RangeMatrixAndTransferAreThoseOfTheFile) {
    struct Case {
        std::array<int, 3> yuv; ///< In 8 bits, and stored in 10.
        const char* tags;
        Rgba expected;
    };
    const std::vector<Case> cases{{{16, 128, 128}, "-color_range tv", {0, 0, 0, 255}},
                                  {{235, 128, 128}, "-color_range tv", {255, 255, 255, 255}},
                                  {{126, 128, 128}, "", {128, 128, 128, 255}},
                                  {{16, 128, 128}, "-color_range pc", {16, 16, 16, 255}},
                                  {{100, 100, 180}, "-colorspace smpte170m", {181, 66, 41, 255}},
                                  {{100, 100, 180}, "-colorspace bt709", {191, 76, 39, 255}},
                                  {{100, 100, 180}, "-colorspace bt2020nc", {185, 69, 38, 255}},
                                  {{100, 100, 180}, "-colorspace bt2020nc -color_primaries bt2020", {227, 21, 19, 255}},
                                  {{126, 128, 128}, "-color_trc linear", {188, 188, 188, 255}},
                                  {{126, 128, 128}, "-color_trc smpte2084", {181, 181, 181, 255}}, // 94.3 of 203 cd/m².
                                  {{126, 128, 128}, "-color_trc arib-std-b67", {138, 138, 138, 255}}}; // 51.3.
    std::string bytes;
    std::string outputs;
    for (int index = 0; const Case& each : cases) {
        for (const int code : each.yuv) {
            for (std::uint32_t at = 0; at < size.area(); ++at) {
                append(bytes, static_cast<std::uint16_t>(code * 4));
            }
        }
        outputs += fmt::format("-vf select=eq(n\\,{0}) -frames:v 1 -c:v ffv1 {1} {0}.mkv ", index++, each.tags);
    }
    folder.write("codes.yuv", bytes);
    ffmpeg("-f rawvideo -pix_fmt yuv444p10le -s 32x32 -i codes.yuv " + outputs);
    for (int index = 0; const Case& each : cases) {
        load_file(fmt::format("{}.mkv", index++));
        EXPECT_THAT(pixel(next(), 9, 9), near(each.expected, index <= 2 ? 0 : 1)) << each.tags;
    }
    folder.write("ends.yuv", std::string(512, 16) + std::string(512, '\xeb') + std::string(512, '\x80'));
    ffmpeg("-f rawvideo -pix_fmt yuv420p -s 32x32 -i ends.yuv -c:v libx264 -qp 0 ends.mp4");
    load_file("ends.mp4");
    const io::Picture picture = next();
    EXPECT_EQ(pixel(picture, 31, 15), (Rgba{0, 0, 0, 255}));
    EXPECT_EQ(pixel(picture, 0, 16), (Rgba{255, 255, 255, 255}));
}

TEST_F(Pictures, TurnsAspectsAndOddSizes) {
    ffmpeg(chart({31, 27}) + "-c:v ffv1 -pix_fmt yuv444p full.mkv");
    ffmpeg("-i full.mkv "
           "-c:v libvpx-vp9 -lossless 1 -pix_fmt yuv420p odd.webm -c:v ffv1 -pix_fmt yuv420p odd.mkv");
    for (const char* file : {"odd.webm", "odd.mkv"}) {
        load_file(file);
        expect_chart(false, 3);
    }
    ffmpeg(chart() + "-qp 0 -pix_fmt yuv420p plain.mp4 -vf setsar=2 -qp 0 -pix_fmt yuv420p wide.mp4");
    ffmpeg("-i plain.mp4 -c copy -metadata:s:v rotate=90 90.mp4 -c copy -metadata:s:v rotate=180 180.mp4 "
           "-c copy -metadata:s:v rotate=270 270.mp4 ");
    ffmpeg("-i wide.mp4 -c copy -metadata:s:v rotate=90 tall.mp4");
    // What ffmpeg itself shows in the top left corner of the first.
    EXPECT_GT(static_cast<std::uint8_t>(ffmpeg("-i 90.mp4 -frames:v 1 -f rawvideo -pix_fmt rgb24 -")[1]), 190);
    for (const auto& [file, order] :
         {std::pair("90.mp4", std::array{1, 3, 0, 2}), {"180.mp4", {3, 2, 1, 0}}, {"270.mp4", {2, 0, 3, 1}}}) {
        load_file(file);
        expect_chart(false, 3, order);
    }
    load_file("wide.mp4");
    EXPECT_TRUE(fills(1, 10) && !fills(16, 6));
    load_file("tall.mp4");
    EXPECT_TRUE(fills(10, 1) && !fills(6, 16));
}

TEST_F(Pictures, HapThatFfmpegCannotWrite) {
    const auto blocks = [](auto... words) {
        std::string bytes;
        for (int block = 0; block < 8 * 8; ++block) {
            (append(bytes, std::uint64_t{words}), ...);
        }
        return bytes;
    };
    const std::string matte = hap_section(0xa1, blocks(0x8080ULL));
    const std::string grey = blocks(0x6464ULL, 0x841f'841fULL);
    // BC7 in mode 6, whose ends are seven bits a channel and one shared. BC6H in mode 11, with ten bits a channel.
    const auto twice = [](std::uint64_t value, int bits, int at) { return ((value << bits) | value) << at; };
    const std::string bc7 =
        blocks(0x40 | twice(100, 7, 7) | twice(50, 7, 21) | twice(25, 7, 35) | twice(64, 7, 49), 0ULL);
    const std::string bc6h = blocks(3 | twice(462, 10, 5), 0ULL); // 0.5 in red and green.
    std::string tables;
    append(tables, std::array<std::uint32_t, 2>{512, 512});
    std::string offsets;
    append(offsets, std::array<std::uint32_t, 2>{512, 0});
    const std::string instructions =
        hap_section(1, hap_section(4, offsets) + hap_section(2, "\x0a\x0a") + hap_section(3, tables));
    struct Kind {
        const char* tag;
        std::string frame;
        Rgba expected;
    };
    for (const Kind& kind :
         std::vector<Kind>{{"HapM", hap_section(0x0d, hap_section(0xaf, grey) + matte), {100, 100, 100, 128}},
                           {"HapA", matte, {255, 255, 255, 128}},
                           {"Hap7", hap_section(0xac, bc7), {200, 100, 50, 128}},
                           {"HapH", hap_section(0xa2, bc6h), {188, 188, 0, 255}},
                           {"HapY", hap_section(0xcf, instructions + grey), {100, 100, 100, 255}}}) {
        const std::string file = fmt::format("{}.mov", kind.tag);
        cli::bench::write_hap_movie(folder / file, kind.tag, {30, 29}, 2, [&](auto) { return kind.frame; });
        load_file(file);
        EXPECT_THAT(pixel(next(), 31, 31), near(kind.expected, 1)) << file << errors();
    }
}

TEST_F(Pictures, NotchLcIsYuv) {
    // 16 by 16 flat pixels, uncompressed: the header, the places of the parts, then chroma and luma.
    std::vector<std::uint32_t> words{0x4e4c4331, 168, 168, 2, 16, 16, 18, 22, 38, 19, 16, 0, 0, 168};
    words.resize(22);
    words[20] = 0xbb66'bb66;
    words.resize(38, 1606 * 0x1001);
    words.resize(42);
    cli::bench::write_hap_movie(folder / "a.mov", "nclc", {16, 16}, 1, [&](auto) {
        return std::string(reinterpret_cast<const char*>(words.data()), words.size() * sizeof words[0]);
    });
    load_file("a.mov");
    EXPECT_THAT(pixel(next(), 9, 9), near({194, 77, 53, 255}, 1)) << errors();
}

TEST_F(Pictures, DoWithoutOptionalFeatures) {
    ffmpeg(chart() + "-c:v hap hap.mov -qp 0 -pix_fmt yuv420p plain.mp4");
    start(show_of(R"("file": "plain.mp4")"), {"GHOSTLIGHT_GPU_OFF=host_import,compressed_images"});
    expect_chart(false, 3);
    load_file("hap.mov");
    step();
    EXPECT_THAT(errors(), HasSubstr("cannot read compressed images"));
}

TEST_F(Pictures, StillsOfOtherKinds) {
    ffmpeg(
        chart() +
        "-frames:v 1 -lossless 1 a.webp -frames:v 1 a.tiff -frames:v 1 -pix_fmt rgba64le deep.tiff -frames:v 1 a.tga");
    for (const char* file : {"a.webp", "a.tiff", "deep.tiff", "a.tga"}) {
        SCOPED_TRACE(file);
        load(fmt::format(R"("file": "{}")", file), "image.file");
        expect_chart(true, 1);
    }
    std::string light;
    for (const float value : {0.5F, 0.125F, 2.0F}) { // Green, blue and red.
        for (std::uint32_t at = 0; at < size.area(); ++at) {
            append(light, value);
        }
    }
    folder.write("light.raw", light);
    ffmpeg("-f rawvideo -pix_fmt gbrpf32le -s 32x32 -i light.raw -format half half1.exr -format float float1.exr");
    host->patch(
        R"([{"op": "add", "path": "/nodes/dim", "value": {"type": "image.tint", "inputs": {"image": {"from": "clip"}, "opacity": 0.25}}}])");
    for (const auto& [file, type] : {std::pair("half1.exr", "image.file"),
                                     {"float1.exr", "image.file"},
                                     {"half%d.exr", "video.file"},
                                     {"float%d.exr", "video.file"}}) {
        load(fmt::format(R"("file": "{}")", file), type);
        step();
        EXPECT_THAT(pixel(host->screenshot({{"node", "dim"}}), 5, 5), near({188, 99, 49, 255}, 1)) << file << errors();
    }
    folder.write("bad.webp", "RIFF\x20\1\1\1WEBPVP8 nothing follows");
    load(R"("file": "bad.webp")", "image.file");
    step();
    EXPECT_THAT(errors(), HasSubstr("bad.webp: it is damaged"));
}

} // namespace
} // namespace ghost::test
