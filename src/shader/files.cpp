#include "shader/files.hpp"

#include <filesystem>

namespace ghost::shader {

std::string beside(std::string_view name_or_path, std::string_view relative) {
    return (std::filesystem::path(name_or_path).parent_path() / relative).lexically_normal();
}

} // namespace ghost::shader
