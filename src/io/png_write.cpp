#include "base/error.hpp"
#include "io/png.hpp"
#include "io/png_chunks.hpp"
#include "io/row_deflate.hpp"

#include <libdeflate.h>

#include <algorithm>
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

/// The zlib stream of the filtered rows. It is good until this thread's next call.
std::string_view compress(std::span<const std::byte> rgba8, Size size, bool alpha) {
    const std::size_t stride = std::size_t{size.width} * 4;
    const std::size_t pixel_bytes = alpha ? 4 : 3;
    const std::size_t row_bytes = 1 + (size.width * pixel_bytes);
    const std::vector<std::byte> black(stride);
    std::vector<std::uint8_t> buffer(row_bytes + 4, std::to_underlying(png::Filter::up));
    const auto filtered = [&](std::size_t y) {
        const std::byte* row = rgba8.data() + (y * stride);
        filter_row(row, y == 0 ? black.data() : row - stride, size.width, alpha, &buffer[1]);
        return RowDeflate::Row(buffer.data(), row_bytes);
    };

    RowDeflate deflate(pixel_bytes);
    constexpr std::size_t sample_step = 13; // A prime, so as not to fall in step with a pattern.
    for (std::size_t y = size.height / 2 % sample_step; y < size.height; y += sample_step) {
        deflate.sample(filtered(y));
    }
    thread_local std::string stream; // Kept, because fresh memory would cost as much as compressing does.
    std::uint32_t checksum = 1;
    stream.resize_and_overwrite(2 + RowDeflate::bound(row_bytes * size.height), [&](char* out, std::size_t) {
        deflate.begin(std::ranges::copy(std::string_view("\x78\x01"), out).out);
        for (std::size_t y = 0; y < size.height; ++y) {
            const RowDeflate::Row row = filtered(y);
            checksum = libdeflate_adler32(checksum, row.data(), row.size());
            deflate.write(row);
        }
        return deflate.end() - out;
    });
    png::append_number(stream, checksum);
    return stream;
}

} // namespace

std::string encode_png(std::span<const std::byte> rgba8, Size size, bool alpha) {
    if (size.area() == 0 || rgba8.size() != size.area() * 4) {
        fail("{} bytes are not a picture of {}x{}", rgba8.size(), size.width, size.height);
    }
    const std::string_view compressed = compress(rgba8, size, alpha);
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
