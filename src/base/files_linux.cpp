#include "base/descriptor.hpp"
#include "base/error.hpp"
#include "base/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstdlib>

namespace ghost {
namespace {

namespace fs = std::filesystem;

fs::path xdg_folder(const char* variable, const char* under_home) {
    // NOLINTBEGIN(concurrency-mt-unsafe): nothing changes the environment once threads run
    const char* chosen = std::getenv(variable);
    const char* home = std::getenv("HOME");
    // NOLINTEND(concurrency-mt-unsafe)
    if (chosen != nullptr && chosen[0] == '/') {
        return fs::path(chosen) / "ghostlight";
    }
    if (home == nullptr) {
        fail("neither {} nor HOME is set", variable);
    }
    return fs::path(home) / under_home / "ghostlight";
}

bool write_all(int descriptor, std::string_view content) {
    while (!content.empty()) {
        const ssize_t written = write(descriptor, content.data(), content.size());
        if (written < 0 && errno != EINTR) {
            return false;
        }
        content.remove_prefix(written < 0 ? 0 : written);
    }
    return true;
}

} // namespace

std::string read_file(const fs::path& file, std::size_t limit, std::size_t padding) {
    // Without O_NONBLOCK, opening a named pipe would wait for a writer.
    const Descriptor descriptor(open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    struct stat status{};
    if (!descriptor || fstat(descriptor.get(), &status) != 0) {
        fail_errno("cannot read {}", file.string());
    }
    if (!S_ISREG(status.st_mode)) {
        fail("cannot read {}: it is {}", file.string(), S_ISDIR(status.st_mode) ? "a folder" : "not a regular file");
    }
    const auto size = static_cast<std::size_t>(status.st_size);
    if (size > limit) {
        fail("{} is {} MiB, over the limit of {} MiB", file.string(), (size + (1 << 20) - 1) >> 20, limit >> 20);
    }
    std::string content;
    ssize_t got = 0;
    content.resize_and_overwrite(size + padding, [&](char* bytes, std::size_t) {
        std::size_t filled = 0;
        while (filled < size && (got = read(descriptor.get(), bytes + filled, size - filled)) > 0) {
            filled += got;
        }
        return filled;
    });
    if (got < 0) {
        fail_errno("cannot read {}", file.string());
    }
    return content;
}

void write_file(const fs::path& file, std::string_view content, Durability durability) {
    const fs::path target = real_path(file);
    struct stat old{};
    const bool replacing = stat(target.c_str(), &old) == 0;
    if (replacing && !S_ISREG(old.st_mode)) {
        // A device or a pipe, such as /dev/stdout, is written to and never replaced.
        const Descriptor stream(open(target.c_str(), O_WRONLY | O_CLOEXEC));
        if (!stream || !write_all(stream.get(), content)) {
            fail_errno("cannot write {}", file.string());
        }
        return;
    }
    const fs::path draft = target.parent_path() / fmt::format(".ghostlight-{}.tmp", gettid());
    const bool sync = durability == Durability::power_cut;
    unlink(draft.c_str());
    const Descriptor descriptor(open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    if (!descriptor || (replacing && fchmod(descriptor.get(), old.st_mode & 07777) != 0) ||
        !write_all(descriptor.get(), content) || (sync && fsync(descriptor.get()) != 0) ||
        rename(draft.c_str(), target.c_str()) != 0) {
        const int reason = errno;
        unlink(draft.c_str());
        errno = reason;
        fail_errno("cannot write {}", file.string());
    }
    if (sync) {
        fsync(Descriptor(open(target.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)).get());
    }
}

fs::path real_path(const fs::path& file) {
    std::error_code unresolved;
    const fs::path absolute = fs::absolute(file, unresolved);
    const fs::path resolved = fs::weakly_canonical(absolute, unresolved);
    return unresolved ? absolute : resolved;
}

fs::path cache_folder() { return xdg_folder("XDG_CACHE_HOME", ".cache"); }

fs::path state_folder() { return xdg_folder("XDG_STATE_HOME", ".local/state"); }

fs::path program_file() { return fs::read_symlink("/proc/self/exe"); }

} // namespace ghost
