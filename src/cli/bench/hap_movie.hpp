#pragma once

#include "base/size.hpp"

#include <filesystem>
#include <functional>
#include <string>

namespace ghost::cli::bench {

/// A section of a HAP frame, with its header.
std::string hap_section(std::uint8_t type, std::string_view content);

/// Writes a QuickTime file of 60 frames a second. `tag` is the codec's, such as "HapY".
void write_hap_movie(const std::filesystem::path& file, std::string_view tag, Size size, std::uint32_t frames,
                     const std::function<std::string(std::uint32_t)>& frame_at);

/// A frame of Hap Q noise that Snappy has shrunk by about a third. Its first 4 by 4 pixels are the grey `mark`.
std::string noisy_hap_frame(Size size, std::uint32_t seed, std::uint8_t mark);

} // namespace ghost::cli::bench
