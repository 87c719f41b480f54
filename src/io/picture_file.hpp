#pragma once

#include "io/png.hpp"

namespace ghost::io {

/// Whether the bytes start as a PNG or a JPEG does.
bool is_picture(std::string_view bytes);

/// A PNG or a JPEG, whatever its name says. Throws Error, whose message names the file.
Picture decode_picture(std::string bytes, std::string_view name);
Picture read_picture(const std::filesystem::path& file);

} // namespace ghost::io
