#pragma once

#include "base/process.hpp"
#include "io/png.hpp"
#include "support/scratch.hpp"

#include <array>

namespace ghost::test {

/// The shipped program, and the checkout that it was built from.
std::filesystem::path ghostlight_program();
std::filesystem::path source_folder();

/// Runs `ghostlight` to its end in a folder.
Finished ghostlight(const Scratch& folder, std::vector<std::string> arguments,
                    std::vector<std::string> environment = {});

using Rgba = std::array<int, 4>;

/// The pixel of an 8-bit picture, counted from the top left.
Rgba pixel(const io::Picture& picture, std::uint32_t x, std::uint32_t y);

/// Writes `show` as show.json in the folder, and returns the frames of `ghostlight render`, run with further `options`.
/// Throws, with what the program said, if it fails.
std::vector<io::Picture> render(const Scratch& folder, std::string_view show, int frames = 1,
                                const std::vector<std::string>& options = {});

} // namespace ghost::test
