#pragma once

#include "base/size.hpp"

#include <cstdint>
#include <string_view>
#include <vector>

namespace ghost::io {

/// Linear light, top row first. A pixel is RGBA in half floats.
struct Radiance {
    Size size;
    std::vector<std::uint64_t> pixels;
};

bool is_radiance(std::string_view file);

/// An .hdr file of RGBE pixels. Throws Error, whose message starts with `name`.
Radiance decode_radiance(std::string_view file, std::string_view name);

} // namespace ghost::io
