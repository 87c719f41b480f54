#include "base/error.hpp"
#include "io/jpeg.hpp"
#include "io/picture_file.hpp"
#include "support/scratch.hpp"

#include <gmock/gmock.h>
#include <jpeglib.h>

#include <cstdio> // jpeglib.h needs it.
#include <random>

namespace ghost::io {
namespace {

using namespace std::literals;
using testing::HasSubstr;
using testing::ThrowsMessage;

struct Recipe {
    J_COLOR_SPACE space = JCS_RGB;
    bool progressive = false;
    std::string exif;
};

/// 24 by 16, in flat blocks of 8 that count up in reading order: 20, 60, 100 and then 140, 180, 220.
std::string blocks(const Recipe& recipe) {
    jpeg_error_mgr errors{};
    jpeg_compress_struct encoder{.err = jpeg_std_error(&errors)};
    jpeg_create_compress(&encoder);
    unsigned char* bytes = nullptr;
    unsigned long size = 0;
    jpeg_mem_dest(&encoder, &bytes, &size);
    encoder.image_width = 24;
    encoder.image_height = 16;
    encoder.in_color_space = recipe.space;
    encoder.input_components = recipe.space == JCS_GRAYSCALE ? 1 : (recipe.space == JCS_CMYK ? 4 : 3);
    jpeg_set_defaults(&encoder);
    jpeg_set_quality(&encoder, 100, TRUE);
    if (recipe.progressive) {
        jpeg_simple_progression(&encoder);
    }
    jpeg_start_compress(&encoder, TRUE);
    if (!recipe.exif.empty()) {
        jpeg_write_marker(&encoder, JPEG_APP0 + 1, reinterpret_cast<const JOCTET*>(recipe.exif.data()),
                          static_cast<unsigned>(recipe.exif.size()));
    }
    for (int y = 0; y < 16; ++y) {
        std::vector<JSAMPLE> row;
        for (int x = 0; x < 24; ++x) {
            for (int channel = 0; channel < encoder.input_components; ++channel) {
                row.push_back(static_cast<JSAMPLE>(channel == 3 ? 255 : 20 + (40 * ((y / 8 * 3) + (x / 8)))));
            }
        }
        JSAMPROW start = row.data();
        jpeg_write_scanlines(&encoder, &start, 1);
    }
    jpeg_finish_compress(&encoder);
    jpeg_destroy_compress(&encoder);
    std::string file(reinterpret_cast<char*>(bytes), size);
    std::free(bytes);
    return file;
}

/// The number of each block, with a slash after each row of them.
std::string layout(const Picture& picture) {
    std::string text;
    for (std::size_t y = 4; y < picture.size.height; y += 8) {
        for (std::size_t x = 4; x < picture.size.width; x += 8) {
            const auto pixel = picture.bytes().subspan(((y * picture.size.width) + x) * 4);
            EXPECT_EQ(pixel[3], std::byte{255});
            text += static_cast<char>('1' + (std::to_integer<int>(pixel[1]) / 40));
        }
        text += '/';
    }
    return text;
}

TEST(Jpeg, ReadsEveryKind) {
    for (const J_COLOR_SPACE space : {JCS_RGB, JCS_GRAYSCALE, JCS_CMYK}) {
        for (const bool progressive : {false, true}) {
            EXPECT_EQ(layout(decode_jpeg(blocks({space, progressive}), "a.jpg")), "123/456/") << space;
        }
    }
}

TEST(Jpeg, IsTurnedAsItsExifSays) {
    const std::array expected{"123/456/",  "321/654/",  "654/321/",  "456/123/",
                              "14/25/36/", "41/52/63/", "63/52/41/", "36/25/14/"};
    for (char way = 1; way <= 8; ++way) {
        for (const std::string& start :
             {"Exif\0\0II*\0\10\0\0\0\1\0\x12\1\3\0\1\0\0\0"s, "Exif\0\0MM\0*\0\0\0\10\0\1\1\x12\0\3\0\0\0\1\0"s}) {
            EXPECT_EQ(layout(decode_jpeg(blocks({.exif = start + way + "\0\0\0"s}), "a.jpg")), expected[way - 1]);
        }
    }
    EXPECT_EQ(layout(decode_jpeg(blocks({.exif = "Exif\0\0II*\0\xff\xff\xff\xff"s}), "a.jpg")), expected[0]);
}

TEST(Jpeg, IsKnownByItsContent) {
    const test::Scratch folder;
    EXPECT_EQ(layout(read_picture(folder.write("photo.png", blocks({})))), "123/456/");
}

TEST(Jpeg, RefusesAFileThatIsCutShort) {
    const std::string file = blocks({});
    EXPECT_THAT([&] { decode_jpeg(file.substr(0, file.size() - 8), "a.jpg"); },
                ThrowsMessage<Error>(HasSubstr("a.jpg: cannot read the JPEG: Premature end")));
}

TEST(Jpeg, DamageGivesAPictureOrAnError) {
    std::mt19937 random(5); // NOLINT(bugprone-random-generator-seed): the same on every run
    int refused = 0;
    for (int turn = 0; turn < 300; ++turn) {
        std::string file = blocks({.progressive = turn % 2 == 0});
        file[random() % file.size()] = static_cast<char>(random());
        try {
            EXPECT_GT(decode_jpeg(file, "a.jpg").size.area(), 0);
        } catch (const Error&) {
            ++refused;
        }
    }
    EXPECT_GT(refused, 0);
}

} // namespace
} // namespace ghost::io
