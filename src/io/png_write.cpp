#include "base/error.hpp"
#include "io/png.hpp"
#include "io/png_chunks.hpp"

#include <libdeflate.h>

#include <cstring>
#include <utility>
#include <vector>

namespace ghost::io {
namespace {

using Bytes = std::uint8_t __attribute__((vector_size(16)));

/// Writes each pixel's difference from the one above, and may write 4 bytes past the row.
void filter_row(const std::byte* row, const std::byte* above, std::size_t width, bool alpha, std::uint8_t* out) {
    const auto filter = [&](std::size_t x, auto bytes) {
        Bytes here{};
        Bytes before{};
        std::memcpy(&here, row + (x * 4), bytes);
        std::memcpy(&before, above + (x * 4), bytes);
        const Bytes rgba = here - before;
        const Bytes rgb = __builtin_shufflevector(rgba, rgba, 0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 0, 0, 0, 0);
        const Bytes kept = alpha ? rgba : rgb;
        std::memcpy(out + (x * (alpha ? 4 : 3)), &kept, bytes);
    };
    std::size_t x = 0;
    for (; x + 4 <= width; x += 4) {
        filter(x, std::integral_constant<std::size_t, 16>());
    }
    for (; x < width; ++x) {
        filter(x, std::integral_constant<std::size_t, 4>());
    }
}

} // namespace

std::string encode_png(std::span<const std::byte> rgba8, Size size, bool alpha) {
    if (size.area() == 0 || rgba8.size() != size.area() * 4) {
        fail("{} bytes are not a picture of {}x{}", rgba8.size(), size.width, size.height);
    }
    // Kept from frame to frame, because fresh memory would cost more than the filter does.
    thread_local std::vector<std::uint8_t> filtered;
    thread_local std::string compressed;
    thread_local const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> deflater(
        libdeflate_alloc_compressor(1), libdeflate_free_compressor);
    if (!deflater) {
        throw std::bad_alloc();
    }

    const std::size_t stride = std::size_t{size.width} * 4;
    const std::size_t row_bytes = 1 + (std::size_t{size.width} * (alpha ? 4 : 3));
    const std::size_t filtered_bytes = row_bytes * size.height;
    const std::vector<std::byte> black(stride);
    filtered.resize(filtered_bytes + 4);
    for (std::size_t y = 0; y < size.height; ++y) {
        const std::byte* row = rgba8.data() + (y * stride);
        filtered[y * row_bytes] = std::to_underlying(png::Filter::up);
        filter_row(row, y == 0 ? black.data() : row - stride, size.width, alpha, &filtered[(y * row_bytes) + 1]);
    }
    const std::size_t bound = libdeflate_zlib_compress_bound(deflater.get(), filtered_bytes);
    compressed.resize_and_overwrite(bound, [&](char* out, std::size_t) {
        return libdeflate_zlib_compress(deflater.get(), filtered.data(), filtered_bytes, out, bound);
    });

    std::string header;
    png::append_number(header, size.width);
    png::append_number(header, size.height);
    header += {8, static_cast<char>(alpha ? png::Color::rgba : png::Color::rgb), 0, 0, 0};
    std::string file(png::signature);
    file.reserve(compressed.size() + 128);
    png::append_chunk(file, "IHDR", header);
    png::append_chunk(file, "sRGB", std::string(1, '\0')); // Perceptual rendering intent.
    png::append_chunk(file, "IDAT", compressed);
    png::append_chunk(file, "IEND", "");
    return file;
}

} // namespace ghost::io
