#include "base/error.hpp"
#include "base/files.hpp"
#include "base/process.hpp"
#include "editor/model/launcher.hpp"
#include "engine/running.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>

#include <algorithm>

namespace ghost::editor {
namespace {

namespace fs = std::filesystem;

std::vector<int> started; ///< Those that have not been reaped.

fs::path ghostlight() { return program_file().replace_filename("ghostlight"); }

fs::path new_folder(const std::string& name) {
    fs::path folder = shows_folder() / name;
    std::error_code error;
    for (int number = 2; fs::exists(fs::symlink_status(folder, error)); ++number) {
        folder = shows_folder() / fmt::format("{}-{}", name, number);
    }
    if (fs::create_directories(folder, error); error) {
        fail("cannot make the folder {}: {}", folder.string(), error.message());
    }
    return folder;
}

void run_tool(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), ghostlight());
    if (const Finished finished = run_process({arguments}, std::chrono::minutes(2)); finished.exit.code != 0) {
        fail("{}", finished.errors.empty() ? finished.output : finished.errors);
    }
}

/// Keeps the newest few.
fs::path new_log() {
    constexpr std::size_t most_logs = 20;
    const fs::path folder = state_folder() / "logs";
    std::error_code ignored;
    fs::create_directories(folder, ignored);
    std::vector<fs::path> logs(fs::directory_iterator(folder, ignored), {});
    std::ranges::sort(logs, std::greater());
    for (; logs.size() >= most_logs; logs.pop_back()) {
        fs::remove(logs.back(), ignored);
    }
    return folder / fmt::format("play-{}.log", std::chrono::system_clock::now().time_since_epoch().count());
}

} // namespace

StartedShow::StartedShow(const fs::path& file, const std::vector<std::string>& options) : log_(new_log()) {
    std::vector<std::string> words{ghostlight(), "play", fs::absolute(file)};
    words.append_range(options);
    std::vector<char*> pointers(words.size() + 1);
    std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, log_.c_str(), O_WRONLY | O_CREAT | O_APPEND,
                                     S_IRUSR | S_IWUSR);
    posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
    posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
    const int error = posix_spawn(&process_id_, pointers[0], &files, &attributes, pointers.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    if (error != 0) {
        errno = error;
        fail_errno("cannot start {} with its log in {}", words[0], log_.string());
    }
    started.push_back(process_id_);
}

Descriptor StartedShow::connect() const {
    reap_shows();
    if (!std::ranges::contains(started, process_id_)) {
        std::string said = read_file(log_, std::size_t{1} << 24);
        said.erase(said.find_last_not_of('\n') + 1);
        fail("{}", said.empty() ? "the show ended as it started"
                                : said.substr(said.starts_with("ghostlight: ") ? 12 : 0, 2000));
    }
    return engine::connect_to_show(process_id_);
}

void reap_shows() {
    std::erase_if(started, [](int process_id) { return waitpid(process_id, nullptr, WNOHANG) != 0; });
}

fs::path shows_folder() {
    const char* home = std::getenv("HOME"); // NOLINT(concurrency-mt-unsafe): nothing here sets any
    return (home != nullptr && *home == '/' ? fs::path(home) : fs::current_path()) / "Ghostlight";
}

fs::path make_starter_show() {
    const fs::path folder = new_folder("show");
    run_tool({"new", folder});
    return folder / "show.json";
}

fs::path make_empty_show() {
    const fs::path file = new_folder("show") / "show.json";
    write_file(file, "{\n  \"ghostlight\": 1,\n  \"nodes\": {}\n}\n", Durability::power_cut);
    return file;
}

fs::path copy_example(const fs::path& example) {
    const fs::path folder = new_folder(example.stem());
    try {
        run_tool({"pack", example, folder});
    } catch (const Error&) {
        std::error_code ignored;
        fs::remove(folder, ignored);
        throw;
    }
    return folder / example.filename();
}

fs::path share_folder() { return program_file().parent_path().parent_path() / "share/ghostlight"; }

} // namespace ghost::editor
