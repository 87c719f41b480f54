#include "io/png_chunks.hpp"

#include "base/error.hpp"
#include "base/limits.hpp"

#include <libdeflate.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace ghost::io::png {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t framing = 12; // A chunk's length, type and checksum.

std::uint32_t number_at(std::string_view bytes, std::size_t at) {
    std::uint32_t number = 0;
    for (const char byte : bytes.substr(at, 4)) {
        number = (number << 8) | static_cast<std::uint8_t>(byte);
    }
    return number;
}

[[noreturn]] void refuse_other_format(std::string_view file, std::string_view name) {
    struct Mark {
        std::size_t at;
        std::string_view bytes;
        std::string_view format;
    };
    constexpr std::array marks{
        Mark{0, "\xff\xd8\xff", "a JPEG"},   Mark{0, "GIF8", "a GIF"},
        Mark{8, "WEBP", "a WebP picture"},   Mark{0, "BM", "a BMP"},
        Mark{0, "II*\0"sv, "a TIFF"},        Mark{0, "MM\0*"sv, "a TIFF"},
        Mark{0, "8BPS", "a Photoshop file"}, Mark{4, "ftyp", "a video or a HEIF or AVIF picture"},
        Mark{0, "<", "HTML or SVG text"},    Mark{0, "version https://git-lfs", "a Git LFS pointer"},
    };
    if (file.empty()) {
        fail("{}: the file is empty", name);
    }
    if (signature.starts_with(file)) {
        fail("{}: the PNG is cut short", name);
    }
    if (file.substr(1).starts_with("PNG")) {
        fail("{}: the PNG is damaged, probably by being copied as text", name);
    }
    for (const Mark& mark : marks) {
        if (file.size() > mark.at && file.substr(mark.at).starts_with(mark.bytes)) {
            fail("{}: this is {}, not a PNG", name, mark.format);
        }
    }
    fail("{}: this is not a PNG", name);
}

Chunks read_header(std::string_view header, std::string_view name) {
    Chunks chunks{.size = {number_at(header, 0), number_at(header, 4)},
                  .depth = static_cast<std::uint8_t>(header[8]),
                  .color = static_cast<Color>(header[9]),
                  .interlaced = header[12] == 1};
    if (std::max(chunks.size.width, chunks.size.height) > limits::image_side) {
        fail("{}: the picture is {}x{}, over the limit of {} pixels a side", name, chunks.size.width,
             chunks.size.height, limits::image_side);
    }
    const unsigned shallowest = chunks.channels() == 1 ? 1 : 8;
    const unsigned deepest = chunks.color == Color::palette ? 8 : 16;
    if (chunks.size.area() == 0 || chunks.channels() == 0 || !std::has_single_bit(chunks.depth) ||
        chunks.depth < shallowest || chunks.depth > deepest || header[10] != 0 || header[11] != 0 ||
        (header[12] != 0 && !chunks.interlaced)) {
        fail("{}: the PNG is damaged: its header is not valid", name);
    }
    return chunks;
}

} // namespace

unsigned Chunks::channels() const {
    switch (color) {
    case Color::grey:
    case Color::palette:
        return 1;
    case Color::grey_alpha:
        return 2;
    case Color::rgb:
        return 3;
    case Color::rgba:
        return 4;
    }
    return 0;
}

Chunks read_chunks(std::string& file, std::string_view name) {
    if (!file.starts_with(signature)) {
        refuse_other_format(file, name);
    }
    Chunks chunks;
    std::size_t joined = 0;
    for (std::string_view rest = std::string_view(file).substr(signature.size());;) {
        if (rest.size() < framing || number_at(rest, 0) > rest.size() - framing) {
            fail("{}: the PNG is cut short", name);
        }
        const std::string_view type = rest.substr(4, 4);
        const std::string_view content = rest.substr(8, number_at(rest, 0));
        const std::uint32_t checksum = number_at(rest, 8 + content.size());
        rest.remove_prefix(framing + content.size());

        if (type == "CgBI") {
            fail("{}: this is Apple's variant of PNG for iOS apps; export it as a standard PNG", name);
        }
        if (const bool optional = (type[0] & 0x20) != 0; optional && type != "tRNS") {
            continue;
        }
        if (libdeflate_crc32(0, type.data(), type.size() + content.size()) != checksum) {
            fail("{}: the PNG is damaged: a checksum is wrong", name);
        }
        if (chunks.depth == 0) {
            if (type != "IHDR" || content.size() != 13) {
                fail("{}: the PNG is damaged: it has no header", name);
            }
            chunks = read_header(content, name);
        } else if (type == "IDAT") {
            std::memmove(file.data() + joined, content.data(), content.size());
            joined += content.size();
        } else if (type == "PLTE") {
            chunks.palette = content;
        } else if (type == "tRNS") {
            chunks.transparency = content;
        } else if (type == "IEND") {
            break;
        } else {
            fail("{}: the PNG needs an extension that is not standard", name);
        }
    }
    if (chunks.color == Color::palette && chunks.palette.empty()) {
        fail("{}: the PNG is damaged: it has no palette", name);
    }
    chunks.compressed = {file.data(), joined};
    return chunks;
}

void append_number(std::string& bytes, std::uint32_t number) {
    for (int shift = 24; shift >= 0; shift -= 8) {
        bytes += static_cast<char>(number >> shift);
    }
}

void append_chunk(std::string& file, std::string_view type, std::string_view content) {
    append_number(file, static_cast<std::uint32_t>(content.size()));
    const std::size_t start = file.size();
    file.append(type).append(content);
    append_number(file, libdeflate_crc32(0, file.data() + start, file.size() - start));
}

} // namespace ghost::io::png
