#include "base/error.hpp"
#include "io/png.hpp"
#include "io/png_chunks.hpp"

#include <gmock/gmock.h>
#include <png.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <random>

namespace ghost::io {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;
using Samples = std::vector<png_byte>;

struct Form {
    int color;
    int depth;
    bool interlaced = false;
    bool keyed = false; ///< With a tRNS chunk.
    int filters = PNG_ALL_FILTERS;
};

/// Bytes from a small set half of the time, so that colour keys match and Paeth meets ties.
Samples random_bytes(std::size_t count, std::mt19937& random) {
    const bool few = random() % 2 == 0;
    Samples bytes(count);
    std::ranges::generate(bytes, [&] { return static_cast<png_byte>(few ? random() % 2 : random()); });
    return bytes;
}

std::string write_with_libpng(Form form, Size size, std::mt19937& random) {
    std::string file;
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(
        png, &file,
        [](png_structp self, png_bytep bytes, std::size_t count) {
            static_cast<std::string*>(png_get_io_ptr(self))->append(bytes, bytes + count);
        },
        [](png_structp) {});
    png_set_compression_buffer_size(png, 64); // Many IDAT chunks.
    png_set_filter(png, 0, form.filters);
    png_set_IHDR(png, info, size.width, size.height, form.depth, form.color, form.interlaced ? 1 : 0, 0, 0);
    const Samples palette = random_bytes(1024, random);
    const int entries = 1 << std::min(form.depth, 8);
    if (form.color == PNG_COLOR_TYPE_PALETTE) {
        png_set_PLTE(png, info, reinterpret_cast<const png_color*>(palette.data()), entries);
    }
    if (form.keyed) {
        const png_color_16 key{.red = 1, .green = 0, .blue = 1, .gray = 1};
        png_set_tRNS(png, info, &palette[768], form.color == PNG_COLOR_TYPE_PALETTE ? entries - 1 : 0, &key);
    }
    png_write_info(png, info);
    const std::size_t stride = png_get_rowbytes(png, info);
    const Samples samples = random_bytes(stride * size.height, random);
    for (int pass = png_set_interlace_handling(png); pass > 0; --pass) {
        for (std::size_t y = 0; y < size.height; ++y) {
            png_write_row(png, &samples[y * stride]);
        }
    }
    png_write_end(png, info);
    png_destroy_write_struct(&png, &info);
    return file;
}

Samples read_with_libpng(std::string_view file) {
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
    png_infop info = png_create_info_struct(png);
    png_set_read_fn(png, &file, [](png_structp self, png_bytep bytes, std::size_t count) {
        auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(self));
        rest.remove_prefix(rest.copy(reinterpret_cast<char*>(bytes), count));
    });
    png_read_info(png, info);
    png_set_expand(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xffff, PNG_FILLER_AFTER);
    png_set_swap(png);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    const std::size_t stride = png_get_rowbytes(png, info);
    Samples rgba(stride * png_get_image_height(png, info));
    for (int pass = 0; pass < passes; ++pass) {
        for (std::size_t at = 0; at < rgba.size(); at += stride) {
            png_read_row(png, &rgba[at], nullptr);
        }
    }
    png_read_end(png, nullptr);
    png_destroy_read_struct(&png, &info, nullptr);
    return rgba;
}

Samples samples_of(const Picture& picture) {
    Samples samples(picture.bytes().size());
    std::memcpy(samples.data(), picture.bytes().data(), samples.size());
    return samples;
}

std::mt19937 seeded() { return std::mt19937(7); } // NOLINT(bugprone-random-generator-seed): tests repeat

Size random_size(std::mt19937& random) {
    return {static_cast<std::uint32_t>(1 + (random() % 21)), static_cast<std::uint32_t>(1 + (random() % 21))};
}

/// A file with sound checksums around any header and pixels.
std::string assemble(Size size, std::string_view rest_of_header, std::string_view compressed) {
    std::string header;
    png::append_number(header, size.width);
    png::append_number(header, size.height);
    std::string file(png::signature);
    png::append_chunk(file, "IHDR", header.append(rest_of_header).append(3, '\0'));
    png::append_chunk(file, "IDAT", compressed);
    png::append_chunk(file, "IEND", "");
    return file;
}

void expect_refusal(const std::string& file, const std::string& reason) {
    EXPECT_THAT([&] { decode_png(file, "a.png"); },
                ThrowsMessage<Error>(testing::AllOf(testing::StartsWith("a.png: "), HasSubstr(reason))));
}

