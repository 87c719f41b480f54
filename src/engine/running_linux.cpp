#include "base/error.hpp"
#include "base/files.hpp"
#include "engine/running.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

#include <algorithm>
#include <charconv>

namespace ghost::engine {
namespace {

std::filesystem::path folder_path() { return state_folder() / "running"; }

Descriptor open_folder() { return Descriptor(open(folder_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)); }

std::string entry(int process_id, std::string_view kind) { return fmt::format("{}.{}", process_id, kind); }

/// By way of the open folder, whose own path may be longer than an address holds.
sockaddr_un address_of(const Descriptor& folder, int process_id) {
    sockaddr_un address{.sun_family = AF_UNIX};
    fmt::format_to_n(address.sun_path, sizeof address.sun_path - 1, "/proc/self/fd/{}/{}", folder.get(),
                     entry(process_id, "socket"));
    return address;
}

Descriptor make_socket() { return Descriptor(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0)); }

bool is_ours(const Descriptor& socket) {
    ucred peer{};
    socklen_t size = sizeof peer;
    return getsockopt(socket.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == geteuid();
}

void remove_entries(const Descriptor& folder, int process_id) {
    for (const char* kind : {"show", "socket"}) {
        unlinkat(folder.get(), entry(process_id, kind).c_str(), 0);
    }
}

/// Returns errno, or 0.
int connect(const Descriptor& socket, const Descriptor& folder, int process_id) {
    const sockaddr_un address = address_of(folder, process_id);
    return ::connect(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0 ? 0 : errno;
}

} // namespace

std::vector<RunningShow> running_shows() {
    std::vector<RunningShow> shows;
    const Descriptor folder = open_folder();
    std::error_code ignored;
    for (const std::filesystem::path& path : std::filesystem::directory_iterator(folder_path(), ignored)) {
        const std::string stem = path.stem();
        RunningShow show{.file = std::filesystem::read_symlink(path, ignored)};
        std::from_chars(stem.data(), stem.data() + stem.size(), show.process_id);
        if (path.extension() != ".show" || show.file.empty()) {
            continue;
        }
        // A keeper that is stopped has a full queue, and is still there.
        if (const int error = connect(make_socket(), folder, show.process_id); error == 0 || error == EAGAIN) {
            shows.push_back(std::move(show));
        } else if (error == ECONNREFUSED || error == ENOENT) {
            remove_entries(folder, show.process_id);
        }
    }
    std::ranges::sort(shows, {}, &RunningShow::process_id);
    return shows;
}

Descriptor connect_to_show(int process_id) {
    Descriptor socket = make_socket();
    return connect(socket, open_folder(), process_id) == 0 && is_ours(socket) ? std::move(socket) : Descriptor();
}

Listing::Listing() : socket_(make_socket()) {
    std::error_code reported_below;
    std::filesystem::create_directories(folder_path(), reported_below);
    folder_ = open_folder();
    remove_entries(folder_, getpid());
    const sockaddr_un address = address_of(folder_, getpid());
    if (!folder_ || fchmod(folder_.get(), S_IRWXU) != 0 ||
        bind(socket_.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 ||
        listen(socket_.get(), SOMAXCONN) != 0) {
        fail_errno("cannot listen in {}", folder_path().string());
    }
}

Listing::~Listing() { remove_entries(folder_, getpid()); }

void Listing::set_file(const std::filesystem::path& file) const {
    const std::string draft = entry(getpid(), "new");
    if (symlinkat(file.c_str(), folder_.get(), draft.c_str()) != 0 ||
        renameat(folder_.get(), draft.c_str(), folder_.get(), entry(getpid(), "show").c_str()) != 0) {
        unlinkat(folder_.get(), draft.c_str(), 0);
    }
}

Descriptor Listing::accept() const {
    Descriptor client(accept4(socket_.get(), nullptr, nullptr, SOCK_CLOEXEC));
    return client && is_ours(client) ? std::move(client) : Descriptor();
}

} // namespace ghost::engine
