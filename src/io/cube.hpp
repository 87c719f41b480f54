#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <string_view>
#include <vector>

namespace ghost::io {

/// A colour look-up table from a .cube file. A file may hold both tables, and then the curves come first.
struct Cube {
    using Rgb = std::array<float, 3>;

    struct Table {
        std::uint32_t side = 0; ///< Entries along an axis; 0 if the file has no such table.
        Rgb low{0, 0, 0};       ///< The input that the first entry stands for.
        Rgb high{1, 1, 1};
        std::vector<Rgb> entries;
    };

    Table curves;  ///< 1D: each channel on its own.
    Table lattice; ///< 3D: red changes fastest, then green.
};

/// Throws Error, whose message starts with `name` and the line.
Cube parse_cube(std::string_view text, std::string_view name);

Cube read_cube(const std::filesystem::path& file);

} // namespace ghost::io
