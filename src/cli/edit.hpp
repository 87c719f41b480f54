#pragma once

#include <filesystem>

namespace ghost::cli {

/// Throws Error if this installation has no editor.
std::filesystem::path editor_program();

} // namespace ghost::cli
