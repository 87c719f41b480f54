#pragma once

#include <filesystem>

namespace ghost::cli::bench {

constexpr std::string_view character_file = "character.gltf";

/// Writes that file and its buffer: a column of 1.8 m, which bends at its middle joint.
void write_character(const std::filesystem::path& folder);

} // namespace ghost::cli::bench
