#pragma once

#include "base/size.hpp"

#include <cstddef>
#include <filesystem>
#include <memory>
#include <span>
#include <string>

namespace ghost::io {

/// RGBA with straight alpha, top row first, in the file's own encoding.
struct Picture {
    Size size;
    unsigned depth = 8;                  ///< Bits a channel: 8, or 16 in the processor's byte order.
    std::unique_ptr<std::byte[]> memory; // NOLINT(modernize-avoid-c-arrays): a vector would clear it first

    std::span<const std::byte> bytes() const { return {memory.get(), size.area() * depth / 2}; }
};

/// Takes every kind of PNG. Throws Error, whose message starts with `name`.
Picture decode_png(std::string file, std::string_view name);

Picture read_png(const std::filesystem::path& file);

/// An 8-bit sRGB file of these pixels, top row first. Without `alpha` the fourth channel is left out.
std::string encode_png(std::span<const std::byte> rgba8, Size size, bool alpha);

} // namespace ghost::io
