#include "support/scratch.hpp"

#include "base/error.hpp"

#include <cstdlib>
#include <fstream>

namespace ghost::test {

Scratch::Scratch() {
    std::string name = std::filesystem::temp_directory_path() / "ghostlight-test-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) {
        fail_errno("cannot make {}", name);
    }
    path_ = name;
}

Scratch::~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path Scratch::write(std::string_view name, std::string_view content) const {
    auto file = path_ / name;
    std::filesystem::create_directories(file.parent_path());
    std::ofstream(file, std::ios::binary) << content;
    return file;
}

} // namespace ghost::test
