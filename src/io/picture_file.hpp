#pragma once

#include "io/png.hpp"

namespace ghost::io {

/// A PNG or a JPEG, whatever its name says. Throws Error, whose message names the file.
Picture decode_picture(std::string bytes, std::string_view name);
Picture read_picture(const std::filesystem::path& file);

} // namespace ghost::io
