#include "base/error.hpp"
#include "base/files.hpp"
#include "base/limits.hpp"
#include "io/png.hpp"
#include "io/png_chunks.hpp"

#include <libdeflate.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <vector>

namespace ghost::io {
namespace {

using png::Chunks;
using png::Color;
using png::Filter;

static_assert(std::endian::native == std::endian::little);

/// Rows are read and written in whole vectors, which may reach this far past their end.
constexpr std::size_t overhang = 16;

/// One lane for each byte of the widest pixel.
using Lanes = std::int16_t __attribute__((vector_size(16)));
using Bytes = std::uint8_t __attribute__((vector_size(16)));

template <typename T>
T load(const std::uint8_t* from) {
    T value;
    std::memcpy(&value, from, sizeof value);
    return value;
}

Lanes widen(const std::uint8_t* from) {
    return std::bit_cast<Lanes>(
        __builtin_shufflevector(load<Bytes>(from), Bytes{}, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23));
}

/// Adds `predict(left, above, above_left)` to each pixel. Lanes past the pixel hold rubbish, which the next overwrites.
void undo(const std::uint8_t* filtered, const std::uint8_t* previous, std::span<std::uint8_t> row, std::size_t step,
          auto predict) {
    Lanes left{};
    Lanes above_left{};
    for (std::size_t at = 0; at < row.size(); at += step) {
        const Lanes above = widen(previous + at);
        left = (widen(filtered + at) + predict(left, above, above_left)) & 0xff;
        above_left = above;
        const auto wide = std::bit_cast<Bytes>(left);
        const auto narrow = __builtin_shufflevector(wide, wide, 0, 2, 4, 6, 8, 10, 12, 14);
        std::memcpy(row.data() + at, &narrow, sizeof narrow);
    }
}

Lanes paeth(Lanes left, Lanes above, Lanes above_left) {
    const auto magnitude = [](Lanes value) { return value < 0 ? -value : value; };
    const Lanes left_error = magnitude(above - above_left);
    const Lanes above_error = magnitude(left - above_left);
    const Lanes corner_error = magnitude(left + (above - above_left - above_left));
    const Lanes least_other = above_error < corner_error ? above_error : corner_error;
    return left_error > least_other ? (above_error > corner_error ? above_left : above) : left;
}

/// False if there is no such filter.
bool unfilter(Filter filter, const std::uint8_t* filtered, const std::uint8_t* previous, std::span<std::uint8_t> row,
              std::size_t step) {
    switch (filter) {
    case Filter::none:
        std::memcpy(row.data(), filtered, row.size());
        return true;
    case Filter::sub:
        undo(filtered, previous, row, step, [](Lanes left, Lanes, Lanes) { return left; });
        return true;
    case Filter::up:
        std::transform(filtered, filtered + row.size(), previous, row.data(), std::plus());
        return true;
    case Filter::average:
        undo(filtered, previous, row, step, [](Lanes left, Lanes above, Lanes) { return (left + above) >> 1; });
        return true;
    case Filter::paeth:
        undo(filtered, previous, row, step, [](Lanes a, Lanes b, Lanes c) { return paeth(a, b, c); });
        return true;
    }
    return false;
}

/// Turns rows of the file's samples into RGBA.
class Expander {
public:
    explicit Expander(const Chunks& chunks) : color_(chunks.color), depth_(chunks.depth), channels_(chunks.channels()) {
        const auto* palette = reinterpret_cast<const std::uint8_t*>(chunks.palette.data());
        const auto* alphas = reinterpret_cast<const std::uint8_t*>(chunks.transparency.data());
        const std::uint32_t white = (1U << depth_) - 1;
        if ((color_ == Color::grey || color_ == Color::rgb) &&
            chunks.transparency.size() == 2 * std::size_t{channels_}) {
            key_ = 0;
            for (std::size_t channel = 0; channel < 3; ++channel) {
                const std::uint32_t sample = std::byteswap(load<std::uint16_t>(alphas + (channel % channels_ * 2)));
                key_ |= std::uint64_t{sample & white} << (channel * std::max(depth_, 8U));
            }
        }
        for (std::size_t index = 0; index <= std::min(white, 255U); ++index) {
            if (color_ == Color::grey) {
                const auto grey = static_cast<std::uint8_t>(index * 255 / white);
                table_[index] = {grey, grey, grey, static_cast<std::uint8_t>(index * 0x010101 == key_ ? 0 : 255)};
                continue;
            }
            if ((index * 3) + 3 <= chunks.palette.size()) {
                std::memcpy(table_[index].data(), palette + (index * 3), 3);
            }
            table_[index][3] = index < chunks.transparency.size() ? alphas[index] : 255;
        }
    }