TEST(Png, DecodesEveryFormAsLibpngDoes) {
    std::mt19937 random = seeded();
    const std::vector<Form> forms{{0, 1}, {0, 2}, {0, 4}, {0, 8}, {0, 16}, {2, 8}, {2, 16}, {3, 1},
                                  {3, 2}, {3, 4}, {3, 8}, {4, 8}, {4, 16}, {6, 8}, {6, 16}};
    for (Form form : forms) {
        for (int round = 0; round < 96; ++round) {
            form.interlaced = round % 2 == 1;
            form.keyed = round % 4 >= 2 && form.color < 4;
            form.filters = round / 4 % 6 == 5 ? PNG_ALL_FILTERS : PNG_FILTER_NONE << (round / 4 % 6);
            const Size size = random_size(random);
            const std::string file = write_with_libpng(form, size, random);
            const Picture picture = decode_png(file, "a.png");
            ASSERT_EQ(picture.size, size);
            ASSERT_EQ(samples_of(picture), read_with_libpng(file))
                << "colour type " << form.color << ", depth " << form.depth << ", round " << round;
        }
    }
}

TEST(Png, EncodesWhatLibpngReadsBack) {
    std::mt19937 random = seeded();
    for (int round = 0; round < 200; ++round) {
        const Size size = round < 28 ? Size{700, 40} : random_size(random);
        const bool alpha = round % 2 == 0;
        Samples pixels = random_bytes(size.area() * 4, random);
        for (int run = 0; run < round % 7; ++run) { // Stretches of one colour, of every length.
            const std::size_t start = 4 + (random() % pixels.size());
            for (std::size_t at = start, end = std::min(start + (random() % 9000), pixels.size()); at < end; ++at) {
                pixels[at] = pixels[at - 4];
            }
        }
        const std::string file = encode_png(std::as_bytes(std::span(pixels)), size, alpha);
        ASSERT_EQ(file, encode_png(std::as_bytes(std::span(pixels)), size, alpha));
        ASSERT_THAT(file.substr(0, 64), HasSubstr("sRGB"));
        for (std::size_t at = 3; !alpha && at < pixels.size(); at += 4) {
            pixels[at] = 255;
        }
        ASSERT_EQ(read_with_libpng(file), pixels);
    }
}

TEST(Png, StaysSmallWhenFlatAndSoundWhenTheSampledRowsMislead) {
    std::mt19937 random = seeded();
    const Size size{2048, 10};
    Samples pixels(size.area() * 4, 200);
    EXPECT_LT(encode_png(std::as_bytes(std::span(pixels)), size, true).size(), pixels.size() / 100);

    // One row at a time has values each half as common as the last, which calls for the longest codes.
    const std::size_t stride = std::size_t{size.width} * 4;
    for (std::size_t y = 1; y < size.height; ++y) {
        std::ranges::generate(pixels, [&] { return static_cast<png_byte>(random()); });
        for (std::size_t at = y * stride; at < (y + 1) * stride; ++at) {
            pixels[at] = static_cast<png_byte>(pixels[at - stride] + std::countr_zero(at));
        }
        ASSERT_EQ(read_with_libpng(encode_png(std::as_bytes(std::span(pixels)), size, true)), pixels);
    }
}

TEST(Png, RefusesEveryTruncationAndEveryFlippedByte) {
    std::mt19937 random = seeded();
    const std::string file = write_with_libpng({.color = 2, .depth = 8}, {9, 7}, random);
    for (std::size_t at = 1; at < file.size(); ++at) {
        expect_refusal(file.substr(0, at), "cut short");
        std::string damaged = file;
        damaged[at] ^= 0x10;
        expect_refusal(damaged, "PNG");
    }
}

TEST(Png, NamesWhatIsWrong) {
    expect_refusal("", "empty");
    expect_refusal("\xff\xd8\xff\xe0 JFIF", "this is a JPEG");
    expect_refusal("RIFF....WEBPVP8 ", "this is a WebP");
    expect_refusal("\x89PNG\n\x1a\n....", "copied as text");
    expect_refusal("hello", "not a PNG");
    expect_refusal(assemble({16385, 1}, "\x08\x06", ""), "16385x1, over the limit of 16384");
    expect_refusal(assemble({16384, 16384}, "\x10\x06", "tiny"), "too little for 16384x16384");
    expect_refusal(assemble({0, 1}, "\x08\x06", ""), "header");
    expect_refusal(assemble({1, 1}, "\x04\x02", ""), "header");
    expect_refusal(assemble({1, 1}, "\x08\x03", ""), "no palette");
    expect_refusal(assemble({1, 1}, "\x08\x06", "rubbish"), "do not decompress");
}

} // namespace
} // namespace ghost::io
