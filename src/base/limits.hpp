#pragma once

#include <cstddef>
#include <cstdint>

/// What Ghostlight refuses beyond. docs/shows.md states these.
namespace ghost::limits {

constexpr std::size_t show_bytes = std::size_t{512} << 20;
constexpr std::uint32_t json_depth = 64;
constexpr std::uint32_t subpatch_depth = 32;
constexpr std::uint32_t nodes = 4'000'000; ///< With every subpatch expanded.
constexpr std::uint32_t spread_length = 1U << 24;
constexpr std::size_t spread_text_bytes = std::size_t{256} << 20; ///< All the strings of one spread.
constexpr std::uint32_t image_side = 16384;
constexpr std::size_t picture_file_bytes = std::size_t{2304} << 20; ///< The largest PNG, uncompressed.
constexpr std::size_t lut_file_bytes = std::size_t{1024} << 20;
constexpr std::uint32_t lut_1d_size = 65536;
constexpr std::uint32_t lut_3d_size = 256;
constexpr std::uint32_t ramp_colors = 4096;

} // namespace ghost::limits
