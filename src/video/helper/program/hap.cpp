// The format is in documentation/HapVideoDRAFT.md of Vidvox's HAP repository.
#include "video/helper/program/hap.hpp"

#include "base/limits.hpp"
#include "video/helper/program/look.hpp"

#include <snappy-c.h>

#include <cstring>
#include <ranges>

namespace ghost::video {
namespace {

using Bytes = std::string_view;

// A texture's section has its compressor in the high half of its type, and its format in the low half.
enum Compressor : std::uint8_t { plain = 0xa, snappy = 0xb, chunked = 0xc };
enum Texels : std::uint8_t { alpha = 1, hdr = 2, signed_hdr = 3, rgb = 0xb, bc7 = 0xc, rgba = 0xe, ycocg = 0xf };
enum Part : std::uint8_t { instructions = 1, compressors = 2, sizes = 3, offsets = 4, several = 0xd };

struct Section {
    std::uint8_t type;
    Bytes content;
};

void require(bool sound) {
    if (!sound) {
        fail("it is damaged");
    }
}

std::uint32_t word(Bytes bytes, std::size_t index) {
    std::uint32_t value = 0;
    require(bytes.size() >= (index + 1) * sizeof value);
    std::memcpy(&value, &bytes[index * sizeof value], sizeof value);
    return value;
}

Section take_section(Bytes& bytes) {
    const std::uint32_t head = word(bytes, 0);
    const bool wide = (head & 0xffffff) == 0;
    const std::size_t size = wide ? word(bytes, 1) : head & 0xffffff;
    bytes.remove_prefix(wide ? 8 : 4);
    require(size <= bytes.size());
    const Section section{static_cast<std::uint8_t>(head >> 24), bytes.substr(0, size)};
    bytes.remove_prefix(size);
    return section;
}

/// Fills the start of `room`, and takes that off it.
void expand(int compressor, Bytes bytes, std::span<std::byte>& room) {
    std::size_t size = compressor == snappy ? room.size() : bytes.size();
    if (compressor == snappy) {
        require(snappy_uncompress(bytes.data(), bytes.size(), reinterpret_cast<char*>(room.data()), &size) ==
                SNAPPY_OK);
    } else {
        require(compressor == plain && size <= room.size());
        std::memcpy(room.data(), bytes.data(), size);
    }
    room = room.subspan(size);
}

void expand_chunks(Bytes bytes, std::span<std::byte>& room) {
    Section header = take_section(bytes);
    require(header.type == instructions);
    std::array<Bytes, offsets + 1> tables;
    while (!header.content.empty()) {
        if (const Section table = take_section(header.content); table.type < tables.size()) {
            tables[table.type] = table.content;
        }
    }
    for (std::size_t chunk = 0, next = 0; chunk < tables[compressors].size(); ++chunk) {
        const std::size_t start = tables[offsets].empty() ? next : word(tables[offsets], chunk);
        next = start + word(tables[sizes], chunk);
        require(next <= bytes.size());
        expand(tables[compressors][chunk], bytes.substr(start, next - start), room);
    }
}

gpu::Format format_of(int texels) {
    switch (texels) {
    case rgb:
        return gpu::Format::bc1;
    case rgba:
    case ycocg:
        return gpu::Format::bc3;
    case alpha:
        return gpu::Format::bc4;
    case bc7:
        return gpu::Format::bc7;
    case hdr:
        return gpu::Format::bc6h;
    case signed_hdr:
        fail("HAP HDR with signed values cannot be shown; encode it unsigned");
    default:
        fail("it is damaged");
    }
}

Look look_of(int texels, bool has_matte) {
    Look look;
    if (texels == ycocg) {
        look.packing = Look::Packing::ycocg;
        look.rows = {{{1, 1, -1, 0}, {1, 0, 1, 0}, {1, -1, -1, 0}, {0, 0, 0, has_matte ? 1.0F : 0.0F}}};
        look.bias[3] = has_matte ? 0 : 1;
    } else if (texels == alpha) {
        look.rows = {{{}, {}, {}, {1, 0, 0, 0}}};
        look.bias = {1, 1, 1, 0};
    } else if (texels == hdr) {
        look.transfer = Look::Transfer::linear;
    }
    return look;
}

} // namespace

Decoded unpack_hap(const AVPacket& packet, const AVStream& stream, Slots& slots) {
    const Size size{static_cast<std::uint32_t>(stream.codecpar->width),
                    static_cast<std::uint32_t>(stream.codecpar->height)};
    require(size.area() != 0 && std::max(size.width, size.height) <= limits::image_side);
    Bytes bytes(reinterpret_cast<const char*>(packet.data), packet.size);
    std::array<Section, 4> textures{take_section(bytes)}; // By plane.
    if (textures[0].type == several) {
        bytes = textures[0].content;
        textures[0] = take_section(bytes);
        if (!bytes.empty()) {
            textures[3] = take_section(bytes);
            if ((textures[0].type & 0xf) == alpha) {
                std::swap(textures[0], textures[3]);
            }
            require((textures[0].type & 0xf) == ycocg && (textures[3].type & 0xf) == alpha);
        }
    }
    require(textures[0].type != 0);
    Decoded frame{.layout = {.look = look_of(textures[0].type & 0xf, textures[3].type != 0)}};
    orient(frame.layout.look, size, stream, nullptr);
    std::uint64_t total = 0;
    for (auto [plane, texture] : std::views::zip(frame.layout.planes, textures)) {
        if (texture.type != 0) {
            plane = {size, format_of(texture.type & 0xf), (size.width + 3) / 4 * 4, total};
            total += gpu::ImageSpec{size, plane.format}.bytes();
        }
    }
    frame.slot = slots.take(total);
    for (const auto [plane, texture] : std::views::zip(frame.layout.planes, textures)) {
        std::span room = frame.slot->bytes().subspan(plane.offset, gpu::ImageSpec{plane.size, plane.format}.bytes());
        if (texture.type >> 4 == chunked) {
            expand_chunks(texture.content, room);
        } else if (texture.type != 0) {
            expand(texture.type >> 4, texture.content, room);
        }
        require(room.empty());
    }
    return frame;
}

} // namespace ghost::video
