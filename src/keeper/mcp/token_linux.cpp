#include "base/descriptor.hpp"
#include "base/error.hpp"
#include "base/files.hpp"
#include "keeper/mcp/token.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>

namespace ghost::keeper::mcp {
namespace {

/// Empty unless the file is ours alone.
std::string read_token(const std::filesystem::path& path) {
    const Descriptor file(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
    struct stat facts{};
    if (!file || fstat(file.get(), &facts) != 0 || !S_ISREG(facts.st_mode) || facts.st_uid != geteuid() ||
        (facts.st_mode & (S_IRWXG | S_IRWXO)) != 0) {
        return {};
    }
    std::string token(4096, ' ');
    token.resize(std::max<ssize_t>(read(file.get(), token.data(), token.size()), 0));
    token.resize(token.find_last_not_of(" \t\r\n") + 1);
    return token;
}

} // namespace

std::filesystem::path token_file() { return state_folder() / "token"; }

std::string bearer_token() {
    const std::filesystem::path file = token_file();
    if (std::string token = read_token(file); !token.empty()) {
        return token;
    }
    std::error_code reported_below;
    std::filesystem::create_directories(file.parent_path(), reported_below);
    const Descriptor folder(open(file.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if (!folder || fchmod(folder.get(), S_IRWXU) != 0 || flock(folder.get(), LOCK_EX) != 0) {
        fail_errno("cannot keep the MCP token in {}", file.parent_path().string());
    }
    if (std::string token = read_token(file); !token.empty()) { // Another host had the lock first.
        return token;
    }
    std::string token = random_secret();
    std::string draft = file.string() + ".XXXXXX";
    const Descriptor made(mkostemp(draft.data(), O_CLOEXEC)); // With mode 0600.
    if (!made || write(made.get(), token.data(), token.size()) != std::ssize(token) ||
        rename(draft.c_str(), file.c_str()) != 0) {
        const int reason = errno;
        unlink(draft.c_str());
        errno = reason;
        fail_errno("cannot write {}", file.string());
    }
    return token;
}

bool is_secret(std::string_view offered, std::string_view secret) {
    if (offered.size() != secret.size()) {
        return false;
    }
    volatile int difference = 0; // So that the compiler cannot leave the loop early.
    for (std::size_t at = 0; at < secret.size(); ++at) {
        difference = difference | (offered[at] ^ secret[at]);
    }
    return difference == 0;
}

std::string random_secret() {
    std::array<std::uint8_t, 32> bytes{};
    if (getentropy(bytes.data(), bytes.size()) != 0) {
        fail_errno("cannot get random bytes");
    }
    return fmt::format("{:02x}", fmt::join(bytes, ""));
}

} // namespace ghost::keeper::mcp
