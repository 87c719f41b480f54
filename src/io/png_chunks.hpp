#pragma once

#include "base/size.hpp"

#include <string>
#include <string_view>

/// The container of a PNG file: ISO/IEC 15948, sections 5 and 11.
namespace ghost::io::png {

constexpr std::string_view signature = "\x89PNG\r\n\x1a\n";

enum class Color : std::uint8_t { grey = 0, rgb = 2, palette = 3, grey_alpha = 4, rgba = 6 };
enum class Filter : std::uint8_t { none, sub, up, average, paeth };

/// What the chunks say.
struct Chunks {
    Size size;
    unsigned depth = 0; ///< Bits a sample.
    Color color = Color::grey;
    bool interlaced = false;
    std::string palette;
    std::string transparency;
    std::string_view compressed; ///< Points into the file.

    unsigned channels() const;
    std::size_t row_bytes(std::size_t width) const { return ((width * channels() * depth) + 7) / 8; }
};

/// Checks the file, and joins its compressed pixels in place. Throws Error.
Chunks read_chunks(std::string& file, std::string_view name);

void append_number(std::string& bytes, std::uint32_t number);
void append_chunk(std::string& file, std::string_view type, std::string_view content);

} // namespace ghost::io::png
