#include "cli/tools/temporary_folder.hpp"

#include "base/error.hpp"

#include <cstdlib>

namespace ghost::cli::tools {

TemporaryFolder::TemporaryFolder(const std::filesystem::path& parent) {
    std::string name = parent / ".ghostlight-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) {
        fail_errno("cannot write in {}", parent.c_str());
    }
    path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

} // namespace ghost::cli::tools
