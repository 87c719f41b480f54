#include "shader/files.hpp"

#include "base/files.hpp"

#include <algorithm>
#include <cctype>

namespace ghost::shader {

bool has_extension(const File& file, std::string_view extension) {
    return std::ranges::equal(std::filesystem::path(file.path).extension().native(), extension, {},
                              [](unsigned char letter) { return std::tolower(letter); });
}

File beside(const File& file, std::string_view relative) {
    const std::filesystem::path path = std::filesystem::path(file.path).parent_path() / relative;
    // Only the file system knows what is above a folder that was reached through a link.
    const bool climbs = path.native().contains("/../");
    return {.name = (std::filesystem::path(file.name).parent_path() / relative).lexically_normal(),
            .path = climbs ? real_path(path.parent_path()) / path.filename() : path.lexically_normal()};
}

} // namespace ghost::shader
