// The FFmpeg that Ghostlight ships cannot encode HAP.
#include "cli/bench/hap_movie.hpp"

#include "base/archive.hpp"

#include <array>
#include <bit>
#include <fstream>
#include <random>

namespace ghost::cli::bench {
namespace {

/// Big-endian, as QuickTime's numbers are.
std::string words(std::initializer_list<std::uint32_t> values) {
    std::string bytes;
    for (const std::uint32_t value : values) {
        append(bytes, std::byteswap(value));
    }
    return bytes;
}

std::string atom(std::string_view name, const std::string& content) {
    return words({static_cast<std::uint32_t>(content.size() + 8)}).append(name) + content;
}

} // namespace

std::string hap_section(std::uint8_t type, std::string_view content) {
    std::string bytes;
    append(bytes, std::array{std::uint32_t{type} << 24, static_cast<std::uint32_t>(content.size())});
    return bytes.append(content);
}

void write_hap_movie(const std::filesystem::path& file, std::string_view tag, Size size, std::uint32_t frames,
                     const std::function<std::string(std::uint32_t)>& frame_at) {
    constexpr std::uint32_t fps = 60;
    constexpr std::uint32_t one = 1 << 16;
    std::ofstream out(file, std::ios::binary);
    out << atom("ftyp", "qt  " + words({0}));
    std::string sizes;
    std::string offsets;
    for (std::uint32_t index = 0; index < frames; ++index) {
        const std::string frame = frame_at(index);
        const auto offset = static_cast<std::uint64_t>(out.tellp()) + 8;
        sizes += words({static_cast<std::uint32_t>(frame.size())});
        offsets += words({static_cast<std::uint32_t>(offset >> 32), static_cast<std::uint32_t>(offset)});
        out << atom("mdat", frame);
    }
    const std::string unturned = words({one, 0, 0, 0, one, 0, 0, 0, 1 << 30});
    const std::string codec =
        atom(tag, words({0, 1, 0, 0, 0, 0, (size.width * one) + size.height, 72 * one, 72 * one, 0, one}) +
                      std::string(30, 0) + words({(24 * one) + 0xffff}));
    const std::string table = atom("stsd", words({0, 1}) + codec) + atom("stts", words({0, 1, frames, 1})) +
                              atom("stsc", words({0, 1, 1, 1, 1})) + atom("stsz", words({0, 0, frames}) + sizes) +
                              atom("co64", words({0, frames}) + offsets);
    const std::string media = atom("mdhd", words({0, 0, 0, fps, frames, 0})) +
                              atom("hdlr", words({0}) + "mhlrvide" + words({0, 0, 0, 0})) +
                              atom("minf", atom("stbl", table));
    const std::string track = atom("tkhd", words({3, 0, 0, 1, 0, frames, 0, 0, 0, 0}) + unturned +
                                               words({size.width * one, size.height * one})) +
                              atom("mdia", media);
    out << atom("moov", atom("mvhd", words({0, 0, 0, fps, frames, one, 1 << 24, 0, 0}) + unturned +
                                         words({0, 0, 0, 0, 0, 0, 2})) +
                            atom("trak", track));
    if (!out.flush()) {
        fail("cannot write {}", file.string());
    }
}

std::string noisy_hap_frame(Size size, std::uint32_t seed, std::uint8_t mark) {
    constexpr std::uint64_t block = 16;
    const std::uint64_t blocks = Size{(size.width + 3) / 4, (size.height + 3) / 4}.area();
    std::string bytes;
    std::uint64_t length = blocks * block;
    for (; length >= 0x80; length >>= 7) {
        bytes += static_cast<char>(length | 0x80);
    }
    bytes += static_cast<char>(length);
    // Snappy's elements are a literal, or a copy of what came before. Both are one block long, as is usual in HAP.
    constexpr char literal = (block - 1) << 2;
    constexpr char copy = literal | 2;
    constexpr std::uint64_t no_chroma = 0x841f'841f; // Both ends of the block's line of colours.
    bytes += literal;
    append(bytes, std::array<std::uint64_t, 2>{std::uint64_t{mark} * 0x101, no_chroma});
    std::mt19937_64 random(seed);
    for (std::uint64_t done = 1; done < blocks; ++done) {
        const std::uint64_t bits = random();
        bytes += bits % 8 < 3 ? copy : literal;
        if (bits % 8 < 3) {
            append(bytes,
                   static_cast<std::uint16_t>(block * (1 + ((bits >> 8) % std::min<std::uint64_t>(done, 4000)))));
        } else {
            append(bytes, std::array{bits, std::rotl(bits, 21)});
        }
    }
    return hap_section(0xbf, bytes);
}

} // namespace ghost::cli::bench
