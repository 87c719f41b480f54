#include "base/channel.hpp"
#include "base/error.hpp"
#include "cli/bench/subject.hpp"

#include <fmt/format.h>
#include <sys/socket.h>

#include <array>
#include <cstdlib>
#include <fstream>

namespace ghost::cli::bench {
namespace {

/// Calls `visit` with the number on each line of a file under /proc that starts with `key`.
void read_numbers(const std::filesystem::path& file, std::string_view key, auto visit) {
    std::ifstream lines(file);
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with(key)) {
            visit(std::strtod(&line[key.size()], nullptr));
        }
    }
}

std::vector<int> family_of(int id) {
    std::multimap<int, int> children;
    for (const std::filesystem::directory_entry& entry : std::filesystem::directory_iterator("/proc")) {
        if (const auto child = static_cast<int>(std::strtol(entry.path().filename().c_str(), nullptr, 10))) {
            read_numbers(entry.path() / "status", "PPid:", [&](double parent) { children.emplace(parent, child); });
        }
    }
    std::vector<int> family{id};
    for (std::size_t index = 0; index < family.size(); ++index) {
        for (auto [child, end] = children.equal_range(family[index]); child != end; ++child) {
            family.push_back(child->second);
        }
    }
    return family;
}

} // namespace

Subject::Subject(Launch launch) : name_(launch.arguments.at(0)) {
    auto [ours, theirs] = make_socket_pair();
    socket_ = std::move(ours);
    launch.input = launch.output = theirs.get();
    process_ = std::make_unique<Process>(launch);
}

Subject::~Subject() {
    shutdown(socket_.get(), SHUT_WR);
    wait_for(process_->exit_descriptor(), POLLIN, Clock::now() + std::chrono::seconds(5));
}

void Subject::write_line(std::string line) const {
    line += '\n';
    if (send(socket_.get(), line.data(), line.size(), MSG_NOSIGNAL) != std::ssize(line)) {
        fail_errno("cannot write to {}", name_);
    }
}

std::string Subject::read_line() {
    while (!unread_.contains('\n')) {
        std::array<char, 16384> bytes; // NOLINT: written before read
        const bool ready = wait_for(socket_.get(), POLLIN, Clock::now() + std::chrono::hours(1));
        const ssize_t got = ready ? read(socket_.get(), bytes.data(), bytes.size()) : 0;
        if (got <= 0) {
            fail("{} did not answer", name_);
        }
        unread_.append(bytes.data(), got);
    }
    std::string line = unread_.substr(0, unread_.find('\n'));
    unread_.erase(0, line.size() + 1);
    return line;
}

Usage usage_of(int root) {
    Usage usage;
    for (const int id : family_of(root)) {
        clockid_t clock = 0;
        timespec used{};
        if (clock_getcpuclockid(id, &clock) != 0 || clock_gettime(clock, &used) != 0) {
            continue; // It has just ended.
        }
        usage.cpu_seconds[id] = static_cast<double>(used.tv_sec) + (static_cast<double>(used.tv_nsec) * 1e-9);
        const std::string maps = fmt::format("/proc/{}/smaps", id);
        read_numbers(maps, "Pss:", [&](double kibibytes) { usage.pss_mb += kibibytes * 1024e-6; });
        read_numbers(maps, "Rss:", [&](double kibibytes) { usage.rss_mb += kibibytes * 1024e-6; });
        read_numbers(fmt::format("/proc/{}/status", id), "Threads:", [&](double count) { usage.threads += count; });
        std::error_code ended;
        for (std::filesystem::directory_iterator open(fmt::format("/proc/{}/fd", id), ended);
             open != std::default_sentinel; open.increment(ended)) {
            ++usage.descriptors;
        }
    }
    return usage;
}

} // namespace ghost::cli::bench
