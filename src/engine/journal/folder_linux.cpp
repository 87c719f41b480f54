#include "base/descriptor.hpp"
#include "base/error.hpp"
#include "base/files.hpp"
#include "base/hash.hpp"
#include "base/limits.hpp"
#include "engine/journal/folder.hpp"
#include "engine/journal/format.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>
#include <ranges>

namespace ghost::engine::journal {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_of_a_show = 10;
constexpr std::size_t most_of_missing_shows = 20;

std::string prefix_of(const fs::path& show) { return fmt::format("{:016x}-", hash(show.native())); }

bool is_left(const fs::path& file) {
    const Descriptor opened(open(file.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
    struct stat facts{};
    // A file that has lost its name has just been replaced by its host, which holds the new one.
    return opened && flock(opened.get(), LOCK_SH | LOCK_NB) == 0 && fstat(opened.get(), &facts) == 0 &&
           facts.st_nlink > 0;
}

std::vector<Left> find_by_prefix(std::string_view prefix) {
    std::vector<Left> found;
    std::error_code unreadable;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder(), unreadable)) {
        const fs::path& file = entry.path();
        const bool interrupted = file.extension() == interrupted_suffix;
        if (file.filename().native().starts_with(prefix) && (interrupted || file.extension() == aside_suffix) &&
            is_left(file)) {
            found.push_back({file.stem(), interrupted, entry.last_write_time(unreadable)});
        }
    }
    std::ranges::sort(found, std::greater(),
                      [](const Left& left) { return std::tie(left.interrupted, left.written, left.name); });
    return found;
}

bool show_is_missing(const Left& left) {
    const fs::path file = path_of(left.name, left.interrupted ? interrupted_suffix : aside_suffix);
    std::string start(std::size_t{2} * PATH_MAX, '\0');
    const Descriptor opened(open(file.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
    start.resize(std::max<ssize_t>(::read(opened.get(), start.data(), start.size()), 0));
    try {
        return !fs::exists(decode(start).show);
    } catch (const std::exception&) {
        return false;
    }
}

} // namespace

fs::path folder() { return state_folder() / "journals"; }

fs::path path_of(std::string_view name, std::string_view suffix) {
    return folder() / fmt::format("{}{}", name, suffix);
}

std::string new_name(const fs::path& show) {
    return fmt::format("{}{:x}-{}", prefix_of(show), std::chrono::system_clock::now().time_since_epoch().count(),
                       getpid());
}

std::vector<Left> find_left(const fs::path& show) { return find_by_prefix(prefix_of(show)); }

std::string read(std::string_view name) {
    constexpr std::size_t most_bytes = 16 * limits::show_bytes;
    try {
        return read_file(path_of(name, interrupted_suffix), most_bytes);
    } catch (const Error&) {
        if (!fs::exists(path_of(name, aside_suffix))) {
            throw;
        }
        return read_file(path_of(name, aside_suffix), most_bytes);
    }
}

void set_aside(std::string_view name) {
    std::error_code already;
    fs::rename(path_of(name, interrupted_suffix), path_of(name, aside_suffix), already);
}

void erase(std::string_view name) {
    for (const char* suffix : {interrupted_suffix, aside_suffix, draft_suffix, copy_suffix}) {
        fs::remove(path_of(name, suffix));
    }
}

void tidy(const fs::path& show) {
    std::vector<Left> all = find_by_prefix("");
    std::ranges::stable_sort(all, std::greater(), &Left::written);
    const std::string prefix = prefix_of(show);
    std::size_t of_show = 0;
    std::size_t of_missing = 0;
    for (const Left& left : all) {
        const bool ours = left.name.starts_with(prefix);
        if (ours ? ++of_show > most_of_a_show : show_is_missing(left) && ++of_missing > most_of_missing_shows) {
            erase(left.name);
        } else if (ours) {
            set_aside(left.name);
        }
    }
}

} // namespace ghost::engine::journal
