#pragma once

#include "io/png.hpp"

namespace ghost::io {

bool is_jpeg(std::string_view file);

/// Takes 8-bit grey, colour and CMYK files, and turns them the way up that their EXIF orientation says. Throws Error,
/// whose message starts with `name`.
Picture decode_jpeg(std::string_view file, std::string_view name);

} // namespace ghost::io