    /// Writes `count` pixels, `step` bytes apart.
    void expand(const std::uint8_t* row, std::size_t count, std::byte* out, std::size_t step) const {
        const auto fill = [=](auto pixel_at) {
            for (std::size_t x = 0; x < count; ++x) {
                const auto pixel = pixel_at(x);
                std::memcpy(out + (x * step), &pixel, sizeof pixel);
            }
        };
        if (depth_ == 16) {
            fill([&](std::size_t x) { return deep_pixel(row + (x * channels_ * 2)); });
        } else if (color_ == Color::rgba) {
            fill([=](std::size_t x) { return load<std::uint32_t>(row + (x * 4)); });
        } else if (color_ == Color::rgb) {
            fill([=, key = static_cast<std::uint32_t>(key_)](std::size_t x) {
                const std::uint32_t rgb = load<std::uint32_t>(row + (x * 3)) & 0xffffff;
                return rgb == key ? rgb : rgb | 0xff000000;
            });
        } else if (color_ == Color::grey_alpha) {
            fill([=](std::size_t x) { return std::array{row[x * 2], row[x * 2], row[x * 2], row[(x * 2) + 1]}; });
        } else {
            fill([=, this, depth = depth_](std::size_t x) {
                const std::size_t bit = x * depth;
                return table_[(row[bit / 8] >> (8 - depth - (bit % 8))) & ((1U << depth) - 1)];
            });
        }
    }

private:
    std::uint64_t deep_pixel(const std::uint8_t* samples) const {
        const auto sample = [&](std::size_t channel) -> std::uint64_t {
            return std::byteswap(load<std::uint16_t>(samples + (channel * 2)));
        };
        const std::uint64_t rgb =
            channels_ < 3 ? sample(0) * 0x100010001 : sample(0) | sample(1) << 16 | sample(2) << 32;
        const std::uint64_t alpha = channels_ % 2 == 0 ? sample(channels_ - 1) : (rgb == key_ ? 0 : 0xffff);
        return rgb | alpha << 48;
    }

    Color color_;
    unsigned depth_;
    unsigned channels_;
    std::uint64_t key_ = UINT64_MAX; ///< The RGB that is transparent.
    std::array<std::array<std::uint8_t, 4>, 256> table_{};
};

/// The pixels that one pass over the picture holds.
struct Pass {
    std::uint32_t left, top, across, down;

    Size size(Size whole) const {
        const std::uint32_t width = (whole.width + across - 1 - left) / across;
        return {width, width == 0 ? 0 : (whole.height + down - 1 - top) / down};
    }
};

std::span<const Pass> passes_of(const Chunks& chunks) {
    static constexpr std::array whole{Pass{0, 0, 1, 1}};
    static constexpr std::array adam7{Pass{0, 0, 8, 8}, Pass{4, 0, 8, 8}, Pass{0, 4, 4, 8}, Pass{2, 0, 4, 4},
                                      Pass{0, 2, 2, 4}, Pass{1, 0, 2, 2}, Pass{0, 1, 1, 2}};
    return chunks.interlaced ? std::span<const Pass>(adam7) : whole;
}

auto allocate(std::size_t bytes) {
    return std::make_unique_for_overwrite<std::byte[]>(bytes); // NOLINT(modernize-avoid-c-arrays)
}

/// False unless the stream is sound and holds at least `needed` bytes.
bool inflate(std::string_view stream, std::span<std::byte> room, std::size_t needed) {
    const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (!inflater) {
        throw std::bad_alloc();
    }
    std::size_t got = 0;
    return libdeflate_zlib_decompress(inflater.get(), stream.data(), stream.size(), room.data(), room.size(), &got) ==
               LIBDEFLATE_SUCCESS &&
           got >= needed;
}

} // namespace

Picture decode_png(std::string file, std::string_view name) {
    const Chunks chunks = png::read_chunks(file, name);
    std::size_t filtered_bytes = 0;
    for (const Pass& pass : passes_of(chunks)) {
        const Size size = pass.size(chunks.size);
        filtered_bytes += size.height * (1 + chunks.row_bytes(size.width));
    }
    constexpr std::size_t best_deflate_ratio = 1032;
    if (filtered_bytes / best_deflate_ratio > chunks.compressed.size()) {
        fail("{}: the PNG is damaged: it holds too little for {}x{} pixels", name, chunks.size.width,
             chunks.size.height);
    }

    // Fresh memory costs as much as decoding does. So rows are inflated into the end of the picture's own, where the
    // finished rows never catch up with them, unless interlacing scatters those.
    Picture picture{chunks.size, std::max(chunks.depth, 8U)};
    const std::size_t pixel_bytes = picture.depth / 2;
    const std::size_t picture_bytes = chunks.size.area() * pixel_bytes;
    const std::size_t room = filtered_bytes + (std::size_t{1} << 18); // Some writers add a row too many.
    const std::size_t lead = picture_bytes - std::min(picture_bytes, filtered_bytes);
    picture.memory = allocate(chunks.interlaced ? picture_bytes : lead + room);
    const auto apart = allocate(chunks.interlaced ? room : 0);
    std::byte* inflated = chunks.interlaced ? apart.get() : picture.memory.get() + lead;
    if (!inflate(chunks.compressed, {inflated, room - overhang}, filtered_bytes)) {
        fail("{}: the PNG is damaged: its pixels do not decompress", name);
    }

    const Expander expander(chunks);
    const auto* next = reinterpret_cast<const std::uint8_t*>(inflated);
    for (const Pass& pass : passes_of(chunks)) {
        const Size size = pass.size(chunks.size);
        const std::size_t row_bytes = chunks.row_bytes(size.width);
        std::vector<std::uint8_t> row(row_bytes + overhang);
        std::vector<std::uint8_t> previous(row.size());
        for (std::size_t y = 0; y < size.height; ++y, next += 1 + row_bytes) {
            if (!unfilter(Filter{*next}, next + 1, previous.data(), {row.data(), row_bytes}, chunks.row_bytes(1))) {
                fail("{}: the PNG is damaged: a row has an unknown filter", name);
            }
            const std::size_t first = ((pass.top + (y * pass.down)) * chunks.size.width) + pass.left;
            expander.expand(row.data(), size.width, picture.memory.get() + (first * pixel_bytes),
                            pass.across * pixel_bytes);
            row.swap(previous);
        }
    }
    return picture;
}

Picture read_png(const std::filesystem::path& file) {
    return decode_png(read_file(file, limits::picture_file_bytes), file.string());
}

} // namespace ghost::io
