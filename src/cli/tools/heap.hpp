#pragma once

#include <filesystem>
#include <initializer_list>

namespace ghost::cli::tools {

/// For a process that reads these shows and ends. If they are large, its heap comes in huge pages and is never given
/// back: faulting small pages in would be a third of a tool's time. Call it before any thread starts.
void prepare_heap(std::initializer_list<std::filesystem::path> shows);

} // namespace ghost::cli::tools
